"""Playwright Test's list, line and dot reporters."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from brainexec.parsing import (
    INDENTED,
    Failure,
    Finding,
    Frame,
    Line,
    Noise,
    Note,
    Output,
    Rank,
    Section,
    count_totals,
    matching,
    plural,
    sections,
)

from .assertions import read_error
from .runners import runs

_TEST = r"(?P<project>\[[^\]]+\] › )?(?P<path>\S+):(?P<line>\d+):\d+ › (?P<title>.+?)"
SIGNATURE = re.compile(rf"Running \d+ tests? using \d+ workers?|  (?:\d+\)| ) {_TEST}")

_START = re.compile(r"Running \d+ tests? using \d+ workers?$")
_REPORT = re.compile(rf"  \d+\) {_TEST}(?: ─+)?$")
_OUTCOME = re.compile(
    r"  (?P<count>\d+) (?P<outcome>failed|flaky|skipped|passed|interrupted|did not run|"
    r"(?P<stray>errors?) w\w+ not a part .*)(?: \([\d.]+m?[smh]\))?$"
)
_LISTED = re.compile(rf"    {_TEST}(?: ─+)?$")
_PROGRESS = re.compile(rf"(?:  (?:(?P<failed>[✘x])|[✓-]|ok) +\d+|\[\d+/\d+\](?: \(retries\))?) {_TEST}")
_DOTS = re.compile(r"[·°×±FT]+$")
_RETRY = re.compile(r"    Retry #\d+ ─")
_ATTACHMENT = re.compile(r" +(?:attachment #\d+: .*─|─+$|Usage:$|npx playwright show-trace )")
_ARTEFACT = re.compile(r"Error Context: |\S*test-results[/\\]")
_REPORT_END = re.compile(rf"{_OUTCOME.pattern}|  Slow test file|  [✓✘-] +\d+ ")
_FLAKY_LINES = 4
_LARGEST_GAP = 3


def parse(output: Output) -> Iterator[Finding]:
    reports = list(sections(output.lines, _REPORT, until=_REPORT_END, within=INDENTED))
    reported = {_place(report.match) for report in reports}
    outcomes = list(sections(output.lines, _OUTCOME, within=_LISTED))
    listed: dict[str, list[tuple[str, str]]] = {}
    for outcome in outcomes:
        for line, test in matching(outcome.body, _LISTED):
            listed.setdefault(_place(test), []).append((test["title"], outcome.match["outcome"]))
            if _place(test) in reported:
                yield Noise([line])
    for report in reports:
        # A report's title goes on with the step that failed.
        title = report.match["title"]
        alike = (each for each in listed.get(_place(report.match), ()) if f"{title} › ".startswith(f"{each[0]} › "))
        test_title, verdict = next(alike, (title, "failed"))
        failure = _failure(report, test_title)
        yield _flaky(failure, report) if verdict == "flaky" else failure
    progress = matching(output.lines, _PROGRESS)
    yield Noise([line for line, test in progress if not test["failed"] or _place(test) in reported])
    yield output.noise(_START)
    yield Noise([line for run in runs(output.lines, _START, _OUTCOME) for line, _ in matching(run, _DOTS)])
    yield from _totals(output, outcomes)


def _place(test: re.Match[str]) -> str:
    return f"{test['project'] or ''}{test['path']}:{test['line']}"


def _failure(report: Section, title: str) -> Failure:
    attempts: list[list[Line]] = [[]]
    for line in report.body:
        if _RETRY.match(line.text):
            attempts.append([])
        elif not _ATTACHMENT.match(line.text):
            attempts[-1].append(line)
    name = f"{report.match['path']} › {report.match['project'] or ''}{title}"
    place = [Frame(report.match["path"], int(report.match["line"]))]
    first, *retries = [read_error(report.lines, name, attempt, frames=place) for attempt in attempts]
    step = report.match["title"].removeprefix(title).removeprefix(" › ")
    news = (text for retry in retries for text in retry.message if not _ARTEFACT.match(text))
    said = set(first.message)
    on_retry = [f"on retry: {text.strip()}" for text in dict.fromkeys(news) if text not in said]
    return replace(first, message=[*([f"in step: {step}"] if step else []), *first.message, *on_retry])


def _flaky(failure: Failure, report: Section) -> Note:
    rows = [f"FLAKY {report.match['title']}  {_place(report.match)}", *failure.message[:_FLAKY_LINES]]
    return Note(failure.lines, "\n  ".join(rows), Rank.CONTEXT)


def _totals(output: Output, outcomes: Sequence[Section]) -> Iterator[Finding]:
    """Each run ends with a block of adjacent counts."""
    blocks: list[list[Section]] = []
    for outcome in outcomes:
        if blocks and outcome.head.number - blocks[-1][-1].lines[-1].number <= _LARGEST_GAP:
            blocks[-1].append(outcome)
        else:
            blocks.append([outcome])
    before = (line for line in output.lines if not _LISTED.match(line.text) and not _OUTCOME.match(line.text))
    opening = next(before, output.lines[-1]).number if blocks else 0
    for block in blocks:
        counts = {each.match["outcome"]: int(each.match["count"]) for each in block if not each.match["stray"]}
        strays = sum(int(each.match["count"]) for each in block if each.match["stray"])
        problem = f"{plural(strays, 'error')} outside the tests" if strays else ""
        complete = not (strays or counts.keys() & {"interrupted", "did not run"})
        # After `| tail`, the count of failures may be gone while the count of passes is not.
        if "failed" in counts or not output.partial or block[0].head.number > opening:
            yield count_totals([each.head for each in block], "playwright", counts, problem=problem, complete=complete)
