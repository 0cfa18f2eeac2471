"""The JVM's stack traces, with their causes and suppressed exceptions."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from brainexec.parsing import Frame, Line, Output, Thrown, Trace, read_frame

from .reading import MOST_MESSAGE_LINES, Cursor, chain_and_rest

SIGNATURE = re.compile(r"\s+at \S[^(]*\((?:[\w$ .-]+\.[a-z]+(?::\d+)?|Native Method|Unknown Source|<generated>)\)")

_HEAD = re.compile(
    r'\s*(?:Exception in thread ".*?" \S|Caused by: |Suppressed: '
    r"|(?:[a-z]\w*\.){2,}[A-Z][\w$]*(?::|$)|[\w$.]*(?:Exception|Error|Failure|Throwable)(?::|$))"
)
_CAUSE = re.compile(r"\s*(?:Caused by|Suppressed): ")
_OMITTED = re.compile(r"\s+\.\.\. \d+ (?:more|common frames omitted)$")
_FAMILIAR_PACKAGE = re.compile(
    r"\b(?:java\.(?:lang|io|net|util(?:\.concurrent)?)|org\.(?:junit|opentest4j))\.(?=[A-Z])"
)
_MAIN_THREAD = 'Exception in thread "main" '


def parse(output: Output) -> Iterator[Trace]:
    return _traces(output.lines)


def read_chain(lines: Sequence[Line]) -> tuple[list[Thrown], list[Line]]:
    """The error that surfaced and then its causes, and the lines that are no part of a trace."""
    return chain_and_rest(_traces(lines), lines)


def short_head(text: str) -> str:
    """Without the package of an exception that everyone knows."""
    text = text.strip().removeprefix(_MAIN_THREAD).removeprefix("Caused by: ")
    name, colon, message = text.partition(": ")
    return _FAMILIAR_PACKAGE.sub("", name) + colon + message


def _traces(lines: Sequence[Line]) -> Iterator[Trace]:
    cursor = Cursor(lines)
    while cursor:
        if not _HEAD.match(cursor.peek()) or not (length := _message_length(cursor)):
            cursor.skip()
            continue
        chain = [_thrown(cursor, length)]
        while _CAUSE.match(cursor.peek()):
            chain.append(_thrown(cursor, _message_length(cursor) or 1))
        yield cursor.trace([_without_quote(thrown, cause) for thrown, cause in zip_longest(chain, chain[1:])])


def _frame(text: str) -> Frame | None:
    return read_frame(text) if SIGNATURE.match(text) else None


def _message_length(cursor: Cursor) -> int:
    """The lines down to the stack, or 0 if none follows."""
    for ahead in range(1, MOST_MESSAGE_LINES):
        text = cursor.peek(ahead)
        if _frame(text) or _OMITTED.match(text):
            return ahead
        if _HEAD.match(text) and not text.startswith((" ", "\t")):
            break
    return 0


def _thrown(cursor: Cursor, length: int) -> Thrown:
    message = cursor.take_many(length)
    frames = []
    while cursor:
        if frame := _frame(cursor.peek()):
            frames.append(frame)
        elif not _OMITTED.match(cursor.peek()):
            if _HEAD.match(cursor.peek()) or not _frame(cursor.peek(1)):
                break
            cursor.skip()
            continue
        cursor.take()
    return Thrown(message, frames)


def _without_quote(thrown: Thrown, cause: Thrown | None) -> Thrown:
    """A wrapper with no message of its own repeats its cause's."""
    head, *rest = thrown.message
    if cause:
        head = head.removesuffix(cause.message[0].strip().removeprefix("Caused by"))
    return replace(thrown, message=[short_head(head), *rest])
