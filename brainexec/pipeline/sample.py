"""What the later stages see of an output: all of it or, of a huge one, the ends and what stands out."""

from collections.abc import Sequence
from dataclasses import dataclass

WHOLE_LIMIT = 4 << 20
_HEAD = 128 << 10
_TAIL = 384 << 10
_CHUNK = 1 << 20
# The later stages' work grows with the lines as well as with the bytes.
_WHOLE_LINES, _HEAD_LINES, _TAIL_LINES = 50_000, 1_000, 3_000
_MOST_FRAGMENTS, _FRAGMENT = 8, 200
_LONGEST_WINDOW_LINE = 2_000
_ERROR_ROOM = 512 << 10
_RARE_ROOM = 128 << 10
_MOST_SHAPES = 100_000
# With more new shapes than this in one chunk, being new says nothing about a line.
_MOST_RARE_IN_CHUNK = 100
_MOST_ERRORS_IN_CHUNK = 50
_BEFORE, _AFTER_ERROR, _AFTER_RARE = 2, 30, 2
EDGE = 50_000
"""The characters kept of each end, from which the ledger works out what a host would have shown."""

_DIGITS = b"0123456789"
_ALARM_WORDS = (b"error", b"fail", b"fatal", b"panic", b"exception", b"traceback", b"denied", b"segmentation")


@dataclass(frozen=True, slots=True)
class Sample:
    pieces: Sequence[tuple[int, str]]
    """Runs of lines, each with the number of its first line. Pieces that share a line are parts of a huge one."""
    first_line: int
    last_line: int
    size: int
    whole: bool
    head: str
    tail: str
    binary: str | None = None
    """The kind and the size of output that is not text."""

    @property
    def line_count(self) -> int:
        return self.last_line - self.first_line + 1


