"""sphinx-build: its warnings and its verdict, without the progress."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from brainexec.parsing import Diagnostic, DiagnosticFormat, Finding, Line, Noise, Output, read_diagnostics, read_totals

_SUMMARY = re.compile(
    r"(?P<passed>build succeeded(?:, \d+ warnings?)?)\.$|(?P<failed>build finished with problems.*)\.$"
)
SIGNATURE = re.compile(r"Running Sphinx v\d|reading sources\.\.\. \[|The HTML pages are in ")

_FORMAT = DiagnosticFormat(
    start=(
        re.compile(
            r"(?P<path>\S.*?)(?::(?P<line>\d+))?::? (?P<severity>WARNING|ERROR|CRITICAL|SEVERE): "
            r"(?P<message>.+?)(?: \[docutils\]| \[(?P<code>\w+\.[\w.]+)\])?$"
        ),
    )
)
_DOCUMENT = re.compile(r"[^:]*\.(?:rst|md|txt|py|ipynb|inc)(?::docstring of \S+)?$")
_PROGRESS = re.compile(
    r"Running Sphinx v\d|building \[\w+\]: |updating environment: |Writing evaluated template result to "
    r"|(?:loading (?:translations|pickled environment)|making output directory|looking for now-outdated files"
    r"|pickling environment|checking consistency|preparing documents|copying [a-z ]+|generating indices"
    r"|writing(?: output| additional pages)?|dumping (?:search index|object inventory)|reading sources"
    r"|highlighting module code)(?: [^.]*)?(?:\.\.\.|:)(?: \[ *\d+%\] \S+| [\w -]*(?:done|found))?$"
    r"|loading intersphinx inventory .*\.\.\.$|myst v\d|\[autosummary\] generating autosummary for: "
    r"|no targets are out of date\.$"
)
_LONGEST_QUOTATION = 12


def parse(output: Output) -> Iterator[Finding]:
    diagnostics = [each for each in read_diagnostics(output.lines, _FORMAT) if _DOCUMENT.match(each.path)]
    position = {line.number: index for index, line in enumerate(output.lines)}
    for each in diagnostics:
        start = position[each.lines[0].number]
        yield _with_quotation(each, output.lines[start + 1 : start + _LONGEST_QUOTATION])
    yield Noise([line for line in output.lines if _PROGRESS.match(line.text)])
    # Only documents that changed are read again, so a warning that is gone need not be fixed.
    yield from (replace(each, complete=False) for each in read_totals(output.lines, "sphinx", _SUMMARY))


def _with_quotation(diagnostic: Diagnostic, below: Sequence[Line]) -> Diagnostic:
    """Docutils quotes the markup that it could not read, and Sphinx tags the last line of that."""
    for index, line in enumerate(below):
        if _PROGRESS.match(line.text) or _FORMAT.start[0].match(line.text):
            break
        if line.text.endswith(" [docutils]"):
            quoted = below[: index + 1]
            notes = [each.text.removesuffix(" [docutils]") for each in quoted if each.text]
            return replace(diagnostic, lines=[*diagnostic.lines, *quoted], notes=notes)
    return diagnostic
