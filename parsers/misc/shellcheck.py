"""ShellCheck's tty and gcc formats."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from brainexec.parsing import (
    PLACE,
    Diagnostic,
    DiagnosticFormat,
    Finding,
    Line,
    Noise,
    Output,
    diagnostic_totals,
    read_diagnostics,
    sections,
    severity_named,
)

_GCC = re.compile(rf"{PLACE}: (?P<severity>error|warning|note): (?P<message>.+) \[(?P<code>SC\d{{4}})\]$")
_MARK = re.compile(r"\s*\^-*\^? (?P<code>SC\d{4})(?: \((?P<severity>\w+)\))?: (?P<message>.+)")
SIGNATURE = re.compile(r"\s*\^-*\^? SC\d{4}|\S.* \[SC\d{4}\]$")

_PLACE = re.compile(r"In (?P<path>.+) line (?P<line>\d+):$")
_LINKS = re.compile(r"For more information:$")
_LINK = re.compile(r"  https://www\.shellcheck\.net/wiki/")
_MOST_WITH_FIX = 6


def parse(output: Output) -> Iterator[Finding]:
    reports = [_read_report(each.head, each.match, each.body) for each in sections(output.lines, _PLACE)]
    diagnostics = [each for report in reports for each in report]
    diagnostics += read_diagnostics(output.lines, DiagnosticFormat(start=(_GCC,)))
    if not diagnostics:
        return
    # Among many findings a rewritten line would only keep alike ones from being one entry.
    yield from (each if len(diagnostics) <= _MOST_WITH_FIX else replace(each, notes=()) for each in diagnostics)
    yield from (Noise(links.lines) for links in sections(output.lines, _LINKS, within=_LINK) if links.body)
    parsed = all(each.code not in ("SC1072", "SC1073") for each in diagnostics)
    yield diagnostic_totals(diagnostics[0].lines, "shellcheck", diagnostics, complete=parsed, partial=output.partial)


def _read_report(head: Line, place: re.Match[str], body: Sequence[Line]) -> list[Diagnostic]:
    """One line of a script, the marks beneath it, and perhaps the line as it should be."""
    marks = [(line, match) for line in body if (match := _MARK.match(line.text))]
    code = body[:1] if marks and body[1:] and marks[0][0] is body[1] else []
    diagnostics = [
        Diagnostic(
            [head, *code, line],
            mark["message"],
            path=place["path"],
            line=int(place["line"]),
            severity=severity_named(mark["severity"] or "warning"),
            code=mark["code"],
            source=code[0].text.strip() if code else "",
        )
        for line, mark in marks
    ]
    after = body[len(marks) + 2 : len(marks) + 5]
    if code and len(after) == 3 and after[0].text == "Did you mean:" and not after[2].text:
        last = diagnostics.pop()
        diagnostics.append(replace(last, lines=[*last.lines, *after], notes=[f"fix: {after[1].text.strip()}"]))
    return diagnostics
