"""oxlint's default report, drawn in ASCII or Unicode."""

import re
from collections.abc import Iterator

from brainexec.parsing import PLACE, DiagnosticFormat, Finding, Output, read_diagnostics, read_totals, with_remarks

SIGNATURE = re.compile(r"Found \d+ warnings? and \d+ errors?\.$")

_FORMAT = DiagnosticFormat(
    start=(re.compile(r"  (?P<severity>[x!×⚠]) (?:(?P<code>[\w-]+\([\w/-]+\)): )?(?P<message>.+)"),),
    underlined=re.compile(r" +\d+ [|│] (?P<source>.*)"),
    more=(
        re.compile(rf" +(?:,-|╭─)\[{PLACE}\]$"),
        re.compile(r" +[:·] [\s|│:]*(?:`--|╰──) (?P<note>.+)"),
        re.compile(r" +(?:\d+ [|│]|[:·](?: |$)|`-+$|╰─+$)"),
        re.compile(r"  (?P<note>(?:help|note): .+)"),
    ),
    after_blank=(),
)
_SUMMARY = re.compile(
    r"Found (?:(?P<passed>0 warnings and 0 errors)|(?P<neither>\d+ warnings? and 0 errors)"
    r"|(?P<failed>\d+ warnings? and \d+ errors?))\.$"
)
_FINISHED = re.compile(r"Finished in \S+ on (?P<remark>\d+ files?) ")


def parse(output: Output) -> Iterator[Finding]:
    diagnostics = [each for each in read_diagnostics(output.lines, _FORMAT) if each.path]
    yield from diagnostics
    yield from with_remarks(read_totals(output.lines, "oxlint", _SUMMARY, diagnostics), output.lines, _FINISHED)
