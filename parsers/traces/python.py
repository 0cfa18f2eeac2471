"""Python's tracebacks: chained, grouped, of syntax errors, and as faulthandler dumps them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from brainexec.parsing import Frame, Line, Output, Thrown, Trace, is_library, read_frame

from .reading import MOST_MESSAGE_LINES, Cursor, chain_and_rest

SIGNATURE = re.compile(r'[\s|]*File ".+", line \d')

_HEADER = re.compile(r"\s*(?:Exception Group )?Traceback \(most recent call last\):$")
_ERROR = re.compile(r"\s*(?:[\w<>]+\.)*(?:_?[A-Z]\w*|\w*error|timeout)(?::(?: |$)|$)")
_DETAIL = re.compile(r"(?:DETAIL|HINT|CONTEXT|LINE \d+):|\[(?:SQL|parameters): |\(Background on this error at: ")
_LINK = re.compile(r"\s*(?:The above exception was the direct cause|During handling of the above exception, another)")
_REPEATED = re.compile(r"\s*\[Previous line repeated \d+ more times?\]$")
_VARIABLE = re.compile(r"\w+ = ")
_CARETS = re.compile(r"[\s^~]*$")
_GROUP = re.compile(r"\s*[+|] Exception Group Traceback \(most recent call last\):$| +\| \w*ExceptionGroup: ")
_GUTTER = re.compile(r" +(?:[|+](?: |$)|\+[-+]{3,}(?: (?:\d+|\.\.\.) -+)?$)")
_FATAL = re.compile(r"Fatal Python error: |Windows fatal exception: |Timeout \(\d+:[\d:.]+\)!$")
_THREAD = re.compile(
    r"(?:(?P<current>Current thread)|Thread|Stack)(?: 0x\w+)?(?: \[.*\])? \(most recent call first\):$"
)
_DUMP_FILLER = re.compile(r"  (?:<no Python frame>|Garbage-collecting|\.\.\.)$|Extension modules: .*\(total: \d+\)$")


def parse(output: Output) -> Iterator[Trace]:
    return _traces(output.lines)


def read_chain(lines: Sequence[Line]) -> tuple[list[Thrown], list[Line]]:
    """The error that surfaced and then its causes, and the lines that are no part of a traceback."""
    return chain_and_rest(reversed(list(_traces(lines))), lines)


def _traces(lines: Sequence[Line]) -> Iterator[Trace]:
    cursor = Cursor(lines)
    while cursor:
        if _THREAD.match(cursor.peek()) or (
            _FATAL.match(cursor.peek()) and _THREAD.match(cursor.peek(1) or cursor.peek(2))
        ):
            yield cursor.trace(_dump(cursor))
        elif _starts_traceback(cursor):
            yield cursor.trace(_chain(cursor))
        else:
            cursor.skip()


def _frame(text: str) -> Frame | None:
    return read_frame(text) if text.lstrip().startswith('File "') else None


def _starts_traceback(cursor: Cursor) -> bool:
    """A syntax error has no header, and elsewhere it may be cut off or glued to another line."""
    text = cursor.peek()
    return bool(_frame(text) or _GROUP.match(text) or (_HEADER.match(text) and _frame(cursor.peek(1))))


def _chain(cursor: Cursor) -> list[Thrown]:
    chain: list[Thrown] = []
    while True:
        chain[:0] = _group(cursor) if _GROUP.match(cursor.peek()) else [_traceback(cursor)]
        distance = _distance_to_link(cursor)
        if distance is None:
            return chain
        chain[0] = replace(chain[0], message=[*chain[0].message, *cursor.take_many(distance)])
        cursor.take()
        while cursor and not cursor.peek():
            cursor.take()
        if not _starts_traceback(cursor):
            return chain


def _distance_to_link(cursor: Cursor) -> int | None:
    """Whatever stands between an error and the words that link it to the next is the rest of its message.

    A link that leads to an error in another style, such as pytest's, belongs to a later report.
    """
    for ahead in range(MOST_MESSAGE_LINES):
        text = cursor.peek(ahead)
        if _LINK.match(text):
            following = cursor.peek(ahead + 1) or cursor.peek(ahead + 2)
            is_adjacent = not any(map(cursor.peek, range(ahead)))
            return ahead if is_adjacent or "Traceback (" in following or _frame(following) else None
        if "Traceback (" in text or _frame(text):
            break
    return None


def _traceback(cursor: Cursor) -> Thrown:
    if _HEADER.match(cursor.peek()):
        cursor.take()
    stack: list[tuple[Frame, list[str]]] = []
    repeats: list[str] = []
    indent = 0
    while cursor:
        text = cursor.peek()
        if frame := _frame(text):
            indent = cursor.lines[cursor.index].indent
            stack.append((frame, []))
        elif _REPEATED.match(text):
            repeats = [text.strip().replace("Previous line", "frame")]
        elif stack and text.startswith(" " * (indent + 2)):
            stack[-1][1].extend([] if _CARETS.match(text) else [text[indent + 2 :]])
        elif text and _frame(cursor.peek(1)) and not _ERROR.match(text) and "Traceback (" not in text:
            cursor.skip()
            continue
        else:
            break
        cursor.take()
    stack.reverse()
    beneath = next((rows for frame, rows in stack if not is_library(frame)), [])
    source, variables = _code_and_locals(beneath)
    return Thrown([*_message(cursor), *repeats, *variables], [frame for frame, _ in stack], source)


def _code_and_locals(rows: Sequence[str]) -> tuple[str, list[str]]:
    """With `--locals`, a frame's variables follow its code."""
    end = next((index for index, text in enumerate(rows) if index and _VARIABLE.match(text)), len(rows))
    variables = [text.strip() for text in rows[end:] if not text.startswith("self = <")]
    return " ".join(text.strip() for text in rows[:end]), [f"locals: {', '.join(variables)}"] if variables else []


