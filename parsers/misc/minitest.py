"""Minitest, alone, under rake or as `rails test`."""

import re
from collections.abc import Iterator

from brainexec.parsing import (
    Failure,
    Finding,
    Frame,
    Noise,
    Note,
    Output,
    Section,
    count_totals,
    matching,
    read_counts,
    read_frame,
    sections,
)

from .ruby import pointed_code, tidy_error

SIGNATURE = re.compile(
    r"(?P<runs>\d+) (?:runs|tests), \d+ assertions, (?P<counts>\d+ failures, \d+ errors, \d+ skips)$"
)

_REPORT = re.compile(r"(?: *\d+\) )?(?P<kind>Failure|Error|Skipped):$")
_TEST = re.compile(r"(?P<name>[A-Z][^#]*#.+?)(?: \[(?P<path>[^\[\]]+):(?P<line>\d+)\])?:$")
_FINISHED = r"Finished in [\d.]+s(?:, [\d.]+ runs/s.*)?$"
_RERUN = re.compile(r"(?:bin/)?rails test (?P<path>\S+):(?P<line>\d+)$")
_REPORT_END = re.compile(rf"{SIGNATURE.pattern}|{_FINISHED}|[.FES]+$")
_RUNNING = re.compile(r"# Running:$")
_PROGRESS = re.compile(r"[.FES]+$|\S.*#.+ = [\d.]+ s = [.FES]$")
_ROUTINE = re.compile(
    rf"{_RUNNING.pattern}|{_FINISHED}|You have skipped tests\. Run with |Running \d+ tests in (?:a single|parallel)"
)
_OPTIONS = re.compile(r"Run options: .*--seed \d+")
_RAKE = re.compile(r"rake aborted!$|Command failed with status \(1\)|Tasks: TOP => |\(See full trace by running task")
_DIFF_HEADER = re.compile(r"@@ [-+\d, ]+ @@$")


def parse(output: Output) -> Iterator[Finding]:
    for report in sections(output.lines, _REPORT, until=_REPORT_END):
        if test := next(matching(report.body[:2], _TEST), None):
            yield _report(report, report.body.index(test[0]), test[1])
    totals = []
    for line, match in matching(output.lines, SIGNATURE):
        counts = read_counts(match["counts"])
        counts["passed"] = int(match["runs"]) - sum(counts.values())
        totals.append(count_totals([line], "minitest", counts, complete=not output.has_flag("-f", "--fail-fast")))
    yield from totals
    if not totals:
        return
    yield output.noise(_ROUTINE)
    for run in sections(output.lines, _RUNNING, until=SIGNATURE):
        yield Noise([line for line, _ in matching(run.body, _PROGRESS)])
    if not any(each.failed for each in totals):
        yield output.noise(_OPTIONS)
        return
    # rake's complaint right after failed tests says only that they failed.
    for after in sections(output.lines, SIGNATURE, within=re.compile(rf"$|{_RAKE.pattern}|{_ROUTINE.pattern}")):
        if any(line.text.startswith("Command failed") for line in after.body):
            yield Noise(after.body)


def _report(report: Section, position: int, test: re.Match[str]) -> Finding:
    body = report.body[position + 1 :]
    end = next((index for index, line in enumerate(body) if _RERUN.match(line.text)), len(body))
    frames = [Frame(test["path"], int(test["line"]))] if test["path"] else []
    message = []
    for line in body[:end]:
        if frame := read_frame(line.text):
            frames.append(frame)
        elif not _DIFF_HEADER.match(line.text):
            message.append(line.text)
    rerun = [Frame(match["path"], int(match["line"])) for _, match in matching(body[end : end + 1], _RERUN)]
    lines = [report.head, report.body[position], *body[: end + 1]]
    if report.match["kind"] == "Skipped":
        return Note(lines, f"skipped {test['name']}: {' '.join(tidy_error(message))}")
    label = "ERROR" if report.match["kind"] == "Error" else "FAIL"
    return Failure(lines, test["name"], tidy_error(message), frames or rerun, pointed_code(message), label=label)
