"""The engine for compilers and linters, which turns a few patterns into diagnostics."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from brainexec.parsing.findings import Diagnostic, Severity, Totals
from brainexec.parsing.lines import Line, plural

PLACE = r"(?P<path>(?:[A-Za-z]:)?[^\s:][^:]*):(?P<line>\d+)(?::(?P<column>\d+))?"
"""`path:line` or `path:line:column`."""

_WARNINGS = frozenset(("w", "warn", "warning"))
_NOTES = frozenset(("c", "convention", "help", "hint", "i", "info", "information", "n", "note", "r", "style"))


class Match(Protocol):
    def groupdict(self) -> Mapping[str, Any]: ...


class Pattern(Protocol):
    """A compiled pattern: one of `re`, or a user's, which runs under a time limit."""

    def match(self, string: str, /) -> Match | None: ...


@dataclass(frozen=True, slots=True)
class DiagnosticFormat:
    """Patterns match at the start of a line, and name their groups as `Diagnostic` names its fields."""

    start: Sequence[Pattern]
    """The first line of a diagnostic."""
    more: Sequence[Pattern] = ()
    """Lines that go on with it. A group fills a field that is still empty, `note` adds a note, the rest is dropped."""
    heading: Pattern | None = None
    """A line whose `path` holds for the diagnostics beneath it."""
    severity: Severity = "error"
    """For diagnostics that name none."""


def read_diagnostics(lines: Iterable[Line], layout: DiagnosticFormat) -> list[Diagnostic]:
    """A line that no pattern knows ends a diagnostic, and stays unclaimed."""
    gathered: list[list[tuple[Line, dict[str, str]]]] = []
    heading: tuple[Line, dict[str, str]] | None = None
    going_on = False
    for line in lines:
        if not line.text:
            continue
        if (fields := _first_match(layout.start, line)) is not None:
            gathered.append([heading, (line, fields)] if heading and "path" not in fields else [(line, fields)])
            going_on = True
        elif going_on and (fields := _first_match(layout.more, line)) is not None:
            gathered[-1].append((line, fields))
        else:
            going_on = False
            if layout.heading and (fields := _first_match([layout.heading], line)):
                heading = (line, fields)
    return [_build(parts, layout.severity) for parts in gathered]


def diagnostic_totals(
    lines: Sequence[Line], tool: str, diagnostics: Iterable[Diagnostic], *, remark: str = "", complete: bool = True
) -> Totals:
    """`eslint: 8 errors, 2 warnings`, as counted here. Warnings alone are no verdict either way.

    With no diagnostics and no remark the text is empty: silence is not reported as success.
    """
    distinct = {(each.severity, each.path, each.line, each.column, each.code, each.message) for each in diagnostics}
    counts = Counter(severity for severity, *_ in distinct)
    parts = [plural(counts[severity], severity) for severity in ("error", "warning", "note") if counts[severity]]
    text = ", ".join([*parts, remark] if remark else parts)
    return Totals(lines, f"{tool}: {text}" if text else "", True if counts["error"] else None, complete)


def severity_named(word: str) -> Severity:
    word = word.lower()
    return "warning" if word in _WARNINGS else "note" if word in _NOTES else "error"


def _first_match(patterns: Iterable[Pattern], line: Line) -> dict[str, str] | None:
    for pattern in patterns:
        if match := pattern.match(line.text):
            return {name: value.strip() for name, value in match.groupdict().items() if value}
    return None


def _build(parts: Sequence[tuple[Line, dict[str, str]]], default: Severity) -> Diagnostic:
    first = {name: value for _, fields in reversed(parts) for name, value in fields.items()}
    return Diagnostic(
        lines=[line for line, _ in parts],
        message=first.get("message", ""),
        path=first.get("path", ""),
        line=_number(first.get("line")),
        column=_number(first.get("column")),
        severity=severity_named(first["severity"]) if "severity" in first else default,
        code=first.get("code", ""),
        source=first.get("source", ""),
        notes=[fields["note"] for _, fields in parts if "note" in fields],
    )


def _number(digits: str | None) -> int | None:
    return int(digits) if digits and re.fullmatch(r"[0-9]{1,9}", digits) else None
