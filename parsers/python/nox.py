"""nox. The commands that it announces stay, since they say whose output follows."""

import re
from collections.abc import Iterator

from brainexec.parsing import Finding, Note, Output, Rank, matching

from .environments import Outcome, Result, environment_totals

SIGNATURE = re.compile(r"nox > (?:Running session|Session|Ran) ")

_RUNNING = re.compile(r"nox > Running session (?P<name>.+)")
_RESULTS = (
    re.compile(r"nox > \* (?P<name>.+?): (?P<word>success|failed|skipped|aborted)(?: \((?P<why>.+)\))?(?:, took .+)?$"),
    re.compile(
        r"nox > Session (?P<name>.+?) (?:was )?(?P<word>success|failed|skipped|aborted)(?:ful)?"
        r"(?: in [\w ]+)?(?:: (?P<why>.+?))?\.?$"
    ),
)
_OUTCOMES: dict[str, Outcome] = {"success": "passed", "skipped": "skipped"}
_ROUTINE = re.compile(
    r"nox > (?:Creating (?:virtual environment|conda env)|Re-?using existing |Ran (?:\d+|multiple) sessions"
    r"|(?:python -m|uv) pip install |uv binary not found\.$)"
)
_COMMAND_FAILED = re.compile(r"nox > Command (?P<command>.+) failed with exit code (?P<code>-?\d+):?$")


def parse(output: Output) -> Iterator[Finding]:
    routine = output.noise(_ROUTINE)
    yield routine
    shown = {line.text for line in output.lines} - {line.text for line in routine.lines}
    for line, failure in matching(output.lines, _COMMAND_FAILED):
        if f"nox > {failure['command']}" in shown:
            yield Note([line], f"nox > exit {failure['code']}", Rank.CONTEXT)
    results = [
        Result(line, match["name"], _OUTCOMES.get(match["word"], "failed"), match["why"] or "")
        for pattern in _RESULTS
        for line, match in matching(output.lines, pattern)
    ]
    if results:
        passed = {result.name for result in results if result.outcome == "passed"}
        ended = {result.name for result in results}
        started = list(matching(output.lines, _RUNNING))
        finished = passed and all(match["name"] in ended for _, match in started) and not output.partial
        uneventful = [line for line, match in started if match["name"] in passed]
        yield environment_totals("nox", results, uneventful, failed=False if finished else None)
