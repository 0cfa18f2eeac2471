"""Flake8 and pycodestyle, with `--show-source`, `--statistics` and `--count`."""

import re
from collections.abc import Iterator

from brainexec.parsing import PLACE, SOURCE, DiagnosticFormat, Finding, Output, diagnostic_totals, read_diagnostics

SIGNATURE = re.compile(r"\S+\.pyi?:\d+:\d+: [A-Z]{1,3}\d{3} \S")

_FORMAT = DiagnosticFormat(
    start=(re.compile(rf"{PLACE}: (?P<code>[A-Z]{{1,3}}\d{{3}}) (?P<message>.+)"),),
    underlined=SOURCE,
    more=(re.compile(r" *\^$"),),
)
_STATISTIC = re.compile(r"\d+  +[A-Z]{1,3}\d{3} \S")


def parse(output: Output) -> Iterator[Finding]:
    diagnostics = read_diagnostics(output.lines, _FORMAT)
    if not diagnostics:
        return
    yield from diagnostics
    if not output.partial:
        yield output.noise(_STATISTIC)
    # A file with a syntax error is not checked any further.
    complete = all(each.code != "E999" for each in diagnostics)
    tool = "lint" if output.sniffed else "flake8"
    yield diagnostic_totals(diagnostics[0].lines, tool, diagnostics, complete=complete, partial=output.partial)
