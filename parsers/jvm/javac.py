"""The Java compiler, by itself or under Gradle and Ant."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from brainexec.parsing import (
    Diagnostic,
    Finding,
    Line,
    Output,
    Section,
    Totals,
    diagnostic_totals,
    matching,
    sections,
    severity_named,
)

SIGNATURE = re.compile(
    r"\s*(?P<path>\S.*?\.java):(?P<line>\d+): (?P<severity>error|warning): (?:\[(?P<code>[a-z-]+)\] )?(?P<message>.*)"
)
COUNT = re.compile(r"\s*(?P<count>\d+) (?P<noun>error|warning)s?$")
RECOMPILE = re.compile(r"\s*Note: (?:Recompile with -X|Some messages have been simplified)")

_CARET = re.compile(r"\s*\^$")
_DETAIL = re.compile(r"  +(?!Note: )\S")
_TYPE_VARIABLES = re.compile(r"where [\w#,]+ (?:is a|are) (?:fresh )?type-variables?:|missing type arguments for ")
_SYMBOL = re.compile(r"symbol: +(?P<name>.+)")
_LOCATION = re.compile(r"location: +(?P<name>.+)")
_FAMILIAR_PACKAGE = re.compile(r"\bjava\.lang\.(?=[A-Z])")


def parse(output: Output) -> Iterator[Finding]:
    diagnostics = read_javac(output.lines)
    if not diagnostics:
        return
    yield from diagnostics
    yield output.noise(RECOMPILE)
    counts = closing_counts(output.lines, diagnostics)
    errors = sum(int(line.text.split()[0]) for line in counts if "error" in line.text)
    if errors > sum(each.severity == "error" for each in diagnostics):  # Cut off, or some have no place.
        yield Totals(counts, "javac: " + ", ".join(line.text.strip() for line in counts), failed=True)
    else:
        # Each phase of the compiler runs only if the one before it found no error.
        lines = counts or diagnostics[0].lines
        yield diagnostic_totals(lines, "javac", diagnostics, complete=not errors, partial=not counts)


def read_javac(lines: Sequence[Line]) -> list[Diagnostic]:
    return [_diagnostic(report) for report in sections(lines, SIGNATURE)]


def closing_counts(lines: Sequence[Line], diagnostics: Sequence[Diagnostic]) -> list[Line]:
    """`2 errors`, which other tools print too, counts only shortly after a diagnostic."""
    near = {each.lines[-1].number + gap for each in diagnostics for gap in range(1, 10)}
    return [line for line, _ in matching(lines, COUNT) if line.number in near]


def with_details(diagnostic: Diagnostic, details: Sequence[str]) -> Diagnostic:
    """A missing symbol joins the message, and the legend of type variables is left out."""
    message = diagnostic.message
    notes: list[str] = []
    for text in takewhile(lambda text: not _TYPE_VARIABLES.match(text), map(str.strip, details)):
        if symbol := _SYMBOL.match(text):
            message += f": {symbol['name']}"
        elif location := _LOCATION.match(text):
            message += f" in {location['name']}"
        elif notes and text.startswith("("):
            notes[-1] += f" {text}"
        else:
            notes.append(text)
    message, *notes = (_FAMILIAR_PACKAGE.sub("", text) for text in (message, *notes))
    return replace(diagnostic, message=message, notes=notes)


def _diagnostic(report: Section) -> Diagnostic:
    excerpt = report.body[:2] if report.body[1:] and _CARET.match(report.body[1].text) else []
    margin = report.head.indent
    details = list(takewhile(lambda line: _DETAIL.match(line.text[margin:]), report.body[len(excerpt) :]))
    fields = report.match
    diagnostic = Diagnostic(
        [report.head, *excerpt, *details],
        fields["message"],
        fields["path"],
        int(fields["line"]),
        column=len(excerpt[1].text) - margin if excerpt else None,
        severity=severity_named(fields["severity"]),
        code=fields["code"] or "",
        source=excerpt[0].text.strip() if excerpt else "",
    )
    return with_details(diagnostic, [line.text for line in details])