class Sampler:
    """Takes UTF-8 as it streams, in memory that does not grow with it."""

    def __init__(self, first_line: int = 1) -> None:
        self._first_line = first_line
        self._size = 0
        self._start = self._head = b""
        self._buffer = bytearray()
        self._buffer_line = first_line
        self._newlines = 0
        self._windows: dict[int, bytes] = {}
        self._fragments: list[tuple[int, bytes]] = []
        self._shapes: set[int] = set()
        self._error_shapes: set[bytes] = set()
        self._error_room, self._rare_room = _ERROR_ROOM, _RARE_ROOM

    def feed(self, text: bytes) -> None:
        self._size += len(text)
        self._buffer += text
        self._newlines += 0 if self._head else text.count(b"\n")
        if not self._head and (len(self._buffer) > WHOLE_LIMIT or self._newlines > _WHOLE_LINES):
            self._start = bytes(self._buffer[: 4 * EDGE])
            first_lines = self._buffer[:_HEAD].split(b"\n", _HEAD_LINES)[:_HEAD_LINES]
            self._head = self._take(min(_HEAD, sum(len(line) + 1 for line in first_lines)))
            self._shapes.update(map(hash, self._head.translate(None, _DIGITS).split(b"\n")))
        while self._head and len(self._buffer) > _TAIL + _CHUNK:
            self._scan_next(_CHUNK)

    def sample(self, unfinished: bytes = b"") -> Sample:
        """What has come so far, followed by `unfinished`, which is not kept."""
        # The ledger's baseline needs both ends at their full length, however short the lines are.
        tail = _decode(bytes(self._buffer[-4 * EDGE :]) + unfinished)[-EDGE:]
        if self._head:
            last_lines = self._buffer[-_TAIL:].rsplit(b"\n", _TAIL_LINES)[-_TAIL_LINES:]
            if (excess := len(self._buffer) - sum(len(line) + 1 for line in last_lines) + 1) > 0:
                self._scan_next(excess)
        rest = _decode(bytes(self._buffer) + unfinished)
        last_line = self._buffer_line + rest.count("\n") - (not rest or rest.endswith("\n"))
        size = self._size + len(unfinished)
        if not self._head:
            pieces = [(self._first_line, rest)] if rest else []
            return Sample(pieces, self._first_line, last_line, len(rest), True, rest[:EDGE], tail)
        between = sorted([*self._fragments, *self._windows.items()], key=lambda piece: piece[0])
        pieces = [(self._first_line, _decode(self._head)), *((at, _decode(line) + "\n") for at, line in between)]
        pieces += [(self._buffer_line, rest)] if rest else []
        return Sample(pieces, self._first_line, last_line, size, False, _decode(self._start)[:EDGE], tail)

    def _take(self, most: int) -> bytes:
        end = self._buffer.rfind(b"\n", 0, most) + 1 or most
        taken = bytes(self._buffer[:end])
        del self._buffer[:end]
        self._buffer_line += taken.count(b"\n")
        return taken

    def _scan_next(self, most: int) -> None:
        number = self._buffer_line
        chunk = self._take(most)
        if not chunk.endswith(b"\n"):
            self._keep_fragment(number, chunk)
            return
        shapes = chunk.translate(None, _DIGITS).split(b"\n")[:-1]
        new = {shape for shape in set(shapes) if hash(shape) not in self._shapes}
        if not new:
            return
        if len(self._shapes) < _MOST_SHAPES:
            self._shapes.update(map(hash, new))
        errors = self._new_errors(new) if self._error_room > 0 else []
        rare = new.difference(errors) if len(new) <= _MOST_RARE_IN_CHUNK and self._rare_room > 0 else set()
        if not errors and not rare:
            return
        # What follows the chunk is there for a trace that begins on its last lines.
        lines = (chunk + self._buffer[: 16 << 10]).split(b"\n")[:-1]
        for shape in errors:
            self._error_room -= self._keep(lines, number, shapes.index(shape), _AFTER_ERROR)
        for shape in sorted(rare):
            self._rare_room -= self._keep(lines, number, shapes.index(shape), _AFTER_RARE)

    def _keep_fragment(self, number: int, part_of_line: bytes) -> None:
        if len(self._fragments) < _MOST_FRAGMENTS:
            lowered = part_of_line.lower()
            if found := [position for word in _ALARM_WORDS if (position := lowered.find(word)) >= 0]:
                self._fragments.append((number, part_of_line[max(min(found) - _FRAGMENT, 0) : min(found) + _FRAGMENT]))

    def _new_errors(self, shapes: set[bytes]) -> list[bytes]:
        """One of each kind of alarming line not met before, where ids in hex do not make a new kind."""
        joined = b"\n".join(shapes)
        lowered = joined.lower()
        found: dict[bytes, bytes] = {}
        for word in _ALARM_WORDS:
            position = lowered.find(word)
            while position >= 0:
                start, end = lowered.rfind(b"\n", 0, position) + 1, lowered.find(b"\n", position)
                shape = joined[start:end] if end >= 0 else joined[start:]
                kind = shape[:_LONGEST_WINDOW_LINE].translate(None, b"abcdef")
                if kind not in self._error_shapes:
                    found[kind] = min(shape, found.get(kind, shape))
                position = lowered.find(word, end) if end >= 0 else -1
        kinds = sorted(found)[:_MOST_ERRORS_IN_CHUNK]
        self._error_shapes.update(kinds)
        return [found[kind] for kind in kinds]

    def _keep(self, lines: Sequence[bytes], first_number: int, index: int, after: int) -> int:
        added = 0
        for position in range(max(index - _BEFORE, 0), min(index + after + 1, len(lines))):
            if first_number + position not in self._windows:
                line = self._windows[first_number + position] = bytes(lines[position][:_LONGEST_WINDOW_LINE])
                added += len(line) + 1
        return added


def _decode(text: bytes) -> str:
    # A huge line is cut wherever its chunk ends, which can be inside a character.
    return text.decode(errors="ignore")
