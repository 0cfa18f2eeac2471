"""Unclaimed lines as documents, a table, or events."""

from collections import Counter
from collections.abc import Iterator, Sequence

from brainexec.parsing import Level, Line, Rank, Trace, plural
from brainexec.pipeline.blocks import Block, Room
from brainexec.pipeline.folding.documents import find_documents
from brainexec.pipeline.folding.events import Event, read_events
from brainexec.pipeline.folding.grids import find_table
from brainexec.pipeline.folding.outlines import outline
from brainexec.pipeline.folding.selection import select
from brainexec.pipeline.folding.steps import Steps
from brainexec.pipeline.folding.templates import find_templates
from brainexec.pipeline.rendering.tables import render_table

_FEWEST_LOG_EVENTS = 30


def fold_unclaimed(
    lines: Sequence[Line], traces: Sequence[Trace], steps: Steps, last_line: int, found_failures: bool, room: Room
) -> list[Block]:
    blocks: list[Block] = []
    lines = steps.without_furniture(lines)
    for document in find_documents(lines):
        blocks += outline(document, room)
    lines = _without(lines, blocks)
    if not steps and (table := find_table(lines)):
        blocks += render_table(table, room)
        claimed = {line.number for line in table.lines}
        lines = [line for line in lines if line.number not in claimed]
    events = read_events(lines, traces, room)
    if not events:
        return blocks
    ends = [step.span[1] for step in steps.failed] or [last_line]
    templates = find_templates(events, steps.is_in_focus)
    blocks += select(events, templates, ends, found_failures, room)
    return blocks if steps else [*blocks, *_log_totals(events)]


def _without(lines: Sequence[Line], blocks: Sequence[Block]) -> Sequence[Line]:
    claimed = {number for block in blocks for number in block.numbers}
    return [line for line in lines if line.number not in claimed] if claimed else lines


def _log_totals(events: Sequence[Event]) -> Iterator[Block]:
    logged = [event for event in events if event.reading.logged]
    if len(logged) < max(_FEWEST_LOG_EVENTS, len(events) / 2):
        return
    levels = Counter(event.level for event in events)
    counts = [plural(levels[level], level.name.lower()) for level in (Level.ERROR, Level.WARNING) if levels[level]]
    text = ", ".join([f"log: {plural(len(events), 'event')}", *counts])
    yield Block([events[0].line.number], text, Rank.VERDICT, order=1e6)
