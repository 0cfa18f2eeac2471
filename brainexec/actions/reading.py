"""Exact lines of a stored run or document, a page at a time."""

import re

from brainexec.actions.reply import Reply
from brainexec.actions.workspace import Workspace
from brainexec.archive import Run
from brainexec.base.errors import BrainError
from brainexec.base.escapes import strip_escapes
from brainexec.base.secrets import MASK_MARK
from brainexec.parsing import plural
from brainexec.pipeline.identify import identify

_TRAILER_ROOM = 200
_RANGE = re.compile(r"\s*(?P<first>[0-9]{1,15})(?:\s*(?P<dash>-)\s*(?P<last>[0-9]{1,15})?)?\s*")


def read(workspace: Workspace, id: str, lines: int | str | None, offset: int) -> Reply:
    run = workspace.runs.get(id)
    first, last = _line_range(lines, run)
    if offset < 0:
        raise BrainError(f"offset counts characters from the start of the line, so it cannot be {offset}")
    rows, shown_to, going_on = _page(workspace, run, first, last, offset)
    text = "\n".join(rows)
    span = f"line {first}" if shown_to <= first else f"lines {first}-{shown_to}"
    notes = [f"{span} of {run.lines} in {id}" if run.lines else f"no output in {id}"]
    if going_on:
        notes.append(f"next: lines={shown_to} offset={going_on}")
    elif shown_to < last:
        notes.append(f"next: lines={shown_to + 1}-{last}")
    if run.dropped and first <= run.dropped[1] and run.dropped[0] <= max(shown_to, first):
        notes.append(f"lines {run.dropped[0]}-{run.dropped[1]} not kept: over archive.max_run_mb")
    if run.masked and (masked := text.count(MASK_MARK)):
        notes.append(f"{plural(masked, 'secret')} masked")
    if run.kind == "run" and (run.ending is None or run.ending.stop == "lost"):
        notes.append(run.ending.describe() if run.ending else "still running")
    text = "\n".join([*rows, f"[{' · '.join(notes)}]"])
    workspace.charge("read", text, id)
    return Reply(text, id)


def _line_range(lines: int | str | None, run: Run) -> tuple[int, int]:
    if lines is None or lines == "":
        return 1, run.lines
    match = _RANGE.fullmatch(str(lines))
    if not match:
        raise BrainError(f"lines takes a number or a range, such as 120, 120-180 or 120-, not {lines!r}")
    first = int(match["first"])
    last = int(match["last"]) if match["last"] else max(run.lines, first) if match["dash"] else first
    if not 1 <= first <= last:
        raise BrainError(f"lines {lines} is no range: lines count from 1, and the first comes before the last")
    if first > run.lines:
        raise BrainError(f"{run.id} has {plural(run.lines, 'line')}, so there is no line {first}")
    return first, min(last, run.lines)


def _page(workspace: Workspace, run: Run, first: int, last: int, offset: int) -> tuple[list[str], int, int]:
    """The rows, the number of the last, and the offset at which that line goes on if it was cut."""
    keeps_escapes = run.kind != "run" or identify(run.command).reads_files
    page_size = left = workspace.settings.reply.content_budget - _TRAILER_ROOM
    rows: list[str] = []
    shown_to = first
    for number, stored in workspace.runs.lines(run.id, first, last):
        text = stored if keeps_escapes else strip_escapes(stored)
        if not rows:
            if offset and offset >= len(text):
                raise BrainError(f"line {number} has {len(text)} characters, so offset {offset} is past its end")
            text = text[offset:]
            if len(text) > page_size:
                return [text[:page_size]], number, offset + page_size
        elif len(text) >= left:
            return rows, shown_to, 0
        if number > shown_to + bool(rows):
            rows.append("[…]")
        rows.append(text)
        shown_to, left = number, left - len(text) - 1
    return rows, last, 0
