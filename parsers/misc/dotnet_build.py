"""dotnet build, restore and publish, and MSBuild, which print each error twice and once for each framework."""

import re
from collections.abc import Iterator
from dataclasses import replace

from brainexec.parsing import (
    Diagnostic,
    DiagnosticFormat,
    Finding,
    Noise,
    Note,
    Output,
    Totals,
    diagnostic_totals,
    matching,
    plural,
    read_diagnostics,
)

_MESSAGE = r"(?P<severity>error|warning) (?P<code>[A-Za-z]+\d+): (?P<message>.*?)(?: \[[^\[\]]+proj(?:::[^\[\]]+)?\])?$"
_PLACED = re.compile(
    rf"\s*(?:\d+>)?(?P<path>\S.*?\.(?:cs|fs|vb|razor|cshtml|xaml|targets|props|\w+proj))"
    rf"\((?P<line>\d+)(?:,(?P<column>\d+))?[,\d]*\): {_MESSAGE}"
)
_UNPLACED = re.compile(rf"\s*(?:\d+>)?(?:(?P<path>\S.*?(?:proj|\.slnx?))|CSC|MSBUILD) : {_MESSAGE}")
_RESULT = re.compile(r"Build (?P<result>succeeded|FAILED|failed)(?:\.|(?: with .+)? in [\d.,]+s)$")
_COUNT = re.compile(r" {4}(?P<count>\d+) (?P<noun>Warning|Error)\(s\)$")
SIGNATURE = re.compile(
    rf"\S.*(?:\.(?:cs|fs|vb)\([\d,]+\)|proj ): (?:error|warning) [A-Z]+\d+: |{_COUNT.pattern}|  Determining projects to"
)

_FORMAT = DiagnosticFormat(start=(_PLACED, _UNPLACED))
_BUILT = re.compile(r"  [\w.-]+ -> (?:/|[A-Z]:\\)\S.*")
_RESTORED = re.compile(r"  Restored \S.*proj \(in .+\)\.$")
_NOT_RESTORED = re.compile(r"  Failed to restore \S.*proj \(in .+\)\.$")
_NOISE = re.compile(
    r"  (?:Determining projects to restore|All projects are up-to-date for restore|\d+ of \d+ projects are up-to-date)"
    r"|Time Elapsed \d\d:\d\d:|MSBuild version \d|Microsoft \(R\) Build Engine|Copyright \(C\) Microsoft Corporation"
    r"|Restore complete \([\d.,]+s\)$"
)
_ADVICE = re.compile(r" \(are you missing a (?:cast|using directive or an assembly reference)\?\)| \(https://\S+\)$")
_EXTENSION = re.compile(
    r" and no accessible extension method '.+?' accepting a first argument of type '.+?' could be found"
)
_MOST_OUTPUTS = 3


def parse(output: Output) -> Iterator[Finding]:
    diagnostics = [_brief(each) for each in read_diagnostics(output.lines, _FORMAT)]
    yield from diagnostics
    yield output.noise(_NOISE)
    if diagnostics:
        yield output.noise(_NOT_RESTORED)
    if restored := [line for line, _ in matching(output.lines, _RESTORED)]:
        yield Note(restored, f"restored {plural(len(restored), 'project')}")
    built = [line for line, _ in matching(output.lines, _BUILT)]
    if "test" in output.arguments[:1]:
        yield Noise(built)
    elif len(built) > _MOST_OUTPUTS:
        yield Note(built, f"built {len(built)} projects, last {built[-1].text.strip()}")
    results = list(matching(output.lines, _RESULT))
    counts = list(matching(output.lines, _COUNT))
    if results:
        failed = any(match["result"] != "succeeded" for _, match in results)
        stated = [plural(int(row["count"]), row["noun"].lower()) for _, row in counts[::-1] if row["count"] != "0"]
        counted = diagnostic_totals([], "", diagnostics).text.removeprefix(": ")
        parts = [f"dotnet: build {'FAILED' if failed else 'succeeded'}", *(stated if counts else [counted])]
        # A project that fails keeps those that depend on it from being built.
        yield Totals([line for line, _ in (*results, *counts)], ", ".join(filter(None, parts)), failed, not failed)
    elif diagnostics:
        yield diagnostic_totals(diagnostics[0].lines, "dotnet", diagnostics, complete=False, partial=output.partial)


def _brief(diagnostic: Diagnostic) -> Diagnostic:
    return replace(diagnostic, message=_EXTENSION.sub("", _ADVICE.sub("", diagnostic.message)))
