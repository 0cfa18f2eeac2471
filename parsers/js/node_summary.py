"""The counts that close a run of `node --test`, in its spec and TAP forms, and of tape."""

import re
from collections.abc import Iterator, Sequence

from brainexec.parsing import Line, Totals, count_totals, matching, sections

from .runners import summed

_FIRST = re.compile(r"[ℹ#] tests \d+$")
_ROW = re.compile(r"[ℹ#] (?P<name>suites|pass|fail|cancelled|skip|skipped|todo|duration_ms) +(?P<count>\d+)[\d.]*$")


def read_summaries(lines: Sequence[Line]) -> list[Totals]:
    totals = list(_summaries(lines))
    return summed(totals, totals[0].text.partition(":")[0]) if totals else []


def _summaries(lines: Sequence[Line]) -> Iterator[Totals]:
    for section in sections(lines, _FIRST):
        rows = list(matching(section.body[:10], _ROW))
        counts = {found["name"]: int(found["count"]) for _, found in rows}
        tool = "node --test" if "suites" in counts or "duration_ms" in counts else "TAP"
        outcomes = {name: count for name, count in counts.items() if name not in ("suites", "duration_ms")}
        # A summary that was cut short has not said yet how many failed.
        if sum(outcomes.values()) >= int(section.head.text.split()[-1]) or "duration_ms" in counts:
            claimed = [section.head, *(line for line, _ in rows)]
            yield count_totals(claimed, tool, outcomes, complete=not counts.get("cancelled"))
