"""The `sqlite3` shell's tables: column, box, table, markdown and list modes."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from brainexec.parsing import RULE, Finding, Line, Output, Table, read_aligned, read_barred

_COLUMN_RULE = re.compile(r"-+(?:  -+)+$")
_FRAMED = re.compile(r"[|│┌├└╭╞╰]|\+-")
_ERROR = re.compile(r"(?:Parse error|Runtime error|Error)\b.*: ")


def parse(output: Output) -> Iterator[Finding]:
    lines = output.lines
    starts = [index - 1 for index, line in enumerate(lines) if index and _COLUMN_RULE.match(line.text)]
    for start, end in pairwise([*starts, len(lines)]):
        length = next((index for index, line in enumerate(lines[start:end]) if _ERROR.match(line.text)), end - start)
        yield from _whole(read_aligned(lines[start : start + length]), length)
    for framed, alike in groupby(lines, key=lambda line: bool(_FRAMED.match(line.text))):
        run = list(alike)
        if framed and any(RULE.match(line.text) for line in run):
            for table in _framed_tables(run):
                yield from _whole(read_barred(table), len(table))
        elif not starts and sum(len(line.text) for line in run) > output.budget:
            yield from _listed(run, output.has_flag("-header", "--header"))


def _whole(table: Table | None, length: int) -> list[Table]:
    """A row that is left out would be shown after the others, out of its order."""
    return [table] if table and len(table.lines) == length else []


def _framed_tables(lines: Sequence[Line]) -> list[Sequence[Line]]:
    """One table's bottom rule is followed by the next one's top rule."""
    rules = [bool(RULE.match(line.text)) for line in lines]
    starts = [index for index in range(1, len(lines)) if rules[index - 1] and rules[index]]
    return [lines[start:end] for start, end in pairwise([0, *starts, len(lines)])]


def _listed(lines: Sequence[Line], has_header: bool) -> Iterator[Table]:
    bars = lines[0].whole.count("|")
    fitting = [line for line in lines if line.whole.count("|") == bars]
    if bars and len(fitting) > 1:
        rows = [line.whole.split("|") for line in fitting]
        yield Table(fitting, rows[0], rows[1:]) if has_header else Table(fitting, [], rows)
