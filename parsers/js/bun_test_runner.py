"""`bun test`, which prints an error before the name of the test that threw it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from brainexec.parsing import Failure, Finding, Line, Noise, Output, count_totals, matching

from .assertions import read_error
from .runners import runs, summed

SIGNATURE = re.compile(r"bun test v\d|Ran \d+ tests? across \d+ files?\.")

_START = re.compile(r"bun test v\d")
_END = re.compile(r"Ran \d+ tests? across|Bailed out after")
_FILE = re.compile(r"(?:::group::)?(?P<path>\S+\.[cm]?[jt]sx?):$")
_RESULT = re.compile(r"(?:(?P<failed>\(fail\)|✗)|\((?:pass|skip|todo)\)|[✓»✎]) (?P<name>.*?)(?: \[[\d.]+m?s\])?$")
_ERROR_START = re.compile(r" *\d+ \| |(?:error|\w*Error): ")
_CARET = re.compile(r" *\^$")
_TIMEOUT = re.compile(r"  \^ (?P<message>.+)")
_UNHANDLED = "# Unhandled error between tests"
_RULE = re.compile(r"-{20,}$")
_COUNT = re.compile(r" +(?P<count>\d+) (?P<outcome>pass|fail|skip|todo|errors?)$")
_FRAMING = re.compile(
    r"bun test v\d|Ran \d+ tests? across| +\d+ (?:snapshots, \d+ )?expect\(\) calls$"
    r"|\d+ tests? (?:failed|skipped|todo):$"
)


def parse(output: Output) -> Iterator[Finding]:
    totals = []
    for run in list(runs(output.lines, _START, _END)) or [list(output.lines)]:
        yield from _results(run)
        yield Noise([line for line, _ in matching(run, _FRAMING)])
        rows = list(matching(run, _COUNT))
        counts = {found["outcome"]: int(found["count"]) for _, found in rows}
        if "pass" in counts and "fail" in counts:
            complete = not counts.keys() & {"error", "errors"}
            totals.append(count_totals([line for line, _ in rows], "bun test", counts, complete=complete))
    yield from summed(totals, "bun test")


def _results(lines: Sequence[Line]) -> Iterator[Finding]:
    file = ""
    pending: list[Line] = []
    failures: list[Failure] = []
    names: set[str] = set()
    for line in lines:
        if header := _FILE.match(line.text):
            file, pending = header["path"], []
            yield Noise([line])
        elif result := _RESULT.match(line.text):
            report = _from_error_on(pending)
            # The closing list names the failed tests again.
            if result["failed"] and (report or result["name"] not in names):
                names.add(result["name"])
                failures.append(_failure([*report, line], f"{file} > {result['name']}".removeprefix(" > "), report))
            else:
                yield Noise([line])
            pending = []
        elif failures and (timeout := _TIMEOUT.match(line.text)):
            last = failures[-1]
            failures[-1] = replace(last, lines=[*last.lines, line], message=[*last.message, timeout["message"]])
        elif line.text == _UNHANDLED:
            pending = [line]
        elif _RULE.match(line.text) and len(pending) > 2 and pending[0].text == _UNHANDLED:
            body = [each for each in pending[1:] if not _RULE.match(each.text)]
            failures.append(replace(_failure([*pending, line], file or "between tests", body), label="ERROR"))
            pending = []
        else:
            pending.append(line)
    yield from failures


def _from_error_on(lines: Sequence[Line]) -> Sequence[Line]:
    """What comes before the error is what the tests printed, and stays in place."""
    return lines[next((index for index, line in enumerate(lines) if _ERROR_START.match(line.text)), len(lines)) :]


def _failure(lines: Sequence[Line], name: str, body: Sequence[Line]) -> Failure:
    # The caret has no gutter, unlike those of other tools.
    marked = [replace(line, text="| ^") if _CARET.match(line.text) else line for line in body]
    return read_error(lines, name, marked)
