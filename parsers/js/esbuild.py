"""esbuild, and the tools that pass its messages on."""

import re
from collections.abc import Iterator
from dataclasses import replace

from brainexec.parsing import Diagnostic, DiagnosticFormat, Finding, Output, Totals, matching, read_diagnostics

from .bundles import SIZE, written_files

_MESSAGE = re.compile(r"[✘X▲] \[(?P<severity>ERROR|WARNING)\] (?P<message>.*?)(?: \[(?P<code>[a-z][\w -]+)\])?$")
_DONE = re.compile(r"⚡ Done in \d+ms$")
SIGNATURE = re.compile(rf"{_MESSAGE.pattern}|{_DONE.pattern}")

_FORMAT = DiagnosticFormat(
    start=(_MESSAGE,),
    more=(
        re.compile(r" {4}(?P<note>(?P<path>\S.*):(?P<line>\d+):(?P<column>\d+)):$"),
        re.compile(r" +\d+ │(?P<source>.*)"),
        re.compile(r" +[│╵][\s~^]*$"),
        re.compile(r" +╵ +(?P<note>.+)"),
        re.compile(r"  (?P<note>\S.*)"),
    ),
)
_FILE = re.compile(rf"  (?P<path>\S+\.\w+) +{SIZE}(?: ⚠️?)?$")
_COUNTS = re.compile(r"(?:\d+ warnings? and )?\d+ (?:error|warning)s?$")


def parse(output: Output) -> Iterator[Finding]:
    diagnostics = read_diagnostics(output.lines, _FORMAT)
    yield from map(_without_own_place, diagnostics)
    if diagnostics:
        for line, _ in matching(output.lines, _COUNTS):
            yield Totals([line], f"esbuild: {line.text}", failed="error" in line.text or None)
    done = [line for line, _ in matching(output.lines, _DONE)]
    if done:
        yield written_files(list(matching(output.lines, _FILE)))
        yield Totals(done, "esbuild: done", failed=False, complete=True)


def _without_own_place(diagnostic: Diagnostic) -> Diagnostic:
    """Every place is read as a note, so that those of related code are kept."""
    place = f"{diagnostic.path}:{diagnostic.line}:{diagnostic.column}"
    return replace(diagnostic, notes=[note for note in diagnostic.notes if note != place])
