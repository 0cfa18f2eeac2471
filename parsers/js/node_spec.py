"""The spec reporter of `node --test`."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from brainexec.parsing import INDENTED, Failure, Finding, Frame, Line, Noise, Output, Section, sections

from .assertions import read_error
from .node_summary import read_summaries

SIGNATURE = re.compile(r"ℹ (?:tests|duration_ms) \d|✖ failing tests:$| *[✔✖] .* \(\d+\.\d{3,}ms\)$")

_ENTRY = re.compile(
    r" *(?P<mark>[✔✖▶﹣⚠]) (?P<name>.*) \([\d.]+ms\)(?P<directive> # .*)?$| *▶ (?P<suite>.+)"
    r"|test at (?P<path>.+):(?P<line>\d+):\d+$|(?P<recap>✖ failing tests:)$|(?P<summary>ℹ tests \d)"
    r"| *✖ (?P<cancelled>.+)"
)
_SUBTESTS_FAILED = re.compile(r" +'\d+ subtests? failed'$")
_FILE = re.compile(r"\S+\.[cm]?[jt]sx?$")


def parse(output: Output) -> Iterator[Finding]:
    entries = list(sections(output.lines, _ENTRY, within=INDENTED))
    findings = list(_read(entries))
    yield from findings
    crashed = any(isinstance(each, Failure) and _FILE.match(each.name) for each in findings)
    summaries = read_summaries([line for line in output.lines if line.text.startswith("ℹ")])
    yield from (replace(totals, complete=totals.complete and not crashed) for totals in summaries)


def _read(entries: Sequence[Section]) -> Iterator[Finding]:
    """The tree knows a test's suites, and the list after it knows its place and its error."""
    suites: list[Section] = []
    unexplained: dict[str, deque[tuple[str, Section]]] = defaultdict(deque)
    place: list[Frame] = []
    for entry in entries:
        name = entry.match["name"] or entry.match["cancelled"]
        mark = "✖" if entry.match["cancelled"] else entry.match["mark"]
        # A cancelled test has no duration, so only its position tells it from another tool's line.
        if entry.match["cancelled"] and not place and not (suites and entry.head.indent):
            continue
        if entry.match["summary"]:
            suites = []
            continue
        depth = entry.head.indent
        closes_suite = any(each.head.indent == depth and each.match["suite"] == name for each in suites)
        suites = [each for each in suites if each.head.indent < depth]
        if entry.match["suite"]:
            suites.append(entry)
        if entry.match["path"]:
            place = [Frame(entry.match["path"].removeprefix("file://"), int(entry.match["line"]))]
        elif mark in ("✖", "⚠") and (entry.match["directive"] or _only_sums_up(entry)):
            # A test marked as to do is expected to fail, and a suite fails with its tests.
            yield Noise(_report(entry))
            place = []
        elif mark == "✖" and place:
            full_name, earlier = unexplained[name].popleft() if unexplained[name] else (name, None)
            yield _failure(entry, full_name, place)
            said = {line.text.strip() for line in entry.body}
            yield Noise(
                [earlier.head, *(each for each in earlier.body if each.text.strip() in said)] if earlier else []
            )
            place = []
        elif mark == "✖" and not (closes_suite and not _report(entry)):
            unexplained[name].append((" › ".join([*(each.match["suite"] for each in suites), name]), entry))
            continue
        yield Noise([entry.head])
    for waiting in unexplained.values():
        yield from (_failure(entry, full_name, []) for full_name, entry in waiting)


def _only_sums_up(entry: Section) -> bool:
    report = [line.text for line in _report(entry) if line.text]
    return len(report) == 1 and bool(_SUBTESTS_FAILED.match(report[0]))


def _report(entry: Section) -> list[Line]:
    body = list(takewhile(lambda line: not line.text or line.indent > entry.head.indent + 1, entry.body))
    return body if any(line.text for line in body) else []


def _failure(entry: Section, name: str, place: Sequence[Frame]) -> Failure:
    body = _report(entry)
    failure = read_error([entry.head, *body], name, body)
    reaches_test = place and any(frame.path.endswith(place[0].path) for frame in failure.frames)
    return failure if reaches_test else replace(failure, frames=[*failure.frames, *place])
