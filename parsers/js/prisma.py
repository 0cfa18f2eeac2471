"""The Prisma CLI: schema errors, `generate` and `migrate`. The line that names the database stays."""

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
    Rank,
    diagnostic_totals,
    matching,
    read_diagnostics,
    sections,
)

SIGNATURE = re.compile(r"Prisma schema loaded from |Error: Prisma schema validation|✔ Generated Prisma Client")

_NOISE = re.compile(
    r"Prisma schema loaded from |Environment variables loaded from |Loaded Prisma config from "
    r"|Prisma config detected|Error: Prisma schema validation - |\[Context: \w+\]$|Prisma CLI Version : "
    r"|Start by importing your Prisma Client|(?:Tip: |Help us improve).*https://pris\.ly/|Running generate\.\.\."
)
_SCHEMA = DiagnosticFormat(
    start=(re.compile(r"(?P<severity>error|warning): (?P<message>.*)"),),
    more=(re.compile(r" +--> +(?P<path>.+\.prisma):(?P<line>\d+)$"), re.compile(r" *\d* \|(?: |$)")),
)
_ERROR_COUNT = re.compile(r"Validation Error Count: \d+$")
_GENERATED = re.compile(r"✔ (?P<what>Generated Prisma Client .*) in [\d.]+m?s$")
_APPLYING = re.compile(r"Applying migration `(?P<name>.+)`$")
_APPLIED = re.compile(r"The following migration\(s\) have been applied:$")
_APPLIED_TREE = re.compile(r"$|(?:\S+/)?migrations/$| +└─ \S+$")
_UPDATE_BOX = re.compile(r"┌─+┐$")
_BOX = re.compile(r"[│└]")
_MOST_MIGRATIONS = 5


def parse(output: Output) -> Iterator[Finding]:
    yield output.noise(_NOISE)
    diagnostics = [_with_source(each) for each in read_diagnostics(output.lines, _SCHEMA) if each.path]
    yield from diagnostics
    if diagnostics:
        counts = [line for line, _ in matching(output.lines, _ERROR_COUNT)]
        yield diagnostic_totals(counts, "prisma", diagnostics, complete=False)
    for line, generated in matching(output.lines, _GENERATED):
        yield Note([line], generated["what"], Rank.CONTEXT)
    if applying := list(matching(output.lines, _APPLYING)):
        names = [match["name"] for _, match in applying]
        if len(names) > _MOST_MIGRATIONS:
            names[1:-2] = [f"{len(names) - 3} more"]
        yield Note([line for line, _ in applying], f"Applying migrations: {', '.join(names)}", Rank.CONTEXT)
        yield from (Noise(tree.lines) for tree in sections(output.lines, _APPLIED, within=_APPLIED_TREE))
    for box in sections(output.lines, _UPDATE_BOX, within=_BOX):
        if box.body and "Update available" in box.body[0].text:
            yield Noise(box.lines)


def _with_source(diagnostic: Diagnostic) -> Diagnostic:
    marked = (line.text for line in diagnostic.lines if line.text.lstrip().startswith(f"{diagnostic.line} |"))
    return replace(diagnostic, source=" ".join(next(marked, "").partition("|")[2].split()))
