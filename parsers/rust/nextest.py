"""cargo nextest."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from brainexec.parsing import Finding, Line, Noise, Output, count_totals, grouped, matching, read_counts, sections

from .cargo import CRATE, FINISHED
from .libtest import read_test_failure

_TIME = r"\[ *>? *[\d.]+s\]"
_SUMMARY = re.compile(rf" +Summary {_TIME} (?:(?P<ran>\d+)/)?(?P<total>\d+) tests? run: (?P<counts>.*)")
_STATUS = re.compile(
    rf" *(?:TRY \d+ )?(?P<status>PASS|FAIL|TIMEOUT|ABORT|SIG[A-Z]+|SEGV|ABRT|TMT) {_TIME} "
    r"(?:\([ \d/─]+\) )?(?P<name>.+)"
)
SIGNATURE = re.compile(rf"{_SUMMARY.pattern}| +Starting \d+ tests? across \d+ binar")

_CHATTER = re.compile(
    r"─{12}$|-{12}$| +Nextest run ID | +Starting \d+ tests? across | +Cancell?ing due to test failure"
    r"|error: test run failed$|warning: \d+/\d+ tests? (?:was|were) not run due to test failure"
)
_REPORT_END = re.compile(rf"{_CHATTER.pattern}| *[A-Z][\w/ ]+ {_TIME}")
_FRAMING = re.compile(
    r"(?:stdout|stderr|output) ───|(?:---|────) (?:TRY \d+ )?STD(?:OUT|ERR)|running 1 test$|failures:$|test result: "
    r"|test \S+(?: - should panic)? \.\.\. FAILED$|---- \S+ stdout ----$|\(test (?:aborted with signal|timed out)"
)
_REPORT_INDENT = " " * 4


def parse(output: Output) -> Iterator[Finding]:
    statuses = list(sections(output.lines, _STATUS, until=_REPORT_END))
    summaries = list(matching(output.lines, _SUMMARY))
    if not statuses and not summaries:
        return
    yield from map(output.noise, (_CHATTER, CRATE, FINISHED))
    for mentions in grouped(statuses, lambda each: each.match["name"]):
        heads = [each.head for each in mentions]
        failed = [each for each in mentions if each.match["status"] != "PASS"]
        if not failed:
            yield Noise(heads)
            continue
        # In the closing list, what follows a name is not its report.
        reports = [each.body for each in failed if any(_FRAMING.match(line.text.strip()) for line in each.body[:2])]
        name, status = failed[-1].match.group("name", "status")
        label = "FLAKY" if mentions[-1].match["status"] == "PASS" else status
        body = _unframed(reports[-1], name) if reports else []
        yield read_test_failure([*heads, *(line for report in reports for line in report)], name, body, label)
    for line, summary in summaries:
        counts = read_counts(summary["counts"])
        counts["failed"] = counts.get("failed", 0) + counts.pop("timed", 0) + counts.pop("exec", 0)
        if summary["ran"]:
            counts["not run"] = int(summary["total"]) - int(summary["ran"])
        yield count_totals([line], "nextest", counts, complete=not summary["ran"])


def _unframed(report: Sequence[Line], name: str) -> list[Line]:
    test = name.rpartition(" ")[2]
    indent = _REPORT_INDENT if any(line.text.endswith(" ───") for line in report[:2]) else ""
    kept = [line for line in report if not _FRAMING.match(line.text.strip()) and line.text.strip() != test]
    return [replace(line, text=line.text.removeprefix(indent)) for line in kept]
