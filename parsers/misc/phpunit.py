"""PHPUnit 9 and later, plain and with `--testdox`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from brainexec.parsing import (
    Failure,
    Finding,
    Frame,
    Line,
    Noise,
    Output,
    Totals,
    count_totals,
    matching,
    quiet,
    sections,
    texts,
)

_BANNER = re.compile(r"PHPUnit \d\S* (?:#\S+ )?by Sebastian Bergmann")
_OK = re.compile(r"OK \((?P<tests>\d+) tests?, \d+ assertions?\)$")
_COUNTS = re.compile(r"Tests: (?P<tests>\d+), Assertions: \d+(?P<counts>(?:, [A-Za-z ]+: \d+)*)\.$")
SIGNATURE = re.compile(rf"{_BANNER.pattern}|OK \(\d+ tests?, \d+ assertions?\)$|Tests: \d+, Assertions: \d+")

_COUNT = re.compile(r", (?P<outcome>[A-Za-z ]+): (?P<count>\d+)")
_VERDICT = r"(?:FAILURES|ERRORS|WARNINGS)!$|OK, but .+!$"
_ROUTINE = re.compile(
    rf"{_BANNER.pattern}|{_VERDICT}|Runtime: +PHP |Configuration: |Time: [\d:.]+(?: \w+)?, Memory: |--$"
    r"|[.FEWRSIDN]+(?: +\d+ / \d+ \( *\d+%\))?$|Summary of non-successful tests:$|(?: [◐◓◑◒] running tests)+$"
)
_ALL_RAN = re.compile(r"[.FEWRSIDN]+ +\d+ / \d+ \(100%\)$")
_LIST = re.compile(r"There (?:was|were) \d+ (?P<kind>[\w ]+?)s?:$")
_LIST_END = re.compile(rf"--$|{_VERDICT}|{_COUNTS.pattern}|\d+ tests? triggered ")
_ENTRY = re.compile(r"\d+\) (?P<name>[\w\\]+(?:::\w+.*?)?)(?P<data> \(.*\))?$")
_PLACE = re.compile(r"(?P<path>(?:[A-Za-z]:|phar:)?[^\s:][^:]*\.(?:php|phpt|inc)|\S+/phpunit):(?P<line>\d+)$")
_DESCRIBED = re.compile(r" (?P<mark>[✔✘↩☢∅⚠]) (?P<name>.+?)(?: +\[?[\d.]+ ms\]?)?$")
_BOXED = re.compile(r" +[│┐├┴╵┊](?: |$)")
_LABELS = {"failure": "FAIL", "error": "ERROR"}
_OUTCOMES = {"failures": "failed", "errors": "error"}
_NOT_PASSED = ("failed", "error", "skipped", "incomplete")


def parse(output: Output) -> Iterator[Finding]:
    for lines in _runs(output):
        for each in sections(lines, _LIST, until=_LIST_END):
            entries = list(sections(each.body, _ENTRY))
            if entries and (label := _LABELS.get(each.match["kind"])):
                yield Noise([each.head])
                for entry in entries:
                    failure = _failure(entry.lines, entry.match["name"], entry.body, label)
                    data = [f"data:{entry.match['data']}"] if entry.match["data"] else []
                    yield replace(failure, message=[*failure.message, *data])
        yield from _testdox(lines)
        if closing := _OK.match(lines[-1].text) or _COUNTS.match(lines[-1].text):
            yield _totals(lines, closing)
            yield Noise([line for line, _ in matching(lines, _ROUTINE)])


def _runs(output: Output) -> Iterator[Sequence[Line]]:
    start: int | None = 0
    for index, line in enumerate(output.lines):
        if _BANNER.match(line.text):
            start = index
        elif _OK.match(line.text) or _COUNTS.match(line.text):
            yield output.lines[index if start is None else start : index + 1]
            start = None
    if start is not None and output.lines:
        yield output.lines[start:]


def _totals(lines: Sequence[Line], closing: re.Match[str]) -> Totals:
    found = {
        each["outcome"].lower(): int(each["count"]) for each in _COUNT.finditer(closing.groupdict().get("counts", ""))
    }
    counts = {_OUTCOMES.get(outcome, outcome): count for outcome, count in found.items()}
    counts["passed"] = max(int(closing["tests"]) - sum(counts.get(outcome, 0) for outcome in _NOT_PASSED), 0)
    # A run that stops at a failure does not say so; its progress just ends short.
    complete = any(matching(lines, _ALL_RAN)) or not (counts.get("failed") or counts.get("error"))
    return count_totals(lines[-1:], "phpunit", counts, complete=complete)


def _failure(lines: Sequence[Line], name: str, body: Sequence[Line], label: str) -> Failure:
    frames = [Frame(place["path"], int(place["line"])) for _, place in matching(body, _PLACE)]
    message = texts(line for line in body if not _PLACE.match(line.text) and line.text != "@@ @@")
    return Failure(lines, name, message, frames, label=label)


def _ends_paragraph(line: Line | None) -> bool:
    return line is not None and (not line.text or bool(_ROUTINE.match(line.text)))


def _testdox(lines: Sequence[Line]) -> Iterator[Finding]:
    """A class's title stands right above its first test. Tests that neither passed nor failed stay as they are."""
    by_number = {line.number: line for line in lines}
    title = ""
    for test in sections(lines, _DESCRIBED, within=_BOXED):
        above = by_number.get(test.head.number - 1)
        if above and above.text and not above.indent and _ends_paragraph(by_number.get(above.number - 1)):
            title = above.text
            yield Noise(quiet([above]))
        if test.match["mark"] == "✔":
            yield Noise([test.head])
        elif test.match["mark"] == "✘":
            body = [replace(line, text=_BOXED.sub("", line.text, count=1)) for line in test.body]
            yield _failure(test.lines, " › ".join(filter(None, (title, test.match["name"]))), body, "FAIL")
