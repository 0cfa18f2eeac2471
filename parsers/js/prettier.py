"""Prettier's `--check` and `--write`, and its syntax errors."""

import re
from collections.abc import Iterator

from brainexec.parsing import (
    DiagnosticFormat,
    Finding,
    Line,
    Output,
    Paths,
    Rank,
    Totals,
    matching,
    plural,
    read_diagnostics,
    read_totals,
)

SIGNATURE = re.compile(
    r"Checking formatting\.\.\.$|\[warn\] Code style issues |\S+ \d+ms \(unchanged\)$|\[error\] \S+: \w*SyntaxError: "
)

_SYNTAX_ERRORS = DiagnosticFormat(
    start=(re.compile(r"\[error\] (?P<path>[^:]+): (?P<message>\w*Error: .*) \((?P<line>\d+):(?P<column>\d+)\)$"),),
    more=(re.compile(r"\[error\] > +\d+ \|(?P<source>.*)"), re.compile(r"\[error\] +(?:\d+ )?\|")),
)
_CHECKING = re.compile(r"Checking formatting\.\.\.$")
_UNFORMATTED = re.compile(r"\[warn\] (?P<path>[^\s:]+|[^:]*/[^:]*\.\w+)$")
_CLOSING = re.compile(
    r"\[warn\] Code style issues (?:found|(?P<fixed>fixed)) in (?:(?P<files>\d+ files?)|the above file)"
    r"|(?P<unreadable>Error occurred) when checking code style in "
)
_ALL_WELL = re.compile(r"(?P<passed>All matched files use Prettier code style)!$")
_WRITTEN = re.compile(r" *(?P<path>[^\s:]+\.\w+) \d+ms(?P<unchanged> \(unchanged\))?(?: \(cached\))?$")


def parse(output: Output) -> Iterator[Finding]:
    errors = read_diagnostics(output.lines, _SYNTAX_ERRORS)
    yield from errors
    if errors:
        yield Totals(errors[0].lines, f"prettier: could not parse {plural(len(errors), 'file')}", failed=True)
    yield from _checked(output)
    yield from _written(output)
    # Some versions say that all is well after a file that they could not read.
    if not any(line.text.startswith("[error]") for line in output.lines):
        yield from read_totals(output.lines, "prettier", _ALL_WELL)


def _checked(output: Output) -> Iterator[Finding]:
    named: list[tuple[Line, str]] = []
    for line in output.lines:
        if closing := _CLOSING.match(line.text):
            files = closing["files"] or plural(len(named), "file")
            if closing["fixed"]:
                yield Totals([line], f"prettier: reformatted {files}")
            elif closing["unreadable"]:
                yield Totals([line], "prettier: check failed", failed=True)
            else:
                yield Totals([line], f"prettier: check failed, {files} not formatted (fix with --write)", failed=True)
            label = "reformatted" if closing["fixed"] else "not formatted"
            yield Paths([line for line, _ in named], [path for _, path in named], label, rank=Rank.FAILURE)
            named = []
        elif _CHECKING.match(line.text):
            named = []
        elif file := _UNFORMATTED.match(line.text):
            named.append((line, file["path"]))
    if not named:
        yield output.noise(_CHECKING)


def _written(output: Output) -> Iterator[Finding]:
    files = list(matching(output.lines, _WRITTEN))
    changed = [(line, match["path"]) for line, match in files if not match["unchanged"]]
    unchanged = [line for line, match in files if match["unchanged"]]
    if unchanged or not output.sniffed:
        # Before version 3.1 nothing marks the files that were left alone.
        label = "reformatted" if unchanged else "formatted"
        yield Paths([line for line, _ in changed], [path for _, path in changed], label)
        yield Totals(unchanged, f"prettier: {plural(len(changed), 'file')} reformatted, {len(unchanged)} unchanged")
