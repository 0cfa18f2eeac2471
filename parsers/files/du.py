"""du: a long list gives way to its largest entries."""

import re
from collections.abc import Iterator

from brainexec.parsing import Finding, Note, Output, Rank, matching

_ROW = re.compile(r" *(?P<number>\d+(?:[.,]\d+)?)(?P<unit>[kKMGTP]?)i?B?\t(?P<path>[^\t]+)$")
_UNITS = ("", "K", "M", "G", "T", "P")
_LARGEST = 40


def parse(output: Output) -> Iterator[Finding]:
    rows = list(matching(output.lines, _ROW))
    lines = [line for line, _ in rows]
    if sum(len(line.text) for line in lines) <= output.budget // 2 or len(rows) <= _LARGEST:
        yield from (Note([line], line.text) for line in lines)
        return
    largest = sorted((row for _, row in rows), key=_size, reverse=True)[:_LARGEST]
    shown = [row[0].strip().replace("\t", " ") for row in largest]
    yield Note(lines[:1], "\n".join([f"du: the {_LARGEST} largest of {len(rows)} entries", *shown]), Rank.CONTEXT)
    yield Note(lines, "every entry", Rank.HIDDEN)


def _size(row: re.Match[str]) -> float:
    return float(row["number"].replace(",", ".")) * float(1024 ** _UNITS.index(row["unit"].upper()))
