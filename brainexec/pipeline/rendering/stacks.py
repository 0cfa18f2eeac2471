"""Stack frames and traces, reduced to the user's own code."""

from collections.abc import Sequence

from brainexec.parsing import Frame, Thrown, Trace, is_library
from brainexec.pipeline.blocks import Room

_MOST_FRAMES = 4
_MOST_CAUSES = 4
_MOST_MESSAGE_LINES = 12
_LONGEST_LINE = 500


def places(frames: Sequence[Frame], room: Room, *, functions: bool = False) -> list[str]:
    """Innermost first. A stack that is all library code keeps its innermost place."""
    own = [frame for frame in frames if not is_library(frame)] or [frame for frame in frames if frame.line][:1]
    distinct = list({(frame.path, frame.line): frame for frame in own}.values())
    names = [room.relative(frame.path) + (f":{frame.line}" if frame.line else "") for frame in distinct]
    if functions and names and distinct[0].function and "<" not in distinct[0].function:
        names[0] += f" in {distinct[0].function.rpartition('.')[2]}"
    return names if len(names) <= _MOST_FRAMES else [*names[: _MOST_FRAMES - 1], "…", names[-1]]


def trace_text(trace: Trace, room: Room) -> str:
    chain = list(trace.chain)
    if len(chain) > _MOST_CAUSES:
        chain[2:-2] = [Thrown([f"{len(chain) - 4} more"])]
    parts = [_thrown_text(thrown, trace, room) for thrown in chain]
    return "\n  caused by ".join(dict.fromkeys(parts))


def _thrown_text(thrown: Thrown, trace: Trace, room: Room) -> str:
    first, last = trace.lines[0].number, trace.lines[-1].number
    head, *rest = [room.clip(room.relative(text), first, _LONGEST_LINE) for text in thrown.message] or [""]
    if len(rest) > _MOST_MESSAGE_LINES:
        rest[_MOST_MESSAGE_LINES - 4 : -3] = [room.mark(first, last, "the whole message")]
    where = " ← ".join(places(thrown.frames, room, functions=True))
    source = [f"> {room.clip(thrown.source, first, 160)}"] if thrown.source else []
    return "\n  ".join([f"{head}  {where}".strip(), *rest, *source])
