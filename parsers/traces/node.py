"""Errors as Node prints them: the code that threw, the stack, the error's properties and its causes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from brainexec.parsing import Frame, Line, Output, Thrown, Trace, is_library, read_frame

from .reading import Cursor, chain_and_rest, message_length

SIGNATURE = re.compile(r"\s+at .*(?::\d+:\d+\)?|\((?:<anonymous>|native|index \d+|node:\S+)\))(?: \{|,)?$")

_HEAD = re.compile(r"\s*(?:Uncaught )?(?:[A-Z]\w*)?(?:Error|Exception|error)(?: \[\w+\])?(?::|$)")
_STACKLESS = re.compile(r"\[\w*Error\b.*\] \{$")
_NEXT_ERROR = re.compile(rf"{_HEAD.pattern}|\S+\.[cm]?[jt]sx?:\d+$|node:\S+:\d+$|\S.* \w*Error: ")
_PLACE = re.compile(r"(?P<path>\S.*):(?P<line>\d+)$")
_CARETS = re.compile(r"\s*\^+$")
_OMITTED = re.compile(r"\s+\.\.\. (?:\d+ lines matching cause stack trace \.\.\.|collapsed \d+ duplicate lines)")
_CAUSE = re.compile(r"\s+\[?cause\]?: (?=\S)")
_PUNCTUATION = re.compile(r"\s*[\]}],?$")
_VERSION = re.compile(r"Node\.js v\d[\d.]*$")
_EMPTY_PROPERTY = re.compile(r"generatedMessage: |diff: 'simple'|\w+: (?:undefined|\[\])$")
_EXCERPT_LINES = 3
_MOST_PROPERTY_LINES = 400


def parse(output: Output) -> Iterator[Trace]:
    return _traces(output.lines)


def read_chain(lines: Sequence[Line]) -> tuple[list[Thrown], list[Line]]:
    """The error that surfaced and then its causes, and the lines that are no part of a trace."""
    return chain_and_rest(_traces(lines), lines)


def _traces(lines: Sequence[Line]) -> Iterator[Trace]:
    cursor = Cursor(lines)
    while cursor:
        place = _PLACE.match(cursor.peek()) if _CARETS.match(cursor.peek(2)) else None
        start = _EXCERPT_LINES + (not cursor.peek(_EXCERPT_LINES)) if place else 0
        if not (length := _message_length(cursor, start)):
            cursor.skip()
            continue
        code = cursor.peek(1).strip()
        cursor.take_many(start)
        surfaced, *causes = _chain(cursor, length)
        if place and not is_library(origin := Frame(place["path"].removeprefix("file://"), int(place["line"]))):
            known = any((frame.path, frame.line) == (origin.path, origin.line) for frame in surfaced.frames)
            surfaced = replace(surfaced, frames=surfaced.frames if known else [origin, *surfaced.frames], source=code)
        if _VERSION.match(cursor.peek(1)) and not cursor.peek():
            cursor.take_many(2)
        yield cursor.trace([surfaced, *causes])


def _frame(text: str) -> Frame | None:
    return read_frame(text.removesuffix(",")) if SIGNATURE.match(text) else None


def _message_length(cursor: Cursor, start: int) -> int:
    """The lines from an error's name down to its stack, or 0 if there is no such thing at `start`."""
    if _STACKLESS.match(cursor.peek(start)):
        return 1
    return message_length(cursor, SIGNATURE, _NEXT_ERROR, start) if _HEAD.match(cursor.peek(start)) else 0


def _chain(cursor: Cursor, length: int) -> list[Thrown]:
    indent = cursor.lines[cursor.index].indent
    message = [text.removeprefix(" " * indent) for text in cursor.take_many(length)]
    frames = []
    last = message[0]
    if _STACKLESS.match(last):
        message[0] = last[1:].removesuffix("] {")
    while (frame := _frame(cursor.peek())) or _OMITTED.match(cursor.peek()):
        frames += [frame] if frame else []
        last = cursor.take()
    parts: list[tuple[list[str], list[Frame], list[str]]] = [(message, frames, [])]
    for text in cursor.take_many(_block_length(cursor, indent) if last.endswith(" {") else 0):
        if frame := _frame(text):
            parts[-1][1].append(frame)
        elif (cause := _CAUSE.match(text)) or (_HEAD.match(text) and not text.lstrip().startswith("error")):
            parts.append(([text[cause.end() if cause else 0 :].strip().removesuffix(" {")], [], []))
        elif not _OMITTED.match(text) and text.strip() != "[errors]: [":
            parts[-1][2].append(text.strip())
    return [Thrown([*said, *_properties(fields, "\n".join(said))], stack) for said, stack, fields in parts]


def _block_length(cursor: Cursor, indent: int) -> int:
    """Down to the closing brace, or 0 if the block is broken."""
    for ahead in range(_MOST_PROPERTY_LINES):
        text = cursor.peek(ahead)
        if text == " " * indent + "}":
            return ahead + 1
        if text and not text.startswith(" " * (indent + 1)):
            break
    return 0


def _properties(fields: list[str], message: str) -> list[str]:
    """In one line, without those whose values the message gives."""
    unopened = sum(map("".join(fields).count, "]}")) - sum(map("".join(fields).count, "[{"))
    while unopened > 0 and fields and _PUNCTUATION.match(fields[-1]):
        fields, unopened = fields[:-1], unopened - 1
    kept = []
    for field in fields:
        quoted = field.rstrip(",").partition(": '")[2].removesuffix("'")
        if not (quoted and quoted in message) and not _EMPTY_PROPERTY.match(field.rstrip(",")):
            kept.append(field)
    text = " ".join(kept).rstrip(",")
    return [text] if text else []
