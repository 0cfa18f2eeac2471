"""Gradle's test events, with exceptions in the short and the full format."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from brainexec.parsing import (
    INDENTED,
    Finding,
    Frame,
    Line,
    Noise,
    Section,
    Thrown,
    count_totals,
    matching,
    quiet,
    sections,
    texts,
)

from ..traces.java import read_report, short_head
from .junit import junit_failure

_EVENT = re.compile(r"(?P<name>[^\s>].*? > .+) (?P<event>FAILED|PASSED|SKIPPED|STARTED|STANDARD_OUT|STANDARD_ERROR)$")
_SHORT = re.compile(r" +(?P<error>(?:Caused by: )?[\w.$]+)(?: at (?P<path>[\w$-]+\.\w+):(?P<line>\d+))?$")
_COUNTS = re.compile(r"(?P<run>\d+) tests? completed, (?P<failed>\d+) failed(?:, (?P<skipped>\d+) skipped)?$")


def read_tests(lines: Sequence[Line], *, chosen: bool, complete: bool) -> Iterator[Finding]:
    """`chosen` says that tests were picked by name, so that what they print is wanted."""
    events = list(sections(lines, _EVENT, within=INDENTED))
    outcomes = [each for each in events if each.match["event"] in ("FAILED", "PASSED", "SKIPPED")]
    ended = {each.match["name"]: each.match["event"] for each in outcomes}
    printed: dict[str, list[Section]] = {}
    for each in events:
        name, event = each.match["name"], each.match["event"]
        if event == "STARTED" and name in ended:
            yield Noise([each.head])
        elif event.startswith("STANDARD") and ended.get(name) == "FAILED":
            printed.setdefault(name, []).append(each)
        elif event.startswith("STANDARD") and not chosen and (said := quiet(each.body)) == each.body:
            yield Noise([each.head, *said])
    for each in outcomes:
        if each.match["event"] == "FAILED":
            yield _failure(each, printed.pop(each.match["name"], []))
    others = [each for each in outcomes if each.match["event"] != "FAILED"]
    summaries = list(matching(lines, _COUNTS))
    # Only a task with failures prints its count, and only some builds log the tests that pass.
    counts = Counter(each.match["event"].lower() for each in outcomes)
    summed: Counter[str] = Counter()
    for _, match in summaries:
        failed, skipped = int(match["failed"]), int(match["skipped"] or 0)
        summed.update(failed=failed, skipped=skipped, passed=int(match["run"]) - failed - skipped)
    claimed = [*(line for line, _ in summaries), *(each.head for each in others)]
    if summaries or counts["passed"]:
        totals = count_totals(claimed, "tests", counts | summed, complete=complete)
        # Set against a silent success, these counts would suggest that fewer tests ran.
        yield totals if counts["passed"] else replace(totals, counts={})


def _failure(report: Section, printed: Sequence[Section]) -> Finding:
    body = [line for line in report.body if line.text]
    short = [match for _, match in matching(body, _SHORT)]
    if len(short) == len(body):
        chain, claimed = [_short_thrown(match) for match in short], body
    else:
        chain, claimed = read_report(body)
    # `--tests` takes a class and a method with a dot between them.
    suite, _, test = report.match["name"].partition(" > ")
    name = f"{suite}.{test.removesuffix('()')}" if re.fullmatch(r"\w+(?:\(\))?", test) else report.match["name"]
    lines = [report.head, *claimed, *(line for each in printed for line in each.lines)]
    return junit_failure(lines, name, chain, output=texts(line for each in printed for line in each.body))


def _short_thrown(match: re.Match[str]) -> Thrown:
    return Thrown([short_head(match["error"])], [Frame(match["path"], int(match["line"]))] if match["path"] else [])
