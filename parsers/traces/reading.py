"""What the readers of all languages' traces share."""

import re
from collections.abc import Iterable, Sequence

from brainexec.parsing import Line, Thrown, Trace

MOST_MESSAGE_LINES = 40
"""How far from its stack a message may begin."""

_LOGGED = re.compile(r"\[?(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d|\[(?:INFO|WARN|WARNING|ERROR)\] ")


class Cursor:
    """Walks over lines. Those that it takes are claimed, and those that it skips are left in the reply."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self.lines = lines
        self.index = 0
        self._taken: list[Line] = []

    def __bool__(self) -> bool:
        return self.index < len(self.lines)

    def peek(self, ahead: int = 0) -> str:
        position = self.index + ahead
        return self.lines[position].text if position < len(self.lines) else ""

    def take(self) -> str:
        self._taken.append(self.lines[self.index])
        self.index += 1
        return self._taken[-1].text

    def take_many(self, count: int) -> list[str]:
        """The text of those that are not blank."""
        return [text for _ in range(count) if (text := self.take())]

    def skip(self) -> None:
        self.index += 1

    def trace(self, chain: Sequence[Thrown]) -> Trace:
        """Claims the lines taken since the last trace."""
        taken, self._taken = self._taken, []
        return Trace(taken, chain)


def message_length(cursor: Cursor, stack: re.Pattern[str], other: re.Pattern[str], start: int = 0) -> int:
    """The lines from `start` down to a stack, or 0 if another error or a log's next entry comes first."""
    for length in range(1, MOST_MESSAGE_LINES):
        text = cursor.peek(start + length)
        if stack.match(text):
            return length
        if other.match(text) or _LOGGED.match(text):
            break
    return 0


def chain_and_rest(traces: Iterable[Trace], lines: Sequence[Line]) -> tuple[list[Thrown], list[Line]]:
    traces = list(traces)
    claimed = {line.number for trace in traces for line in trace.lines}
    return [each for trace in traces for each in trace.chain], [line for line in lines if line.number not in claimed]
