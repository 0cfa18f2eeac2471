"""Terraform's errors and warnings: in a box or, with `-no-color`, bare."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from brainexec.parsing import Diagnostic, Line, sections, severity_named

_BOXED = re.compile(r"│ (?P<severity>Error|Warning): (?P<message>.*)")
_BARE = re.compile(r"(?P<severity>Error|Warning): (?P<message>.*)")
_BOX_EDGE = re.compile("[╷╵]$")
_PLACE = re.compile(r"  on (?P<path>.+?) line (?P<line>\d+)(?:, in .*)?:$")
_WITH = re.compile(r"  with (?P<address>\S.*),$")
_SOURCE = re.compile(r" *\d+: +(?P<source>.*)")
_VALUES_RULE = re.compile(r" +├─+$")
_WRAPPED_AT = 72


def read_errors(lines: Sequence[Line]) -> Iterator[Diagnostic]:
    for box in sections(lines, _BOXED, until=_BOX_EDGE):
        yield _diagnostic(box.head, box.match, [(line, line.whole[2:]) for line in box.body if line.text[:1] == "│"])
    for bare in sections(lines, _BARE):
        filled = list(takewhile(lambda line: not line.text or line.indent, bare.body))
        if any(_PLACE.match(line.text) for line in filled):
            detail = takewhile(lambda line: line.text, bare.body[len(filled) :])
            yield _diagnostic(bare.head, bare.match, [(line, line.whole) for line in (*filled, *detail)])


def _diagnostic(head: Line, match: re.Match[str], body: Sequence[tuple[Line, str]]) -> Diagnostic:
    message, path, number, source = match["message"], "", None, ""
    notes: list[str] = []
    previous = ""
    for text in (text.rstrip() for _, text in body):
        if not path and (place := _PLACE.match(text)):
            path, number = place["path"], int(place["line"])
        elif not path and (owner := _WITH.match(text)):
            message += f" ({owner['address']})"
        elif path and not source and not notes and (code := _SOURCE.match(text)):
            source = code["source"]
        elif notes and _continues(previous, text):
            notes[-1] += f" {text}"
        elif text and not _VALUES_RULE.match(text):
            notes.append(text.lstrip(" │"))
        previous = text
    lines = [head, *(line for line, _ in body)]
    severity = severity_named(match["severity"])
    return Diagnostic(lines, message, path, number, severity=severity, source=source, notes=notes)


def _continues(previous: str, text: str) -> bool:
    in_prose = previous[:1].strip() and text[:1].strip()
    return bool(in_prose) and len(previous) + len(text.partition(" ")[0]) >= _WRAPPED_AT
