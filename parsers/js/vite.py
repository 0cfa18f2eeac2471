"""`vite build`, on Rollup and on Rolldown."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from brainexec.parsing import (
    DiagnosticFormat,
    Finding,
    Noise,
    Note,
    Output,
    Rank,
    Totals,
    matching,
    read_diagnostics,
    sections,
)

from .bundles import SIZE, own_stack, written_files

_BANNER = re.compile(r"(?:rolldown-)?vite v\d\S* building ")
_BUILT = re.compile(r"✓ built in [\d.]+m?s|✓ built in \d+m ")
_FAILED = re.compile(r"error during build:$")
SIGNATURE = re.compile(rf"{_BANNER.pattern}|{_BUILT.pattern}|{_FAILED.pattern}")

_NOISE = re.compile(
    rf"{_BANNER.pattern}|(?:transforming|rendering chunks|computing gzip size)(?:\.\.\.| \(\d+\).*)$"
    r"|(?:transforming\.\.\.)?✓ \d+ modules transformed\.$|\[plugin builtin:vite-reporter\]$|[✗x] Build failed in "
    r"| *Build failed with \d+ errors?:$|This is most likely unintended because it can break your application"
)
_FILE = re.compile(rf"(?P<path>\S+\.\w+) +{SIZE}(?: [│/] (?P<remark>gzip: +[\d.,]+ \w+))?(?: │ map: .*)?$")
_LARGE = re.compile(r"\(!\) (?P<warning>Some chunks are larger than .* after minification)\. Consider:")
_ADVICE = re.compile(r"- (?:Using dynamic import|Use build\.|Adjust chunk size)")
_GETTER = re.compile(r" +errors: \[Getter/Setter\]$")
_BRACE = re.compile(r" *\}$")
_ROLLDOWN = DiagnosticFormat(
    start=(re.compile(r" *\[(?P<code>[A-Z_]{6,})\] (?:(?P<severity>Error|Warning): )?(?P<message>.+)"),),
    more=(
        re.compile(r" +╭─\[ ?(?P<path>.+):(?P<line>\d+):(?P<column>\d+) ?\]$"),
        re.compile(r" *\d+ │(?P<source>.*)"),
        re.compile(r" +│[\s│─┬]*$| *─+╯$| +│ +- \S+$| +│ Help: .* is imported by the following path:$"),
        re.compile(r" +│[\s│]*(?:╰─+)?(?P<note>.*)"),
    ),
)


def parse(output: Output) -> Iterator[Finding]:
    yield output.noise(_NOISE)
    reports = [report.body for report in sections(output.lines, _BANNER, until=_BUILT)]
    # After `| tail` the list of files has no banner above it.
    for report in reports or [list(takewhile(lambda line: not _BUILT.match(line.text), output.lines))]:
        yield written_files(list(matching(report, _FILE)))
    for large in sections(output.lines, _LARGE, within=_ADVICE):
        yield Note(large.lines, f"warning: {large.match['warning']}", Rank.WARNING)
    for line, _ in matching(output.lines, _BUILT):
        yield Totals([line], "vite: built", failed=False, complete=True)
    failures = [Totals([line], "vite: build failed", failed=True) for line, _ in matching(output.lines, _FAILED)]
    yield from failures
    layout = _ROLLDOWN if failures else replace(_ROLLDOWN, severity="warning")
    yield from (each for each in read_diagnostics(output.lines, layout) if each.path)
    yield own_stack(output.lines, _FAILED)
    yield from (Noise(getter.lines) for getter in sections(output.lines, _GETTER, within=_BRACE))
