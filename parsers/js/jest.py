"""Jest's default and verbose reporters."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from brainexec.parsing import (
    Failure,
    Finding,
    Frame,
    Line,
    Noise,
    Note,
    Output,
    Rank,
    Section,
    Totals,
    count_totals,
    is_library,
    plural,
    read_counts,
    read_failure,
    sections,
)

from .assertions import read_error
from .console import Printed, console_notes
from .runners import cut_excerpt, suites_out_of_sight, summed, with_titles

_FILE = r" ?(?P<verdict>PASS|FAIL) (?!.* > ) *(?:\S+ +)??(?P<file>\S+\.[cm]?[jt]sx?)(?: \([^()]*\))?$"
SIGNATURE = re.compile(rf"Test Suites: .*\d+ total$|Tests: {{7}}.*\d+ total$|{_FILE}")

_CONSOLE = r"console\.(?P<method>[a-z]\w+)(?: (?P<place>\S+:\d+))?$"
_HEAD = re.compile(rf"{_FILE}|  ● (?P<title>.+)|  {_CONSOLE}")
_BUFFERED = re.compile(rf"    {_CONSOLE}")
_BODY = re.compile(r"  |$")
_TEST = re.compile(r" +(?:[✓√○✎] |[✕×] (?P<failed>.*?)(?: \([\d.]+ ?m?s\))?$)")
_PASSED = re.compile(r"  +[✓√○✎] ")
_SUITE_FAILED = "Test suite failed to run"
_PARSE_ADVICE = re.compile(
    r" +(?:Jest encountered an unexpected token|Jest failed to parse a file|Out of the box Jest|By default \"node_mod"
    r"|Here's what you can do:|• (?:If you|To have some)|You'll find more details|For information about custom"
    r"|https://jestjs\.io/docs/\S+$|Details:$)"
)
_SYNTAX_ERROR = re.compile(r"SyntaxError: (?P<path>\S+): (?P<reason>.*) \((?P<line>\d+):\d+\)$")
_CLOSING = re.compile(
    r"(?P<name>Test Suites|Tests|Snapshots): +(?P<counts>.*\d+ total)$|Time: {8}\d|Ran all test suites"
    r"|Summary of all failing tests$|Snapshot Summary$| › \d+ snapshots? failed\.$"
    r"|Force exiting Jest: Have you considered"
)
_NO_TESTS = re.compile(r"No tests found, exiting with code|Run with `--passWithNoTests`")
_REQUIRE_STACK = re.compile(r" {4}Require stack:$")
_REQUIRER = re.compile(r" {6}\S+\.[cm]?[jt]sx?$")
_THRESHOLD = re.compile(r"Jest: .*threshold")


def parse(output: Output) -> Iterator[Finding]:
    failures: list[Failure] = []
    printed: list[Printed] = []
    unbuffered: list[Printed] = []
    headers: list[Section] = []
    explained: set[str] = set()
    file, file_failed = "", False
    for section in sections(output.lines, _HEAD, within=_BODY):
        title = section.match["title"]
        if section.match["file"]:
            file, file_failed = section.match["file"], section.match["verdict"] == "FAIL"
            headers.append(section)
            # With one file or --verbose, messages come as they are printed, before their file's verdict.
            printed += [replace(each, near_failure=file_failed) for each in unbuffered]
            unbuffered = []
        elif not title:
            unbuffered.append(_printed(section, near_failure=True))
        elif title == "Console":
            yield Noise([section.head])
            printed += [_printed(each, file_failed) for each in sections(section.body, _BUFFERED)]
        elif title.startswith(" "):
            yield _remark(section)
        else:
            failures.append(_failure(section, file if file_failed else ""))
            explained.update((file, title.rpartition(" › ")[2]))
    yield from failures
    yield from console_notes([*printed, *unbuffered], bool(failures))
    yield from (_file_noise(header, explained) for header in headers)
    if output.partial or not output.sniffed:
        yield output.noise(_PASSED)
        yield cut_excerpt(output)
        yield Totals(output.noise(_NO_TESTS).lines, "jest: no tests found")
    yield from summed(list(_totals(output.lines, failures)), "jest")
    yield output.noise(_CLOSING)


def _failure(section: Section, file: str) -> Failure:
    title = section.match["title"]
    if title != _SUITE_FAILED:
        return read_error(section.lines, f"{file} › {title}" if file else title, section.body)
    body = [line for line in section.body if not _PARSE_ADVICE.match(line.text)]
    required = {line.number for each in sections(body, _REQUIRE_STACK, within=_REQUIRER) for line in each.lines}
    body = [line for line in body if line.number not in required]
    failure = read_error(section.lines, file or title, body, label="ERROR")
    if syntax := _SYNTAX_ERROR.match(failure.message[0] if failure.message else ""):
        message = [f"SyntaxError: {syntax['reason']}", *failure.message[1:]]
        return replace(failure, message=message, frames=[Frame(syntax["path"], int(syntax["line"]))])
    return failure


def _printed(section: Section, near_failure: bool) -> Printed:
    report = read_failure(section.lines, "", section.body)
    said = {text.strip() for text in report.message}
    message = [line for line in section.body if line.text.strip() in said]
    framing = [line for line in section.lines if line.text.strip() not in said]
    method = section.match["method"]
    source = f"console.{method} {section.match['place'] or _place(report)}".rstrip()
    return Printed(framing, message, source, method in ("warn", "error"), near_failure)


def _remark(section: Section) -> Note:
    """An open handle, a late log or a call of `process.exit`, whose bullet has two spaces after it."""
    report = read_failure(section.lines, "", section.body)
    rows = [f"{section.match['title'].strip()}  {_place(report)}", *report.message]
    return Note(section.lines, "\n  ".join([*rows, f"> {report.source}"] if report.source else rows), Rank.CONTEXT)


def _place(report: Failure) -> str:
    return next((f"{frame.path}:{frame.line}" for frame in report.frames if not is_library(frame)), "")


def _file_noise(header: Section, explained: set[str]) -> Noise:
    """A failed file or test stays in place if its report was cut off."""
    tree = [(line, _TEST.match(line.text)) for line in with_titles(header.body, _TEST.match)]
    lines = [line for line, test in tree if not test or not test["failed"] or test["failed"] in explained]
    is_told = header.match["verdict"] == "PASS" or header.match["file"] in explained
    return Noise([header.head, *lines] if is_told else lines)


def _totals(lines: Sequence[Line], failures: Sequence[Failure]) -> Iterator[Totals]:
    unloaded = {failure.lines[0].number: failure.name for failure in failures if failure.label == "ERROR"}
    broken: set[str] = set()
    shown: set[str] = set()
    suites, uncovered = "", False
    for line in lines:
        if (header := _HEAD.match(line.text)) and header["verdict"] == "FAIL":
            shown.add(header["file"])
        if line.number in unloaded:
            broken.add(unloaded[line.number])
        uncovered = uncovered or bool(_THRESHOLD.match(line.text))
        match = _CLOSING.match(line.text)
        if match and match["name"] == "Test Suites":
            suites = match["counts"]
        elif match and match["name"] == "Tests":
            counts = read_counts(match["counts"])
            unrun = len(broken) or (0 if "failed" in counts else read_counts(suites).get("failed", 0))
            stopped = " of " in suites and "skipped" not in suites
            problems = [f"{plural(unrun, 'suite')} failed to run"] if unrun else []
            problems += suites_out_of_sight(read_counts(suites).get("failed", 0), max(len(shown), unrun))
            problems += ["coverage threshold not met"] if uncovered else []
            complete = bool(suites) and not unrun and not stopped
            totals = count_totals([line], "jest", counts, problem=", ".join(problems), complete=complete)
            yield replace(totals, text=f"{totals.text}; stopped early") if stopped else totals
            broken, shown, suites, uncovered = set(), set(), "", False
