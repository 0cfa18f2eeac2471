"""CTest: plain, with `--output-on-failure` and with `--verbose`."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from brainexec.parsing import Failure, Finding, Line, Noise, Output, count_totals, matching, sections, texts

from . import googletest
from .sanitizers import without_reports

_RESULT = re.compile(
    r" *\d+/\d+ (?:Test|MemCheck) +#(?P<id>\d+): (?P<name>.*?\S) \.*+ *+"
    r"(?P<status>Passed|[\w ]*+\*\*\*(?:.*?\S)??) ++[\d.]+ sec$"
)
_SUMMARY = re.compile(r"\d+% tests passed(?:, (?P<failed>\d+) tests? failed)? out of (?P<total>\d+)")
SIGNATURE = re.compile(rf"{_RESULT.pattern}|{_SUMMARY.pattern}")

_LISTED = re.compile(r"\s+(?P<id>\d+) - (?P<name>.+?) \((?P<status>[A-Z][\w ]+)\)(?: +\S.*)?$")
_LIST = re.compile(r"The following tests (?P<which>FAILED|did not run|passed):")
_VERBOSE = re.compile(r"(?P<id>\d+):(?: |$)")
_CHATTER = re.compile(
    r" +Start +\d+: \S|Test project |Internal ctest changing into|Total Test time|Errors while running CTest"
    r"|Running tests\.\.\.$|Output from these tests are in: |UpdateCTestConfiguration |Parse Config file:|test \d+$"
    r"|(?:Done c|C)onstructing a list of tests|Updating test list for|Added 0 tests to meet|Checking test dependency"
    r"|\d+: (?:Test command: |Working Directory: |Test timeout computed)|(?:Label|Subproject) Time Summary:"
    r"|\S+ += +[\d.]+ sec\*proc "
)
_SEARCH = re.compile(r"Could not find executable (?P<program>.+)")
_SEARCHED = re.compile(r"Looked in the following places:|\S+$")
_BODY_END = re.compile(rf"{_CHATTER.pattern}|{_SUMMARY.pattern}|{_LIST.pattern}|Could not find executable ")
_NOT_RUN = re.compile(r".*(?:Disabled|Skipped)")


def parse(output: Output) -> Iterator[Finding]:
    results = list(sections(output.lines, _RESULT, until=_BODY_END))
    summaries = list(matching(output.lines, _SUMMARY))
    if not results and not summaries:
        return
    yield output.noise(_CHATTER)
    yield from (Noise(search.lines) for search in sections(output.lines, _SEARCH, within=_SEARCHED))
    lists = list(sections(output.lines, _LIST, within=re.compile(r"\s+\S")))
    yield Noise([line for each in lists for line in (each.lines if each.match["which"] == "passed" else [each.head])])
    rows = [row for each in lists for row in matching(each.body, _LISTED)]
    yield Noise([line for line, _ in rows])
    statuses = {match["name"]: match["status"] for _, match in rows}
    verbose = _verbose_output(output.lines)
    counts: Counter[str] = Counter()
    for result in results:
        name, status = result.match.group("name", "status")
        outcome = _outcome(status)
        counts[outcome] += 1
        printed = verbose.pop(result.match["id"], [])
        yield Noise([line for line in printed if not line.text])
        if outcome == "failed":
            status = statuses.get(name) or " ".join(status.replace("***", " ").split())
            yield from _failure(result.head, name, status, printed or result.body)
        else:
            yield Noise([result.head, *_lines_of(_googletest_findings(printed))])
    reported = {result.match["name"] for result in results}
    for line, match in rows:
        if match["name"] not in reported and not _NOT_RUN.match(match["status"]):
            yield from _failure(line, match["name"], match["status"], [])
    if summaries:
        yield _totals(summaries, counts, output)


def _totals(summaries: Sequence[tuple[Line, re.Match[str]]], seen: Counter[str], output: Output) -> Finding:
    failed = sum(int(match["failed"] or 0) for _, match in summaries)
    total = sum(int(match["total"]) for _, match in summaries)
    # CTest's total leaves out disabled tests, but counts skipped ones as passed.
    skipped = sum(match["status"] == "Skipped" for _, match in matching(output.lines, _LISTED))
    counts = {"failed": failed, "passed": total - failed - skipped, "skipped": max(skipped, seen["skipped"])}
    lines = [line for line, _ in summaries]
    return count_totals(lines, "ctest", counts, complete=not (failed and output.has_flag("--stop-on-failure")))


def _outcome(status: str) -> str:
    if status == "Passed":
        return "passed"
    return "skipped" if _NOT_RUN.match(status) else "failed"


def _verbose_output(lines: Sequence[Line]) -> dict[str, list[Line]]:
    printed: dict[str, list[Line]] = defaultdict(list)
    started = set()
    for line, prefix in matching(lines, _VERBOSE):
        if _CHATTER.match(line.text):
            started.add(prefix["id"])
        elif prefix["id"] in started:
            printed[prefix["id"]].append(replace(line, text=line.text[prefix.end() :]))
    return printed


def _failure(head: Line, name: str, status: str, printed: Sequence[Line]) -> Iterator[Finding]:
    printed = without_reports(printed)
    inner = _googletest_findings(printed)
    read = {line.number for line in _lines_of(inner)}
    rest = [line for line in printed if line.number not in read]
    reason = [] if status == "Failed" else [status]
    cases = [each for each in inner if isinstance(each, Failure)]
    yield Noise([head, *_lines_of(inner)])
    for case in cases:
        title = name if case.name == name else f"{name} › {case.name}"
        yield replace(case, name=title, message=[*reason, *case.message], label="FAIL")
    if not cases:
        yield Failure([head, *rest], name, [*reason, *texts(rest)])


def _googletest_findings(printed: Sequence[Line]) -> list[Finding]:
    if not any(googletest.SIGNATURE.match(line.text) for line in printed):
        return []
    return list(googletest.parse(Output(printed, exit_code=1)))


def _lines_of(findings: Sequence[Finding]) -> list[Line]:
    return [line for finding in findings for line in finding.lines]
