"""Reports of memory and thread errors: statements, some with a stack, of which the first is where it happened."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice

from brainexec.parsing import Failure, Frame, Line

from .source import is_system

_RUNTIME = re.compile(
    r"_start$|__(?:libc|interceptor|[atml]san|sanitizer|ubsan|GI)_|__(?:[atml]san|sanitizer)::|start_thread$|clone3?$"
    r"|testing::|\(below main\)"
)
_MOST_PLACES = 4


@dataclass
class Statement:
    text: str
    frames: list[Frame] = field(default_factory=list)


def report_failure(lines: Sequence[Line], tool: str, kind: str, statements: Sequence[Statement]) -> Failure:
    main = next((each for each in statements if each.frames), None)
    frames = own_frames(main.frames) if main else []
    message = []
    for each in statements:
        if each is main:
            callee = each.frames[0].function.removeprefix("__interceptor_") if each.frames[0] not in frames else ""
            message.append(f"{each.text} in {callee}" if callee else each.text)
        else:
            message.append(f"{each.text} {_places(own_frames(each.frames))}")
    name = _name(kind, frames)
    if frames and not frames[0].line:
        message.append(f"stack: {_places(frames)}")
        frames = []
    return Failure(lines, name, [text.strip() for text in message if text.strip()], frames, label=f"{tool}:")


def leak_failure(lines: Sequence[Line], tool: str, kind: str, statements: Sequence[Statement]) -> Failure:
    """Leaks from one allocating function differ only in their callers, so the stack is part of the message."""
    size, *others = statements
    frames = own_frames(size.frames)
    message = [f"{size.text} allocated at {_places(frames)}", *(each.text for each in others)]
    return Failure(lines, _name(kind, frames), message, label=f"{tool}:")


def own_frames(frames: Sequence[Frame]) -> list[Frame]:
    own = [frame for frame in frames if not is_system(frame.path) and not _RUNTIME.match(frame.function)]
    placed = [frame for frame in own if frame.line and not frame.path.startswith("vg_replace")]
    return placed or own or list(frames[:1])


def _name(kind: str, frames: Sequence[Frame]) -> str:
    return f"{kind} in {frames[0].function}" if frames and frames[0].function else kind


def _places(frames: Sequence[Frame]) -> str:
    places = (f"{frame.path}:{frame.line}" if frame.line else frame.function or frame.path for frame in frames)
    return " ← ".join(islice(places, _MOST_PLACES))
