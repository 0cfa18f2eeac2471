"""pytest's failures: each report, joined with the line of the short summary that gives its test's id."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from brainexec.parsing import Failure, Frame, Line, Section, matching, sections

from .pytest_assertions import tidy_message
from .pytest_layout import CAPTURED, Run
from .pytest_progress import NODE
from .pytest_reports import LOCATION, MARKED, read_report

HEADING = re.compile(
    r"(?=.{40})_+ (?!_ |coverage: )(?P<label>ERROR (?:at \w+ of|collecting) )?(?:\[doctest\] )?(?P<title>.+) _+$"
)
_LISTED = re.compile(
    r"(?:(?P<word>FAILED|ERROR)|SUBFAIL(?:ED)?(?P<subtest>(?:\[.*?\])?(?: ?\(.*?\))?)) "
    r"(?P<node>[^\s:\[]+(?: [^\s:\[-][^\s:\[]*)*?(?:::[^\s\[]+(?:\[.*?\])?)?)(?: - (?P<reason>.*))?$"
)
_LISTED_TEST = re.compile(rf"(?:FAILED|ERROR) (?:{NODE}|\S+\.py)(?: - |$)")
_CRASH_LINE = re.compile(r"(?P<path>(?:[A-Za-z]:)?[^\s:]+\.\w+):(?P<line>\d+): (?!in \S+$)(?P<message>.+)")
_MOST_NAMESAKES = 20


@dataclass(frozen=True, slots=True)
class _Listed:
    """A failure's entry in the short summary."""

    lines: Sequence[Line]
    label: str
    node: str
    subtest: str
    reason: str

    @property
    def name(self) -> str:
        return f"{self.node} {self.subtest}".rstrip()

    @property
    def title(self) -> str:
        """As the heading of its report has it."""
        path, _, test = self.name.partition("::")
        function, bracket, parameters = test.partition("[")
        return function.replace("::", ".") + bracket + parameters or path

    def is_in(self, failure: Failure) -> bool:
        file = self.node.partition("::")[0].rpartition("/")[2]
        return any(frame.path.endswith(file) for frame in failure.frames)


def read_failures(run: Run) -> Iterator[Failure]:
    listed = _read_summary(run)
    waiting: dict[tuple[str, str], list[_Listed]] = defaultdict(list)
    for entry in listed:
        waiting[entry.label, entry.title].append(entry)
    reported: set[int] = set()
    failures = []
    # From the end, since `tail` cuts off the first reports and leaves their entries.
    for report in reversed(_reports(run)):
        label = (report.match["label"] or "FAIL").strip()
        failure = read_report(report.body, report.match["title"], label)
        failure = replace(failure, lines=[report.head, *failure.lines])
        if namesakes := waiting[label.split()[0], failure.name]:
            recent = range(len(namesakes) - 1, -1, -1)[:_MOST_NAMESAKES]
            entry = namesakes.pop(next((index for index in recent if namesakes[index].is_in(failure)), -1))
            reported.add(entry.lines[0].number)
            failure = _named(failure, entry, report.body)
        failures.append(failure)
    rest = [entry for entry in listed if entry.lines[0].number not in reported]
    headless = [*_one_line_reports(run, rest)] or [*_cut_report(run, rest)]
    yield from headless
    yield from reversed(failures)
    named = {line.number for failure in headless for line in failure.lines}
    for entry in rest:
        if entry.lines[0].number not in named:
            yield Failure(entry.lines[:1], entry.name, tidy_message([entry.reason], ""), label=entry.label)


def _read_summary(run: Run) -> list[_Listed]:
    lines = [line for part in run.titled("short test summary info") for line in part.body]
    if not lines and run.closing and len(run.parts) == 1:
        lines = [line for line, _ in matching(run.parts[0].body, _LISTED_TEST)]
    return [
        _Listed(
            each.lines,
            "ERROR" if each.match["word"] == "ERROR" else "FAIL",
            each.match["node"],
            each.match["subtest"] or "",
            each.match["reason"] or "",
        )
        for each in sections(lines, _LISTED)
    ]


def _reports(run: Run) -> list[Section]:
    reports = [each for part in run.titled("ERRORS", "FAILURES") for each in sections(part.body, HEADING)]
    if run.started:
        return reports
    without_banner = sections(run.parts[0].body, HEADING)
    return [each for each in without_banner if any(matching(each.body, MARKED))] + reports


def _named(failure: Failure, entry: _Listed, report: Sequence[Line]) -> Failure:
    """In CI and with -vv the summary repeats the whole message."""
    said = {line.text.removeprefix("E").strip() for line in report}
    repeated = [line for line in entry.lines[1:] if line.text.strip() in said]
    return replace(failure, name=entry.name, lines=[*failure.lines, entry.lines[0], *repeated])


def _one_line_reports(run: Run, rest: Sequence[_Listed]) -> Iterator[Failure]:
    """`--tb=line` names no test, so its reports are read only if they pair off with the summary."""
    lines = [line for part in run.titled("FAILURES") for line in part.body]
    ends = [(index, match) for index, line in enumerate(lines) if (match := _CRASH_LINE.match(line.text))]
    entries = [entry for entry in rest if entry.label == "FAIL"]
    if len(ends) != len(entries) or any(matching(lines, HEADING)):
        return
    start = 0
    for entry, (end, crash) in zip(entries, ends, strict=True):
        body, last, start = lines[start:end], lines[end], end + 1
        failure = read_report(_all_marked(body), entry.name, "FAIL")
        message = failure.message if any(matching(body, MARKED)) else [crash["message"], *failure.message]
        frames = [Frame(crash["path"], int(crash["line"]))]
        yield _named(replace(failure, lines=[*failure.lines, last], message=message, frames=frames), entry, body)


def _all_marked(body: Sequence[Line]) -> list[Line]:
    """This style marks only the first line of a message."""
    end = next((index for index, line in enumerate(body) if CAPTURED.match(line.text)), len(body))
    marked = [replace(line, text="E" + line.text[1:]) if line.text.startswith("    ") else line for line in body[:end]]
    return [*marked, *body[end:]]


def _cut_report(run: Run, rest: Sequence[_Listed]) -> Iterator[Failure]:
    """The report whose heading `tail` cut off belongs to the last entry that has none."""
    lines = [] if run.started else run.parts[0].body
    lines = lines[: next((index for index, line in enumerate(lines) if HEADING.match(line.text)), len(lines))]
    errors_only = bool(run.titled("FAILURES"))
    entries = [entry for entry in rest if entry.label == "FAIL" and not errors_only] or rest
    marked = next((index for index, line in enumerate(lines) if MARKED.match(line.text)), None)
    if marked is None or not entries:
        return
    start = next(
        index
        for index, line in enumerate(lines)
        if index == marked or line.text[:4] == ">   " or LOCATION.match(line.text)
    )
    while start and lines[start - 1].text[:4] in ("", "    "):
        start -= 1
    failure = read_report(lines[start:], entries[-1].name, entries[-1].label)
    reason = entries[-1].reason.removesuffix("...")
    if any(reason in line.text for line in lines) if reason else entries[-1].is_in(failure):
        yield _named(failure, entries[-1], lines)
