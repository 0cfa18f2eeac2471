"""The Test Anything Protocol, as `node --test` on a pipe, tape, bats and `prove -v` print it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from brainexec.parsing import (
    Failure,
    Finding,
    Frame,
    Line,
    Noise,
    Output,
    Section,
    Totals,
    count_totals,
    is_library,
    matching,
    read_frame,
    sections,
)

from .node_summary import read_summaries
from .tap_yaml import read_diagnoses, yaml_block

SIGNATURE = re.compile(r"TAP version 1\d$|1\.\.\d+$|Files=\d+, Tests=\d+,")

_POINT = re.compile(
    r" *(?:(?P<failed>not )?ok \d+(?: -)?(?: (?P<name>.*?))??(?: # (?P<directive>(?i:skip|todo))\b.*| # time=.*)?"
    r"|# Subtest: (?P<subtest>.+))$"
)
_PLAN = re.compile(r"1\.\.(?P<count>\d+)$")
_FRAMING = re.compile(r"TAP version 1\d$| *1\.\.\d+$|# ok$|\S+\.t \.+(?: ok)?$|All tests successful\.$")
_HARNESS = re.compile(r"Dubious, test returned|Failed \d+/\d+ subtests|Test Summary Report$|-{19}$|  Non-zero exit s")
_COMMENT = re.compile(r" *#(?! (?:tests|pass|fail) +\d| Looks like you)")
_COMMENT_PLACE = re.compile(
    r"\(in test file (?P<path>.+), line (?P<line>\d+)\)$|at (?P<script>\S+) line (?P<at>\d+)\.$"
)
_BROKEN = re.compile(r"Bail out!|Result: FAIL")


def parse(output: Output) -> Iterator[Finding]:
    points = list(sections(output.lines, _POINT))
    findings = list(_read(points, _titles(output.lines)))
    yield from findings
    yield output.noise(_FRAMING)
    if any(line.text == "Test Summary Report" for line in output.lines):
        yield output.noise(_HARNESS)
    yield Noise([line for line in output.lines if _is_library_frame(line.text)])
    crashed = any(isinstance(each, Failure) and each.label == "ERROR" for each in findings)
    summaries = read_summaries(output.lines) or _counted(output, points)
    yield from (replace(each, complete=each.complete and not crashed) for each in summaries)


def _titles(lines: Sequence[Line]) -> dict[int, Line]:
    """tape names a test in a comment above its first assertion. By the number of that assertion's line."""
    is_tape = any(line.text.startswith("# pass  ") for line in lines)
    pairs = zip(lines, lines[1:] if is_tape else (), strict=False)
    return {line.number: above for above, line in pairs if above.text.startswith("# ") and _POINT.match(line.text)}


def _read(points: Sequence[Section], titles: dict[int, Line]) -> Iterator[Finding]:
    parents: list[tuple[int, str]] = []
    for point in points:
        depth = point.head.indent
        if title := titles.get(point.head.number):
            parents = [(-1, title.text[2:])]
            yield Noise([title])
        parents = [parent for parent in parents if parent[0] < depth]
        if point.match["subtest"]:
            parents.append((depth, point.match["subtest"]))
        block = yaml_block(point.body)
        if not point.match["failed"] or point.match["directive"]:
            yield Noise([point.head, *block])
            continue
        name = " › ".join([*(title for _, title in parents), point.match["name"] or point.head.text.strip()])
        yield from read_diagnoses(point.head, name, block) if block else [_commented(point, name)]


def _commented(point: Section, name: str) -> Failure:
    comments = list(takewhile(lambda line: _COMMENT.match(line.text), point.body))
    message, frames = [], []
    for text in (line.text.lstrip()[1:].strip() for line in comments):
        if place := _COMMENT_PLACE.match(text):
            frames.append(Frame(place["path"] or place["script"], int(place["line"] or place["at"])))
        elif text and not text.startswith("Failed test '"):
            message.append(text)
    return Failure([point.head, *comments], name, message, frames)


def _is_library_frame(text: str) -> bool:
    """Node passes on a crashed file's stack as comments."""
    frame = read_frame(text[1:]) if text.startswith("#     at ") else None
    return bool(frame and is_library(frame))


def _counted(output: Output, points: Sequence[Section]) -> list[Totals]:
    """Without a summary, the plan tells whether every test was seen."""
    plans = list(matching(output.lines, _PLAN))
    results = [point.match for point in points if not point.head.indent and not point.match["subtest"]]
    if not plans or not results or output.partial:
        return []
    counts = Counter((found["directive"] or "").lower() or ("fail" if found["failed"] else "pass") for found in results)
    planned = sum(int(found["count"]) for _, found in plans)
    problem = f"{len(results)} of {planned} planned tests ran" if planned != len(results) else ""
    if not problem and not counts["fail"] and any(matching(output.lines, _BROKEN)):
        problem = "the run failed"
    return [count_totals([plans[-1][0]], "TAP", counts, problem=problem, complete=not problem)]
