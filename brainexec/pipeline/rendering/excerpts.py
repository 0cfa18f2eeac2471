"""Diffs and matched lines, exact and in pieces, so that one huge file does not crowd out the others."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from brainexec.parsing import Excerpt, Line, Rank
from brainexec.pipeline.blocks import Block, Room, numbers_of

_PIECE = 1_500
_LONGEST_LINE = 4_000


def render_excerpt(excerpt: Excerpt, room: Room) -> Iterator[Block]:
    claimed = numbers_of(excerpt.lines)
    if excerpt.heading:
        heading = room.clip(excerpt.heading, claimed[0], _LONGEST_LINE)
        yield Block(claimed[:1], heading, Rank.CONTEXT, noun="file", exact=True)
    for order, piece in enumerate(_pieces(excerpt, claimed)):
        text = "\n".join(room.clip(text, line.number, _LONGEST_LINE) for line, text in piece)
        yield Block(numbers_of(line for line, _ in piece), text, Rank.DETAIL, order, exact=True)


def _pieces(excerpt: Excerpt, claimed: Sequence[int]) -> Iterator[list[tuple[Line, str]]]:
    """A piece also ends where a line that is not the excerpt's came between, so that the line keeps its place."""
    others_before = {number: number - index for index, number in enumerate(claimed)}
    for _, stretch in groupby(excerpt.body, lambda row: others_before.get(row[0].number)):
        piece: list[tuple[Line, str]] = []
        size = 0
        for line, text in stretch:
            if size >= _PIECE:
                yield piece
                piece, size = [], 0
            piece.append((line, text))
            size += len(text) + 1
        yield piece