def _message(cursor: Cursor) -> list[str]:
    """Nothing marks the end of a message, so only lines that plainly go on with it are taken."""
    if not _ERROR.match(cursor.peek()):
        return []
    indent = cursor.lines[cursor.index].indent
    message = [cursor.take()[indent:]]
    while len(message) < MOST_MESSAGE_LINES and not _starts_traceback(cursor):
        if not cursor.peek().startswith(" " * (indent + 1)) and not _DETAIL.match(cursor.peek()):
            break
        message.append(cursor.take().removeprefix(" " * indent))
    return message


def _group(cursor: Cursor) -> list[Thrown]:
    """An exception group, then its members."""
    bare = []
    while gutter := _GUTTER.match(cursor.peek()):
        line = cursor.lines[cursor.index]
        bare.append(replace(line, text=cursor.take()[gutter.end() :]))
    if not bare:  # The output's own indentation was stripped from the header.
        return [Thrown([cursor.take()])]
    inner = Cursor([line for line in bare if not _HEADER.match(line.text) and not _LINK.match(line.text)])
    members: list[Thrown] = []
    while inner:
        if _frame(inner.peek()) or _ERROR.match(inner.peek()):
            members.append(_traceback(inner))
        elif text := inner.take():
            last = members.pop() if members else Thrown([])
            members.append(replace(last, message=[*last.message, text]))
    return members or [Thrown([])]


def _dump(cursor: Cursor) -> list[Thrown]:
    """The stack of the thread that crashed or, after a time-out, of the first that is in the user's code."""
    message = [cursor.take()] if _FATAL.match(cursor.peek()) else []
    stacks: list[list[Frame]] = [[]]
    current: list[Frame] = []
    while cursor:
        text = cursor.peek()
        if thread := _THREAD.match(text):
            stacks.append([])
            current = stacks[-1] if thread["current"] else current
        elif frame := _frame(text):
            stacks[-1].append(frame)
        elif text and not _DUMP_FILLER.match(text):
            break
        cursor.take()
    own = [stack for stack in stacks if not all(map(is_library, stack))]
    shown = current or (own or stacks)[-1]
    others = [Thrown(["Also running:"], stack) for stack in own if stack is not shown]
    return [Thrown(message or ["Stack dump:"], shown), *others]
