"""The general folder, for the lines that no parser claims."""

from collections.abc import Sequence

from brainexec.parsing import Level, Line, Rank, Trace, level_of
from brainexec.pipeline.blocks import Block, Room, numbers_of
from brainexec.pipeline.rendering.stacks import trace_text


def fold_unclaimed(lines: Sequence[Line], traces: Sequence[Trace], parsed: Sequence[Block], room: Room) -> list[Block]:
    blocks = [Block(numbers_of(trace.lines), trace_text(trace, room), Rank.ERROR) for trace in traces]
    for line in lines:
        if line.text:
            rank = Rank.ERROR if level_of(line.text) >= Level.ERROR else Rank.DETAIL
            blocks.append(Block([line.number], room.clip(line.text, line.number, 400), rank, stream=line.stream))
    return [*parsed, *blocks]
