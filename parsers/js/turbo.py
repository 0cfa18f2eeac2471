"""Turborepo's own lines. What its tasks print is left to their parsers."""

import re
from collections.abc import Iterator

from brainexec.parsing import Finding, Noise, Note, Output, Rank, Section, Totals, matching, sections

_CACHE = re.compile(r"cache (?:miss, executing|hit\b.*logs|bypass, force executing) [0-9a-f]{16}$")
_TASKS = re.compile(r" *Tasks: +(?P<successful>\d+) successful, (?P<total>\d+) total$")
SIGNATURE = re.compile(rf"{_CACHE.pattern}|{_TASKS.pattern}| *• Packages in scope: ")

_NOISE = re.compile(
    rf"{_CACHE.pattern}| *(?:• )?turbo \d[\w.-]+$|::endgroup::$"
    r"| *• (?:Packages in scope: |Running .* in \d+ packages?$|Remote caching (?:en|dis)abled)"
    r"|\s*WARNING\s+No locally installed `turbo`|(?:\S+: )?\s*WARNING\s+command finished with error, but continuing"
)
_SUMMARY = re.compile(r" *(?:Cached: +(?P<cached>\d+) cached|Time: +\d|Failed: +(?P<failed>.+))")
_EXITED = re.compile(
    r"(?:(?P<task>\S+#\S+): )?\s*(?:ERROR:?\s+|::error::)?(?:run failed: |command finished with error: )?"
    r"command (?:\(.*\) .*)? exited \((?P<code>-?\d+)\)$"
)


def parse(output: Output) -> Iterator[Finding]:
    yield output.noise(_NOISE)
    totals = [_totals(summary) for summary in sections(output.lines, _TASKS, within=_SUMMARY)]
    yield from totals
    failures_named = any(each.failed and "#" in each.text for each in totals)
    for line, exited in matching(output.lines, _EXITED):
        if failures_named and exited["code"] == "1":
            yield Noise([line])
        else:
            yield Note([line], f"{exited['task'] or 'command'} exited ({exited['code']})", Rank.ERROR)


def _totals(summary: Section) -> Totals:
    fields = {
        name: value
        for _, match in matching(summary.body, _SUMMARY)
        for name, value in match.groupdict().items()
        if value
    }
    successful, total = int(summary.match["successful"]), int(summary.match["total"])
    text = f"{successful} of {total} tasks successful" if total else "no tasks ran"
    if fields.get("cached", "0") != "0":
        text += f", {fields['cached']} from cache"
    if "failed" in fields:
        text = f"failed {fields['failed']}; {text}"
    return Totals(summary.lines, f"turbo: {text}", successful < total if total else None)
