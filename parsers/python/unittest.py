"""Python's unittest, which Django's test command also runs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from brainexec.parsing import (
    Failure,
    Finding,
    Line,
    Noise,
    Output,
    Section,
    count_totals,
    matching,
    quiet,
    sections,
)

from .chains import chain_failure, read_whole_chain

_TEST = r"(?P<method>[\w.]+) \((?P<owner>[\w.]+)\)(?P<subtest> [(\[].*[)\]])?"
_RAN = re.compile(r"Ran (?P<count>\d+) tests? in \d+\.\d+s$")
_HEADING = re.compile(rf"(?P<label>FAIL|ERROR|UNEXPECTED SUCCESS): {_TEST}$")
SIGNATURE = re.compile(rf"{_RAN.pattern}|(?:FAIL|ERROR): test\w* \([\w.]+\)$|test\w* \([\w.]+\) \.\.\. ok$")

_VERDICT = re.compile(r"(?P<word>OK|FAILED|NO TESTS RAN)(?: \((?P<counts>[a-z =,\d]+)\))?$")
_COUNT = re.compile(r"(?P<outcome>[a-z][a-z ]*)=(?P<count>\d+)")
_RULE = re.compile(r"(?:={70}|-{70})$")
_AFTER_REPORTS = re.compile(rf"={{70}}$|{_RAN.pattern}|Slowest test durations$")
_OUTCOME = r"(?:ok|skipped ['\"].*|expected failure|(?P<bad>FAIL|ERROR|unexpected success))"
_RESULT = re.compile(rf" *{_TEST} \.\.\.(?: {_OUTCOME})?$")
_NAME_ALONE = re.compile(rf" *{_TEST}$")
_DESCRIBED_RESULT = re.compile(rf".+ \.\.\. {_OUTCOME}$")
_DOTS = re.compile(rf"[.sxuFE]+$|{_OUTCOME}$")
_CAPTURED = re.compile(r"Std(?:out|err):$")
_REPEATED = re.compile(r"ImportError: Failed to import test module|\? [\s^+-]*$")
_NOT_LOADED = "unittest.loader._FailedTest"
_LINES_BEFORE_REPORTS = 3
_SET_UP = ("setUpClass", "setUpModule")
_OUTCOMES = {"failures": "failed", "errors": "error", "expected failures": "xfailed", "unexpected successes": "xpassed"}


def parse(output: Output) -> Iterator[Finding]:
    lines = output.lines
    start = 0
    for index, line in enumerate(lines):
        ran = _RAN.match(line.text)
        verdict = next(matching(lines[index + 1 : index + 5], _VERDICT), None) if ran else None
        if ran and verdict:
            reports = list(sections(lines[start:index], _HEADING, until=_AFTER_REPORTS))
            yield from _run(lines[start:index], reports, output)
            yield _totals([line, verdict[0]], int(ran["count"]), verdict[1], reports, output)
            start = index + 1
    if not (start and output.sniffed):
        yield from _run(lines[start:], list(sections(lines[start:], _HEADING, until=_AFTER_REPORTS)), output)


def _run(lines: Sequence[Line], reports: Sequence[Section], output: Output) -> Iterator[Finding]:
    failures = [_failure(report) for report in reports]
    yield from failures
    end = lines.index(reports[0].head) if reports else len(lines)
    yield Noise(list(_progress(lines[:end], reported=bool(reports), sniffed=output.sniffed)))
    # With --buffer, what a failing test printed is shown as it fails and again in its report.
    printed = {text for failure in failures for text in failure.output}
    for echo in sections(lines[:end], _CAPTURED):
        if repeated := [line for line in echo.body if line.text in printed]:
            yield Noise([echo.head, *repeated])
    yield Noise([line for line, _ in matching(lines[max(end - 1, 0) :], _RULE)])


def _progress(lines: Sequence[Line], *, reported: bool, sniffed: bool) -> Iterator[Line]:
    """A test with a docstring takes two lines. One with no result is where the run stands, unless reports follow."""
    for index, line in enumerate(lines):
        if result := _RESULT.match(line.text):
            if reported or not (result["bad"] or line.text.endswith("...")):
                yield line
        elif index and (result := _DESCRIBED_RESULT.match(line.text)) and _NAME_ALONE.match(lines[index - 1].text):
            if reported or not result["bad"]:
                yield from lines[index - 1 : index + 1]
        elif _DOTS.match(line.text):
            beside_rule = index >= len(lines) - _LINES_BEFORE_REPORTS
            if (beside_rule or not sniffed) and (reported or not re.search("[FEu]", line.text)):
                yield line


def _failure(report: Section) -> Failure:
    # A docstring's first line stands between the heading and its rule.
    ruled = next((index for index, line in enumerate(report.body[:3]) if _RULE.match(line.text)), 0)
    body = [line for line in report.body[ruled:] if not _RULE.match(line.text)]
    split = next((index for index, line in enumerate(body) if _CAPTURED.match(line.text)), len(body))
    surfaced, *causes = read_whole_chain(body[:split])
    surfaced = replace(surfaced, message=[text for text in surfaced.message if not _REPEATED.match(text)])
    return chain_failure(
        [report.head, *quiet(report.body[:ruled]), *body],
        _name(report.match),
        [surfaced, *causes],
        label=report.match["label"],
        output=[line.text for line in body[split:] if line.text and not _CAPTURED.match(line.text)],
    )


def _name(heading: re.Match[str]) -> str:
    """As `python -m unittest` takes it. Before Python 3.11 the brackets held only the class."""
    method, owner = heading["method"], heading["owner"]
    if owner.startswith(_NOT_LOADED):
        return method
    return (owner if owner.endswith(f".{method}") else f"{owner}.{method}") + (heading["subtest"] or "")


def _totals(
    lines: Sequence[Line], ran: int, verdict: re.Match[str], reports: Sequence[Section], output: Output
) -> Finding:
    found = _COUNT.finditer(verdict["counts"] or "")
    counts = {_OUTCOMES.get(each["outcome"], each["outcome"]): int(each["count"]) for each in found}
    # Each subtest counts as a failure, and a class's fixture as an error, but neither as a test that ran.
    tests = {
        (each.match["method"], each.match["owner"])
        for each in reports
        if not each.match["method"].endswith(("Class", "Module"))
    }
    bad = sum(counts.get(outcome, 0) for outcome in ("failed", "error", "xpassed"))
    not_passed = sum(counts.values()) - (bad - len(tests) if len(reports) == bad else 0)
    counts["passed"] = max(ran - not_passed, 0)
    unrun = any(each.match["owner"].startswith(_NOT_LOADED) or each.match["method"] in _SET_UP for each in reports)
    stopped = bad > 0 and output.has_flag("-f", "--failfast")
    unexplained = verdict["word"] == "FAILED" and not (counts.get("failed") or counts.get("error"))
    problem = "failed" if unexplained else ""
    return count_totals(lines, "unittest", counts, problem=problem, complete=not (unrun or stopped))
