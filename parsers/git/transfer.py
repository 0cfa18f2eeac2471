"""What push, fetch and clone share: progress, updated refs and advice."""

import re
from collections.abc import Iterator, Sequence

from brainexec.parsing import Line, stretches

PROGRESS = re.compile(
    r"(?:remote: )?(?:(?:(?:Enumerating|Counting|Compressing|Writing|Receiving|Unpacking) objects|Resolving deltas"
    r"|Updating files|Checking out files|Checking connectivity|Filtering content|Finding sources): +\d[^:⏎]*$"
    r"|Delta compression using up to \d+ threads\.?$|Total \d+ \(delta \d+\), reused [^:⏎]*$)|remote:$"
)
REF = re.compile(
    r" (?P<flag>[ +*!=t-]) (?P<summary>\[[a-z ]+\]|[0-9a-f]+\.\.\.?[0-9a-f]+|branch|tag) +"
    r"(?:(?P<source>\S+) +-> )?(?P<target>\S+)(?: +\((?P<reason>.+)\))?$"
)


def ref_lists(lines: Sequence[Line], word: str) -> list[tuple[Line, list[tuple[Line, re.Match[str]]]]]:
    """Each line that starts with `word` (To or From), with its refs. Warnings can come between them."""
    lists: list[tuple[Line, list[tuple[Line, re.Match[str]]]]] = []
    for line in lines:
        if re.match(r"(?:To|From) \S+$", line.text):
            lists.append((line, []))
        elif lists and (ref := REF.match(line.text)):
            lists[-1][1].append((line, ref))
    return [(line, refs) for line, refs in lists if refs and line.text.startswith(word)]


def hints(lines: Sequence[Line], opening: re.Pattern[str]) -> Iterator[tuple[list[Line], str]]:
    """Advice from a known opening to its end, and its text as one line. Other advice is left alone."""
    for run in stretches(lines, lambda text: text.startswith("hint:")):
        start = next((index for index, line in enumerate(run) if opening.match(line.text, len("hint: "))), None)
        if start is not None:
            yield run[start:], " ".join(line.text.removeprefix("hint:").strip() for line in run[start:])
