"""A plain Python traceback inside a test's report, where all that follows the frames is the message."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from brainexec.parsing import Frame, Line, Thrown, is_library, read_frame

CHAINED = re.compile(r"The above exception was the direct cause|During handling of the above exception")
_OPENING = "Traceback (most recent call last):"
_EXCEPTION = re.compile(r"[A-Za-z_][\w.<>]*(?::|$)")


@dataclass(slots=True)
class _Traceback:
    frames: list[Frame] = field(default_factory=list)
    code: dict[Frame, str] = field(default_factory=dict)
    message: list[str] = field(default_factory=list)

    def thrown(self) -> Thrown:
        frames = self.frames[::-1]
        source = next((self.code.get(frame, "") for frame in frames if not is_library(frame)), "")
        return Thrown([text for text in self.message if text], frames, source)


def read_chain(lines: Sequence[Line]) -> tuple[list[Thrown], list[Line]]:
    """The errors, the one that surfaced first, and the lines that are no part of a traceback."""
    tracebacks: list[_Traceback] = []
    others: list[Line] = []
    current: _Traceback | None = None
    for line in lines:
        if CHAINED.match(line.text):
            current = None
        elif current and current.message:
            current.message.append(line.text)
        elif line.text == _OPENING:
            current = _Traceback()
            tracebacks.append(current)
        elif current and (frame := read_frame(line.text)):
            current.frames.append(frame)
        elif current and current.frames and line.indent:
            current.code.setdefault(current.frames[-1], line.text.strip())
        elif current and _EXCEPTION.match(line.text):
            current.message.append(line.text)
        else:
            others.append(line)
    return [each.thrown() for each in reversed(tracebacks)], others
