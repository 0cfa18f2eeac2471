"""Helm: `lint`, `install`, `upgrade`, `list` and `history`. A chart's notes stay as they are."""

import re
from collections.abc import Iterator
from dataclasses import replace

from brainexec.parsing import Finding, Noise, Note, Output, Rank, Table, Totals, matching, sections

SIGNATURE = re.compile(r"==> Linting \S|LAST DEPLOYED: ")

_CHART = re.compile(r"==> Linting (?P<chart>.+)")
_LINTED = re.compile(r"(?:Error: )?(?P<counts>\d+ chart\(s\) linted, (?P<failed>\d+) chart\(s\) failed)$")
_REMARK = re.compile(r"\[(?:ERROR|WARNING|INFO)\] |\s+\S")
_NOISE = re.compile(
    r"\[INFO\] Chart\.yaml: icon is recommended$|Release \"\S+\" (?:does not exist\. Installing|has been upgraded\.)"
    r"|Hang tight while we grab|\.\.\.Successfully got an update from|Deleting outdated charts$"
)
_RELEASE = re.compile(r"NAME: (?P<name>\S+)$")
_FIELD = re.compile(r"(?P<key>LAST DEPLOYED|NAMESPACE|STATUS|REVISION|DESCRIPTION|TEST SUITE): (?P<value>.*)")
_HEADER = re.compile(r"(?:NAME|REVISION) *\t")
_SUBSECONDS = re.compile(r"(?<=:\d\d)\.\d+ [-+]\d{4}(?= [A-Z])")


def parse(output: Output) -> Iterator[Finding]:
    yield output.noise(_NOISE)
    yield from _lint(replace(output, lines=[line for line in output.lines if not _NOISE.match(line.text)]))
    for release in sections(output.lines, _RELEASE, within=_FIELD):
        said = [line.text for line in release.lines if line.text != "TEST SUITE: None"]
        yield Note(release.lines, ", ".join(said), Rank.CONTEXT)
    for table in sections(output.lines, _HEADER, within=re.compile(r".*\t")):
        header, *rows = [[_SUBSECONDS.sub("", cell.strip()) for cell in line.text.split("\t")] for line in table.lines]
        healthy = {"deployed", "superseded"}
        notable = [index for index, row in enumerate(rows) if "STATUS" in header and healthy.isdisjoint(row)]
        yield Table(table.lines, header, rows, notable)


def _lint(output: Output) -> Iterator[Finding]:
    for chart in sections(output.lines, _CHART, until=_LINTED):
        remarks = [line for line in chart.body if _REMARK.match(line.text)]
        if remarks:
            text = "".join(f" {line.text.strip()}" if line.indent else f"\n{line.text}" for line in remarks)
            rank = Rank.ERROR if "[ERROR]" in text else Rank.WARNING
            yield Note([chart.head, *remarks], f"{chart.match['chart']}:{text}", rank)
        elif not any(line.text for line in chart.body):
            yield Noise([chart.head])
    for line, linted in matching(output.lines, _LINTED):
        yield Totals([line], f"helm: {linted['counts']}", failed=linted["failed"] != "0")
