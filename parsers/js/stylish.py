"""The report that ESLint calls stylish, and that stylelint prints too."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from brainexec.parsing import Diagnostic, DiagnosticFormat, Line, Totals, read_totals, with_remarks

_PROBLEMS = re.compile(
    r" *[✖×] \d+ problems? \((?P<failed>[1-9]\d* errors?.*)\)$"
    r"| *(?:[✖×⚠‼] \d+ problems? \(0 errors, )?(?P<neither>(?<=, )\d+ warnings?|\d+ problems?$)"
)
_FIXES = re.compile(r" +(?P<remark>\d+ (?:error|warning).* potentially fixable) with the .--fix. option\.$")
_FILE = re.compile(r" *(?P<path>(?:[A-Za-z]:)?[^\s:>$][^:]*\.\w+|<text>)$")


def stylish(severities: str) -> DiagnosticFormat:
    opening = rf" +(?P<line>\d+):(?P<column>\d+) +(?P<severity>{severities}) +"
    with_rule = re.compile(rf"{opening}(?P<message>\S(?:.*\S)?)  +(?P<code>[\w@/-]+)$")
    return DiagnosticFormat(start=(with_rule, re.compile(rf"{opening}(?P<message>.+)")), heading=_FILE)


def stylish_totals(lines: Sequence[Line], tool: str, diagnostics: Sequence[Diagnostic]) -> Iterator[Totals]:
    for totals in with_remarks(read_totals(lines, tool, _PROBLEMS, diagnostics, only_beneath=True), lines, _FIXES):
        yield replace(totals, text=totals.text.replace("potentially fixable", "fixable with --fix"))
