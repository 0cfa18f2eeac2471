"""Django's own lines around a test run, and its migrations and system checks."""

import re
from collections.abc import Iterator, Sequence

from brainexec.parsing import (
    Diagnostic,
    Finding,
    Line,
    Noise,
    Note,
    Output,
    Rank,
    diagnostic_totals,
    grouped,
    matching,
    plural,
    severity_named,
)

SIGNATURE = re.compile(
    r"(?:Creating|Using existing|Destroying) test database for alias '|Running migrations:$"
    r"|(?:SystemCheckError: )?System check identified "
)

_TEST_DATABASE = re.compile(r"(?:Creating|Using existing|Cloning|Destroying|Preserving) test database for alias '")
_ROUTINE = re.compile(
    rf"{_TEST_DATABASE.pattern}|Found \d+ test\(s\)\.$|Operations to perform:$|Running migrations:$"
    r"|  (?:Synchronize unmigrated apps|Apply all migrations): |Synchronizing apps without migrations:$"
    r"|  Creating tables\.\.\.$|    (?:Creating table \w+|Running deferred SQL\.\.\.)$"
    r"|  Rendering model states\.\.\. DONE"
)
_NO_ISSUES = re.compile(r"System check identified no issues")
_MIGRATED = re.compile(
    r"  (?P<verb>Applying|Unapplying) (?P<app>\w+)\.(?P<name>\w+)\.\.\. (?P<result>OK|FAKED)(?: \([\d.]+s\))?$"
)
_CHECK_FRAME = re.compile(r"(?:SystemCheckError: )?System check identified (?:some|\d+) issues?\b")
_CHECK_LEVEL = re.compile(r"(?P<level>CRITICAL|ERROR|WARNING|INFO)S:$")
_CHECK = re.compile(r"(?P<subject>\S+): \((?P<code>[\w.]+\.[A-Z]\d+)\) (?P<message>.+)")
_HINT = re.compile(r"\s+(?P<hint>HINT: .+)")
_MOST_MIGRATIONS = 4


def parse(output: Output) -> Iterator[Finding]:
    yield output.noise(_ROUTINE)
    migrated = list(matching(output.lines, _MIGRATED))
    if any(matching(output.lines, _TEST_DATABASE)):
        yield output.noise(_NO_ISSUES)
        yield Noise([line for line, _ in migrated])
    else:
        yield from _migrations(migrated)
    if frame := [line for line, _ in matching(output.lines, _CHECK_FRAME)]:
        issues = list(_issues(output.lines))
        yield from issues
        if issues:
            yield diagnostic_totals(frame, "django check", issues)


def _migrations(migrated: Sequence[tuple[Line, re.Match[str]]]) -> Iterator[Note]:
    for alike in grouped(migrated, lambda pair: pair[1].group("verb", "app", "result")):
        first = alike[0][1]
        names = [match["name"] for _, match in alike]
        verb = first["verb"].lower().replace("ying", "ied")
        if first["result"] == "FAKED":
            verb += " (faked)"
        span = f"{names[0]} to {names[-1]} ({plural(len(names), 'migration')})"
        text = f"{verb} {first['app']}.{span if len(names) > _MOST_MIGRATIONS else ', '.join(names)}"
        yield Note([line for line, _ in alike], text, Rank.DETAIL)


def _issues(lines: Sequence[Line]) -> Iterator[Diagnostic]:
    heading: tuple[Line, str] | None = None
    for index, line in enumerate(lines):
        if level := _CHECK_LEVEL.match(line.text):
            heading = (line, level["level"])
        elif heading and (issue := _CHECK.match(line.text)):
            hints = list(matching(lines[index + 1 : index + 2], _HINT))
            yield Diagnostic(
                [line, *(hint for hint, _ in hints), heading[0]],
                issue["message"],
                path=issue["subject"].strip("?"),
                severity=severity_named(heading[1]),
                code=issue["code"],
                notes=[match["hint"] for _, match in hints],
            )
