"""Diffs and matched lines, exact and in pieces, so that one huge file does not crowd out the others."""

from collections.abc import Iterator

from brainexec.parsing import Excerpt, Rank
from brainexec.pipeline.blocks import Block, Room, numbers_of

_PIECE = 1_500
_LONGEST_LINE = 4_000


def render_excerpt(excerpt: Excerpt, room: Room) -> Iterator[Block]:
    if excerpt.heading:
        first = numbers_of(excerpt.lines)[0]
        yield Block([first], excerpt.heading, Rank.CONTEXT, noun="file", exact=True)
    numbers: list[int] = []
    rows: list[str] = []
    size = order = 0
    for position, (line, text) in enumerate(excerpt.body, 1):
        numbers.append(line.number)
        rows.append(room.clip(text, line.number, _LONGEST_LINE))
        size += len(rows[-1]) + 1
        if size >= _PIECE or position == len(excerpt.body):
            yield Block(sorted(numbers), "\n".join(rows), Rank.DETAIL, order, exact=True)
            numbers, rows, size, order = [], [], 0, order + 1
