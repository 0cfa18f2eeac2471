"""pytest's header, and the dots or lines that it prints while tests run."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from brainexec.parsing import Line, Note, grouped, matching

NODE = r"[^\s:]+\.\w+::[^\s\[]+(?:\[.*\])?"
PERCENT = r"\[ *\d+(?:%|/\d+)\]"

_HEADER = re.compile(
    r"platform \w+ -- Python |(?:rootdir|configfile|inifile|testpaths|cachedir|plugins|asyncio|django|metadata): "
    r"|hypothesis profile |benchmark: \d|timeout(?: method| func_only)?: \S+$"
    r"|(?:collecting \.\.\. ?)?collected \d+ item"
    r"|collecting \.\.\.$|created: \d+/\d+ workers?$|\d+ workers? \[\d+ items?\]$|scheduling tests via "
    r"|gw\d+ (?:I|\[\d+\])(?: /|$)|\[gw\d+\] (?:\w+ )?Python \d|-+ live log \w+ -+$"
)
_NODES_STARTING = re.compile(r"bringing up nodes\.\.\.$")
_WORD = r"(?P<word>(?:SUB)?(?:PASS|FAIL|SKIP|XFAIL|XPASS)(?:ED|PED)?|ERROR|RERUN)"
_RESULTS = (
    re.compile(rf"(?P<node>{NODE})(?: <- \S+)? {_WORD}(?: ?[(\[].*[)\]])?(?: +{PERCENT})?$"),
    re.compile(rf"\[gw\d+\](?: {PERCENT})? {_WORD}\S* (?P<node>{NODE})$"),
)
_RESULT_ALONE = re.compile(rf"(?P<word>PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS)(?: \(.*\))?(?: +{PERCENT})?$")
_MARK = r"[.sxXFERuy,-]"
_MARKS = re.compile(rf"(?:(?!{_MARK}+ )(?P<path>\S+\.\w+) )?(?P<marks>{_MARK}*) *(?P<percent>{PERCENT})?$")
_STARTED = re.compile(rf"(?P<node>{NODE})$")
_MARKED = {".": "passed", "F": "failed", "E": "error", "s": "skipped", "x": "xfailed", "X": "xpassed"}
_WORDED = {"PASSED": ".", "FAILED": "F", "ERROR": "E", "SKIPPED": "s", "XFAIL": "x", "XPASS": "X"}
_NAMES_IN_A_ROW = 8


@dataclass(slots=True)
class Progress:
    header: list[Line] = field(default_factory=list)
    results: list[Line] = field(default_factory=list)
    failing: list[Line] = field(default_factory=list)
    """Those of the results that show a failure."""
    counts: Counter[str] = field(default_factory=Counter)

    def add(self, line: Line, marks: str) -> None:
        self.results.append(line)
        self.counts.update(_MARKED[mark] for mark in marks if mark in _MARKED)
        if "F" in marks or "E" in marks:
            self.failing.append(line)


def read_progress(lines: Sequence[Line], *, started: bool, certain: bool) -> Progress:
    """`certain` says that the lines are pytest's, so that even bare dots are its progress.

    A test's name with no result stays unclaimed: that test hung, crashed, or printed what follows.
    """
    progress = Progress()
    running: dict[str, list[Line]] = {}
    for index, line in enumerate(lines):
        # `tail` may cut the banner and leave the rest of the header.
        in_header = started or (certain and index == len(progress.header))
        if (in_header and _HEADER.match(line.text)) or _NODES_STARTING.match(line.text):
            progress.header.append(line)
        elif result := _RESULTS[0].match(line.text) or _RESULTS[1].match(line.text):
            progress.add(line, _WORDED.get(result["word"], ""))
            progress.header += running.pop(result["node"], [])
        elif name := _STARTED.match(line.text):
            running.setdefault(name["node"], []).append(line)
        elif certain and (result := _RESULT_ALONE.match(line.text)):
            progress.add(line, _WORDED.get(result["word"], ""))
        elif (dots := _MARKS.match(line.whole.rstrip())) and _is_progress(dots, certain):
            progress.add(line, dots["marks"])
    return progress


def _is_progress(dots: re.Match[str], certain: bool) -> bool:
    if dots["percent"]:
        return certain or bool(dots["marks"])
    return certain and bool(dots["marks"] if dots["path"] else "." in dots["marks"] or set(dots["marks"]) & {"F", "E"})


def list_collected(lines: Sequence[Line]) -> Iterator[Note]:
    """The ids that `--collect-only -q` prints, with each file named once."""
    ids = [line for line, _ in matching(lines, _STARTED)]
    for in_file in grouped(ids, lambda line: line.text.partition("::")[0]):
        names = [line.text.partition("::")[2] for line in in_file]
        rows = [" ".join(names[start : start + _NAMES_IN_A_ROW]) for start in range(0, len(names), _NAMES_IN_A_ROW)]
        yield Note(in_file, "\n  ".join([in_file[0].text.partition("::")[0] + "::", *rows]))
