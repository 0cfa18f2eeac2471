"""The JVM's stack traces, with their causes and suppressed exceptions."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from brainexec.parsing import Frame, Line, Output, Thrown, Trace, read_frame

from .reading import Cursor, chain_and_rest, message_length

SIGNATURE = re.compile(r"\s+at \S[^(]*\((?:[\w$ .-]+\.[a-z]+(?::\d+)?|Native Method|Unknown Source|<generated>)\)")

_HEAD = re.compile(
    r'\s*(?:Exception in thread ".*?" \S|Caused by: |Suppressed: '
    r"|(?:[a-z]\w*\.){2,}[A-Z][\w$]*(?::|$)|[\w$.]*(?:Exception|Error|Failure|Throwable)(?::|$))"
)
_CAUSE = re.compile(r"\s*(?:Caused by|Suppressed):(?: |$)")
_OMITTED = re.compile(r"\s+\.\.\. \d+ (?:more|common frames omitted)$")
_STACK = re.compile(f"{SIGNATURE.pattern}|{_OMITTED.pattern}")
_NEXT_HEAD = re.compile(rf"(?!\s){_HEAD.pattern}")
_FAMILIAR_PACKAGE = re.compile(
    r"(?:^|(?<=^Suppressed: )|(?<=\" ))"
    r"(?:java\.(?:lang|io|net|util(?:\.concurrent)?)|org\.(?:junit|opentest4j))\.(?=[A-Z])"
)
_MAIN_THREAD = 'Exception in thread "main" '


def parse(output: Output) -> Iterator[Trace]:
    return _traces(output.lines)


def read_chain(lines: Sequence[Line]) -> tuple[list[Thrown], list[Line]]:
    """The error that surfaced and then its causes, and the lines that are no part of a trace."""
    return chain_and_rest(_traces(lines), lines)


def read_report(lines: Sequence[Line]) -> tuple[list[Thrown], list[Line]]:
    """The chain in a test's report, which may open with any text, and the lines that it takes."""
    cursor = Cursor(lines)
    length = next((index for index, line in enumerate(lines) if _STACK.match(line.text)), len(lines))
    if not any(line.text for line in lines[:length]):
        return [], []
    chain = _chain(cursor, length)
    return chain, list(cursor.trace(chain).lines)


def short_head(text: str) -> str:
    """Without the package of an exception that everyone knows."""
    return _FAMILIAR_PACKAGE.sub("", text.strip().removeprefix(_MAIN_THREAD).removeprefix("Caused by: "), count=1)


def _traces(lines: Sequence[Line]) -> Iterator[Trace]:
    cursor = Cursor(lines)
    while cursor:
        if _HEAD.match(cursor.peek()) and (length := message_length(cursor, _STACK, _NEXT_HEAD)):
            yield cursor.trace(_chain(cursor, length))
        else:
            cursor.skip()


def _chain(cursor: Cursor, length: int) -> list[Thrown]:
    chain = [_thrown(cursor, length)]
    while _CAUSE.match(cursor.peek()):
        # Gradle sets a cause on the line beneath these words.
        if cursor.peek().strip() == "Caused by:" and cursor.peek(1):
            cursor.take()
        chain.append(_thrown(cursor, message_length(cursor, _STACK, _NEXT_HEAD) or 1))
    return [_without_quote(thrown, cause) for thrown, cause in zip_longest(chain, chain[1:])]


def _frame(text: str) -> Frame | None:
    return read_frame(text) if SIGNATURE.match(text) else None


def _thrown(cursor: Cursor, length: int) -> Thrown:
    margin = " " * cursor.lines[cursor.index].indent
    message = [text.removeprefix(margin) for text in cursor.take_many(length)]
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
        head = head.removesuffix(": " + cause.message[0].strip().removeprefix("Caused by: "))
    return replace(thrown, message=[short_head(head), *rest])
