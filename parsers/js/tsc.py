"""The TypeScript compiler, plain and with `--pretty`."""

import re
from collections.abc import Iterator

from brainexec.parsing import (
    DiagnosticFormat,
    Finding,
    Output,
    diagnostic_totals,
    matching,
    read_diagnostics,
    sections,
)

_MESSAGE = r"(?P<severity>error|warning) (?P<code>TS\d+): (?P<message>.*)"
SIGNATURE = re.compile(rf"(?:\S.*?(?:\(\d+,\d+\):|:\d+:\d+ -) )?{_MESSAGE}")

_FORMAT = DiagnosticFormat(
    start=(
        re.compile(rf"(?P<path>\S.*?)\((?P<line>\d+),(?P<column>\d+)\): {_MESSAGE}"),
        re.compile(rf"(?P<path>\S.*?):(?P<line>\d+):(?P<column>\d+) - {_MESSAGE}"),
        re.compile(_MESSAGE),
    ),
    more=(
        re.compile(r"\s*~+$"),
        re.compile(r" ?\d+(?: (?P<source>.*))?$"),
        re.compile(r" {4,}\d+ "),  # The code at a related place.
        re.compile(r"  +(?P<note>.+)"),
    ),
)
_FOUND = re.compile(r"Found \d+ errors?\b")
_FILES_HEADER = re.compile(r"Errors  Files$")
_FILES_ROW = re.compile(r" +\d+  \S.*:\d+$")


def parse(output: Output) -> Iterator[Finding]:
    diagnostics = read_diagnostics(output.lines, _FORMAT)
    if not diagnostics:
        return
    yield from diagnostics
    closing = [line for line, _ in matching(output.lines, _FOUND)]
    closing += [line for table in sections(output.lines, _FILES_HEADER, within=_FILES_ROW) for line in table.lines]
    # After a syntax error (TS1xxx) or a bad configuration, tsc does not check types at all.
    checked_types = not any(re.match(r"TS(?:1\d{3}|5\d{3}|18003)$", each.code) for each in diagnostics)
    yield diagnostic_totals(closing or diagnostics[0].lines, "tsc", diagnostics, complete=checked_types)
