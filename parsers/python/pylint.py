"""Pylint's text and parseable reports."""

import re
from collections.abc import Iterator
from itertools import pairwise

from brainexec.parsing import PLACE, DiagnosticFormat, Finding, Noise, Output, diagnostic_totals, read_diagnostics

SIGNATURE = re.compile(r"\*{13} Module \S|Your code has been rated at |\S+:\d+:\d+: [CRWEF]\d{4}: ")

_CODE = r"(?P<code>(?P<severity>[CRWEFI])\d{4})"
# A rule's name is left out: its code does as well in `# pylint: disable=`.
_FORMAT = DiagnosticFormat(
    start=(
        re.compile(rf"{PLACE}: {_CODE}: (?P<message>.+?)(?: \([a-z]+(?:-[a-z]+)+\))?$"),
        re.compile(rf"{PLACE}: \[{_CODE}\([\w-]+\), [\w.]*\] (?P<message>.+)"),
    )
)
_MODULE = re.compile(r"\*{13} Module \S+$")
_RATING = re.compile(r"Your code has been (?P<rating>rated at .+)")
_RULE = re.compile(r"-{20,}$")


def parse(output: Output) -> Iterator[Finding]:
    diagnostics = read_diagnostics(output.lines, _FORMAT)
    yield from diagnostics
    closing, ratings = [], []
    for above, line in pairwise(output.lines):
        if _MODULE.match(above.text) and any(pattern.match(line.text) for pattern in _FORMAT.start):
            yield Noise([above])
        elif _RULE.match(above.text) and (match := _RATING.match(line.text)):
            closing += [above, line]
            ratings.append(match["rating"])
    lines = closing or [line for each in diagnostics[:1] for line in each.lines]
    complete = not any(each.code == "E0001" or each.code.startswith("F") for each in diagnostics)
    remark = ", ".join(ratings)
    yield diagnostic_totals(lines, "pylint", diagnostics, remark=remark, complete=complete, partial=output.partial)
