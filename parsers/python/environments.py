"""The verdict of a tool that runs commands in several environments."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from brainexec.parsing import Line, Totals

Outcome = Literal["failed", "passed", "skipped"]
_WORST_FIRST: tuple[Outcome, ...] = ("failed", "passed", "skipped")


@dataclass(frozen=True, slots=True)
class Result:
    line: Line
    name: str
    outcome: Outcome
    remark: str = ""


def environment_totals(tool: str, results: Sequence[Result], closing: Sequence[Line], *, failed: bool | None) -> Totals:
    """An environment may be reported as it ends and again in a summary; the later word holds."""
    latest = {result.name: result for result in results}.values()
    parts = []
    for outcome in _WORST_FIRST:
        alike = [result for result in latest if result.outcome == outcome]
        if names := [f"{each.name} ({each.remark})" if each.remark else each.name for each in alike]:
            parts.append(f"{len(names)} {outcome}: {', '.join(names)}")
    if any(result.outcome == "failed" for result in latest):
        failed = True
    elif failed:
        parts.insert(0, "failed")
    return Totals([*(result.line for result in results), *closing], f"{tool}: {'; '.join(parts)}", failed)
