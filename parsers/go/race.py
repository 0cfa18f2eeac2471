"""The reports of Go's race detector. Races between the same lines are one entry."""

import re
from collections.abc import Iterator, Sequence

from brainexec.parsing import Failure, Finding, Frame, Line, Output, Section, grouped, is_library, sections

SIGNATURE = re.compile(r"WARNING: DATA RACE$")

_RULE = re.compile(r"={18}$")
_STACK = re.compile(
    r"(?P<access>[\w ]*(?:[Rr]ead|[Ww]rite)) at 0x\w+ by .*:$|Goroutine \d+ \(\w+\) created at:$",
)
_BODY = re.compile(rf"{_STACK.pattern}|$|  ")
_PLACE = re.compile(r" +(?P<path>\S.*):(?P<line>\d+)(?: \+0x\w+)?$")
_MOST_PLACES = 3


def parse(output: Output) -> Iterator[Finding]:
    reports = list(sections(output.lines, SIGNATURE, within=_BODY))
    if reports:
        yield output.noise(_RULE)
    described = [(report, _stacks(report)) for report in reports]
    for alike in grouped(described, lambda pair: frozenset(places[0] for _, places in pair[1][:2])):
        stacks = alike[0][1]
        message = list(dict.fromkeys(f"{title} {' ← '.join(places[:_MOST_PLACES])}" for title, places in stacks))
        lines = [line for report, _ in alike for line in report.lines]
        yield Failure(lines, _name(alike[0][0].body), message, label="DATA RACE")


def _stacks(report: Section) -> list[tuple[str, list[str]]]:
    stacks = []
    for stack in sections(report.body, _STACK):
        found = [match for line in stack.body if (match := _PLACE.match(line.text))]
        frames = [Frame(match["path"], int(match["line"])) for match in found]
        own = [frame for frame in frames if not is_library(frame)]
        if shown := own or (frames[:1] if stack.match["access"] else []):
            title = (stack.match["access"] or "goroutine started").lower()
            stacks.append((f"{title} at", [f"{frame.path}:{frame.line}" for frame in shown]))
    return stacks


def _name(body: Sequence[Line]) -> str:
    functions = (line.text.strip() for line in body if line.text.endswith("()"))
    own = next((name for name in functions if not name.startswith(("runtime.", "internal/"))), "")
    return f"in {own.rpartition('/')[2].removesuffix('()')}" if own else "detected"
