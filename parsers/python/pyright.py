"""Pyright and basedpyright."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from brainexec.parsing import PLACE, DiagnosticFormat, Finding, Noise, Output, read_diagnostics, read_totals

_SUMMARY = re.compile(
    r"(?=\d+ errors?, \d+ warnings?, \d+ (?:information|note)s?$)"
    r"(?:(?P<passed>0 errors, 0 warnings)|(?P<neither>0 errors, \d+ warnings?)|(?P<failed>\d+ errors?, \d+ warnings?))"
)
SIGNATURE = re.compile(rf"  \S.*\.pyi?:\d+:\d+ - (?:error|warning|information): |{_SUMMARY.pattern}")

_RULE = r"(?: \((?P<code>report\w+)\))?$"
_START = re.compile(rf"  {PLACE} - (?P<severity>error|warning|information|note): (?P<message>.+?){_RULE}")
_FORMAT = DiagnosticFormat(start=(_START,), more=(re.compile(rf"\s{{4,}}(?P<note>\S.*?){_RULE}"),), after_blank=())
_REPEATS_MESSAGE = re.compile(r'Attribute "\w+" is unknown$|(?:Type )?"[^"]+" is not assignable to (?:type )?"[^"]+"$')
_QUOTED = re.compile(r'"[^"]+"')


def parse(output: Output) -> Iterator[Finding]:
    diagnostics = read_diagnostics(output.lines, _FORMAT)
    for each in diagnostics:
        yield replace(each, notes=[note for note in each.notes if not _repeats(note, each.message)])
    for heading, line in pairwise(output.lines):
        if (match := _START.match(line.text)) and match["path"] == heading.text:
            yield Noise([heading])
    yield from read_totals(output.lines, "pyright", _SUMMARY, diagnostics)


def _repeats(note: str, message: str) -> bool:
    return bool(_REPEATS_MESSAGE.match(note)) and all(name in message for name in _QUOTED.findall(note))
