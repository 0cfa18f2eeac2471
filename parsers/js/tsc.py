"""The TypeScript compiler: plain and `--pretty`, `--build` and `--watch`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from brainexec.parsing import (
    Diagnostic,
    DiagnosticFormat,
    Finding,
    Line,
    Noise,
    Note,
    Output,
    Totals,
    diagnostic_totals,
    matching,
    plural,
    read_diagnostics,
    sections,
)

_TIME = r"\[?\d\d?:\d\d:\d\d(?:\s[AP]M)?(?:\]| -) "
_MESSAGE = r"(?P<severity>error|warning) (?P<code>TS\d+): (?P<message>.*)"
SIGNATURE = re.compile(rf"(?: *\S.*?(?:\(\d+,\d+\):|:\d+:\d+ -) )?{_MESSAGE}|{_TIME}Found \d+ errors?\. Watching")

_RELATED_PLACE = re.compile(r"\S+:\d+:\d+$")
_FORMAT = DiagnosticFormat(
    start=(
        re.compile(rf"(?P<path>\S.*?)\((?P<line>\d+),(?P<column>\d+)\): {_MESSAGE}"),
        re.compile(rf"(?P<path>\S.*?):(?P<line>\d+):(?P<column>\d+) - {_MESSAGE}"),
        re.compile(_MESSAGE),
    ),
    underlined=re.compile(r" {4,}\d+ | *\d+ (?P<source>.*)"),  # Code at a related place is indented by four.
    more=(re.compile(r" *(?:\.\.\.|\d+)$"), re.compile(r"  +(?P<note>.+)")),
    after_blank=(re.compile(r"  (?P<note>\S+:\d+:\d+(?: - .+)?)$"), re.compile(r" *\.\.\.$")),
)
_FOUND = re.compile(r"Found (?P<count>\d+) errors?(?: in \d+ files| in (?:the same file, starting at: )?\S+:\d+|)\.?$")
_FILES_HEADER = re.compile(r"Errors  Files$")
_FILES_ROW = re.compile(r" +\d+  \S.*:\d+$")
_WATCHING = re.compile(rf"{_TIME}Found (?P<count>\d+) errors?\. Watching")
_STARTED = re.compile(rf"{_TIME}(?:Starting compilation in watch mode|File change detected)")
_PROGRESS = re.compile(rf"{_TIME}(?:Project '.*' is |Building project '|Updating (?:unchanged )?output )")
_PROJECTS = re.compile(rf"{_TIME}Projects in this build:")
_PROJECT = re.compile(r" +\* \S")
# After a syntax error or a bad configuration, tsc does not check types at all.
_STOPS_CHECKING = re.compile(r"TS(?:1\d{3}|5\d{3}|60\d\d|2688|17\d{3}|1800\d)$")


def parse(output: Output) -> Iterator[Finding]:
    output = replace(output, lines=_without_margin(output.lines))
    diagnostics = [_with_related_joined(each) for each in read_diagnostics(output.lines, _FORMAT)]
    yield output.noise(_PROGRESS)
    yield from (Noise(projects.lines) for projects in sections(output.lines, _PROJECTS, within=_PROJECT))
    if any(matching(output.lines, _WATCHING)):
        yield from _latest_compilation(output.lines, diagnostics)
    elif diagnostics:
        yield from diagnostics
        yield _totals(output, diagnostics)


def _without_margin(lines: Sequence[Line]) -> Sequence[Line]:
    """Some runners indent all that their tasks print."""
    margin = " " * min((line.indent for line, _ in matching(lines, SIGNATURE)), default=0)
    return [replace(line, text=line.text.removeprefix(margin)) for line in lines] if margin else lines


def _totals(output: Output, diagnostics: Sequence[Diagnostic]) -> Totals:
    ends = {each.lines[-1].number + gap for each in diagnostics for gap in (2, 3)}
    found = [(line, int(match["count"])) for line, match in matching(output.lines, _FOUND) if line.number in ends]
    tables = [line for table in sections(output.lines, _FILES_HEADER, within=_FILES_ROW) for line in table.lines]
    closing = [line for line, _ in found]
    reported = sum(count for _, count in found)
    if reported > len(diagnostics):  # The start was cut off, so only the table names the other files.
        return Totals(closing, f"tsc: {plural(reported, 'error')}", failed=True)
    complete = not any(_STOPS_CHECKING.match(each.code) for each in diagnostics)
    lines = [*closing, *tables] or diagnostics[0].lines
    totals = diagnostic_totals(lines, "tsc", diagnostics, complete=complete, partial=output.partial and not found)
    if reported == len(diagnostics) and closing[0].text.endswith(" files.") and not closing[1:]:
        return replace(totals, text=f"tsc: {closing[0].text.rstrip('.')}")
    return totals


def _latest_compilation(lines: Sequence[Line], diagnostics: Sequence[Diagnostic]) -> Iterator[Finding]:
    """Each compilation reports all errors anew, so those of earlier ones may be fixed by now."""
    *earlier, (last, found) = matching(lines, _WATCHING)
    since = earlier[-1][0].number if earlier else 0
    stale = [line for each in diagnostics if each.lines[0].number < since for line in each.lines]
    yield Note([*stale, *(line for line, _ in earlier)], f"{plural(len(earlier), 'earlier compilation')} left out")
    yield from (each for each in diagnostics if each.lines[0].number > since)
    starts = [line for line, _ in matching(lines, _STARTED)]
    busy = bool(starts) and starts[-1].number > last.number
    count = int(found["count"])
    text = f"tsc: {plural(count, 'error')}; {'compiling again' if busy else 'watching'}"
    yield Totals([last, *starts], text, failed=None if busy and not count else count > 0)


def _with_related_joined(diagnostic: Diagnostic) -> Diagnostic:
    notes: list[str] = []
    for note in diagnostic.notes:
        notes.append(f"{notes.pop()} {note}" if notes and _RELATED_PLACE.match(notes[-1]) else note)
    return replace(diagnostic, notes=notes)
