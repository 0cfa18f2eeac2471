"""What Ruby's test runners share."""

import re
from collections.abc import Sequence
from textwrap import dedent

_CARETS = re.compile(r"\s*\^+$")
_CLASS_ALONE = re.compile(r"[A-Z][\w:]*:$")
_COMPARED = re.compile(r"\s*(?:expected|got|Expected|Actual): ")


def tidy_error(message: Sequence[str]) -> list[str]:
    """With an exception's class and text on one line, and without the code and carets that Ruby 3.1 adds to it."""
    pointed = {index + step for index, text in enumerate(message) if _CARETS.match(text) for step in (-1, 0)}
    kept = [text for index, text in enumerate(message) if index not in pointed and text.strip()]
    if len(kept) > 1 and _CLASS_ALONE.match(kept[0]):
        kept[:2] = [f"{kept[0]} {kept[1].strip()}"]
    lines = dedent("\n".join(kept)).splitlines()
    return [text.strip() if _COMPARED.match(text) else text for text in lines]


def pointed_code(message: Sequence[str]) -> str:
    return next((message[index - 1].strip() for index, text in enumerate(message) if index and _CARETS.match(text)), "")
