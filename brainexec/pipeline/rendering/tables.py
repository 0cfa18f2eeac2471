"""Tables without their padding or, over the budget, as their shape and the rows that differ."""

from collections.abc import Iterator, Sequence

from brainexec.parsing import Rank, Table, plural
from brainexec.pipeline.blocks import Block, Room, numbers_of
from brainexec.pipeline.rendering.records import survey

_ROWS_TO_FACTOR = 4
_MOST_SHOWN = 40
_LONGEST_ROW = 600


def render_table(table: Table, room: Room) -> Iterator[Block]:
    numbers = numbers_of(table.lines)
    width = max(len(row) for row in [table.header, *table.rows])
    header, *rows = [[*row, *[""] * (width - len(row))] for row in [table.header, *table.rows]]
    constant = [
        column
        for column in range(width)
        if len(rows) >= _ROWS_TO_FACTOR and header[column] and len({row[column] for row in rows}) == 1
    ]
    varying = [column for column in range(width) if column not in constant] or list(range(width))
    plain = all(
        row[column] and " " not in row[column] for row in [header, *rows] for column in varying[:-1] if any(row)
    )
    separator = " " if plain else "|"

    def joined(row: Sequence[str]) -> str:
        return room.clip(separator.join(row[column] for column in varying).rstrip(), numbers[0], _LONGEST_ROW)

    titles = [joined(header)] if any(header) else []
    shared = ", ".join(f"{header[column]}={rows[0][column]}" for column in constant if column not in varying)
    footer = [f"in every row: {shared}"] if shared else []
    text = "\n".join([*titles, *map(joined, rows), *footer])
    if len(text) <= room.budget * 0.9 or not rows:
        yield Block(numbers, text, Rank.CONTEXT if table.notable else Rank.DETAIL, noun="row", count=len(rows))
        return
    found = survey([{header[column] or str(column + 1): row[column] for column in varying} for row in rows])
    odd = list(dict.fromkeys([*table.notable, *found.odd]))
    shown = sorted({0, 1, *odd[:_MOST_SHOWN], len(rows) - 1} & set(range(len(rows))))
    which = f"{min(len(odd), _MOST_SHOWN)} of the {len(odd)}" if len(odd) > _MOST_SHOWN else f"the {len(odd)}"
    lead = f"{plural(len(rows), 'row')}; the first two{f', {which} that differ' if odd else ''} and the last:"
    yield Block(numbers[:1], "\n".join([lead, *titles, *(joined(rows[index]) for index in shown)]), Rank.CONTEXT)
    yield Block(numbers[:1], "\n".join([*found.fields, *footer]), Rank.DETAIL)
    yield Block(numbers, "", Rank.HIDDEN)
