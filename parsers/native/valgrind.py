"""Valgrind. The program's own lines, which have no `==pid==` before them, are left alone."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from brainexec.parsing import Finding, Frame, Line, Noise, Note, Output, Rank, Totals, grouped, matching, plural

from .reports import Statement, leak_failure, report_failure

SIGNATURE = re.compile(r"==\d+== (?:Using Valgrind|ERROR SUMMARY: |   at 0x[0-9A-F]+: )")

_PREFIX = re.compile(r"==(?P<pid>\d+)==(?: |$)")
_FRAME = re.compile(
    r" +(?:at|by) 0x[0-9A-F]+: (?P<function>.+?)(?: \((?:in (?P<module>.+)|(?P<path>[^\s():]+):(?P<line>\d+))\))?$"
)
_CHATTER = re.compile(
    r"\w+, an? [\w -]+ (?:detector|profiler)$|Copyright \(C\)|Using Valgrind|Command: |Parent PID: |(?:HEAP|LEAK) SUMM"
    r"|For (?:lists|counts) of detected|To see them, rerun|Reachable blocks \(those| +total heap usage: "
    r"| +[a-z ]+: 0 bytes in 0 blocks| (?:If you believe this|overflow in your program|possible\), you can try"
    r"|main thread stack using|The main thread stack size)"
)
_MEMORY = re.compile(r" +(?P<kind>in use at exit|\w+ lost|still reachable): (?P<size>[1-9][\d,]* bytes) in ")
_ALL_FREED = re.compile("All heap blocks were freed")
_SUMMARY = re.compile(r"ERROR SUMMARY: (?P<errors>[\d,]+) errors")
_LEAK = re.compile(r"(?P<size>.+ blocks) are (?P<kind>\w+ lost|still reachable) in loss record")
_ADDRESS = re.compile(r"^Address 0x[0-9a-f]{6,} is ")


def parse(output: Output) -> Iterator[Finding]:
    for process in grouped(matching(output.lines, _PREFIX), lambda pair: pair[1]["pid"]):
        lines = [replace(line, text=line.text[prefix.end() :]) for line, prefix in process]
        yield Noise([line for line in lines if not line.text or _CHATTER.match(line.text)])
        rest = [line for line in lines if not _CHATTER.match(line.text)]
        for _, group in groupby(rest, lambda line: bool(line.text)):
            paragraph = list(group)
            if any(_FRAME.match(line.text) for line in paragraph[1:]):
                yield _failure(paragraph)
        yield from _summary(rest)


def _failure(lines: Sequence[Line]) -> Finding:
    leak = _LEAK.match(lines[0].text)
    statements = [Statement(leak["size"] if leak else "")]
    for line in lines[1:]:
        if frame := _FRAME.match(line.text):
            number = int(frame["line"]) if frame["line"] else None
            path = frame["path"] or frame["module"] or ""
            statements[-1].frames.append(Frame(path, number, frame["function"].partition("(")[0]))
        else:
            statements.append(Statement(_ADDRESS.sub("", line.text.strip())))
    if leak:
        return leak_failure(lines, "valgrind", leak["kind"], statements)
    return report_failure(lines, "valgrind", lines[0].text, statements)


def _summary(lines: Sequence[Line]) -> Iterator[Finding]:
    memory = list(matching(lines, _MEMORY))
    sizes = {match["kind"]: match["size"] for _, match in memory}
    if len(sizes) > 1:
        sizes.pop("in use at exit", None)
    text = ", ".join(f"{size} {kind}" for kind, size in sizes.items())
    yield Note([line for line, _ in memory], text, Rank.CONTEXT)
    yield from (Note([line], "no leaks", Rank.CONTEXT) for line, _ in matching(lines, _ALL_FREED))
    # Leaks count as errors only with --leak-check=full.
    leaked = any(kind.endswith("lost") for kind in sizes)
    for line, match in matching(lines, _SUMMARY):
        errors = int(match["errors"].replace(",", ""))
        verdict = f"valgrind: {plural(errors, 'error')}" + (", but memory leaked" if leaked and not errors else "")
        yield Totals([line], verdict, True if errors else None, complete=True)
