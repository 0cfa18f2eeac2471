"""Coverage tables: Istanbul's, which Jest, Vitest, nyc and c8 print, and those of Node and Bun."""

import re
from collections.abc import Iterator, Sequence

from brainexec.parsing import Finding, Line, Note, Output, Rank, Table, plural, sections

SIGNATURE = re.compile(r"(?:[ℹ#] )?[Ff]ile +\| +(?:% Stmts|% Funcs|line %) \|")

_MOST_TABLES = 4
"""Beyond this, as in a large workspace, each table gives its totals only."""
_MARGIN = re.compile(r"^[ℹ#] ")
_RULE = re.compile(r"(?:[ℹ#] )?(?:-+\|[-|]+$|(?:start|end) of coverage report$)|[ℹ#] -{20,}$")
_ROW = re.compile(r"[^|]+(?:\| *[\d.]* *){2,4}\|[^|]*\|?$")
_IN_TABLE = re.compile(rf"{_RULE.pattern}|{_ROW.pattern}")


def parse(output: Output) -> Iterator[Finding]:
    tables = list(sections(output.lines, SIGNATURE, within=_IN_TABLE))
    for table in tables:
        # Older versions close each row with a bar.
        columns = [cell for cell in _cells(table.head) if cell.strip()]
        measures = [cell.strip("% ").lower() for cell in columns[1:-1]]
        rows = [line for line in table.body if not _RULE.match(line.text)]
        overall = [line for line in rows if _cells(line)[0].strip().lower() == "all files"]
        files = [cells[: len(columns)] for cells in _files([line for line in rows if line not in overall])]
        gaps = [cells for cells in files if cells[-1] or any(float(cell or 0) < 100 for cell in cells[1:-1])]
        shares = zip(measures, _cells(overall[0])[1:] if overall else (), strict=False)
        parts = [f"{share.strip()}% {measure}" for measure, share in shares]
        parts += [f"{plural(len(files) - len(gaps), 'file')} at 100%"] if len(files) > len(gaps) else []
        if len(tables) > _MOST_TABLES and overall:
            span = f"lines {table.head.number}-{table.lines[-1].number}"
            yield Note(table.lines, f"coverage: {', '.join(parts)} (by file: {span})")
            continue
        if parts:
            yield Note(table.lines, f"coverage: {', '.join(parts)}", Rank.WARNING)
        if gaps:
            yield Table(rows if parts else table.lines, ["file", *measures, "uncovered"], gaps)
    yield output.noise(_RULE)


def _cells(line: Line) -> list[str]:
    return _MARGIN.sub("", line.text).split("|")


def _files(rows: Sequence[Line]) -> Iterator[list[str]]:
    """A row with deeper rows beneath it is a folder, which goes into their paths."""
    table = [_cells(row) for row in rows]
    depths = [len(cells[0]) - len(cells[0].lstrip()) for cells in table]
    folders: list[tuple[int, str]] = []
    for cells, depth, next_depth in zip(table, depths, [*depths[1:], 0], strict=False):
        name, *figures = [cell.strip() for cell in cells]
        folders = [folder for folder in folders if folder[0] < depth]
        if next_depth > depth:
            folders.append((depth, name))
        else:
            yield ["/".join([*(folder for _, folder in folders), name]), *figures]
