""".NET's unhandled exceptions, with their inner exceptions."""

import re
from collections.abc import Iterator

from brainexec.parsing import Frame, Output, Thrown, Trace, read_frame

from .reading import Cursor, message_length

SIGNATURE = re.compile(r" +at [\w.`+<>$|\[\],]+\(.*\)(?: in .+:line \d+)?$")
STACK_FILLER = re.compile(rf"{SIGNATURE.pattern}|\s*-{{3,5}} (?:End of |Inner Stack Trace)")

_HEAD = re.compile(r"Unhandled [Ee]xception[.:] |\s*(?:[A-Z]\w*\.)+\w*Exception(?: \(\w+\))?: ")
_INNER = " ---> "
_END_OF_INNER = "--- End of inner exception"


def parse(output: Output) -> Iterator[Trace]:
    cursor = Cursor(output.lines)
    while cursor:
        if _HEAD.match(cursor.peek()) and (length := message_length(cursor, SIGNATURE, _HEAD)):
            yield cursor.trace(_chain(cursor, length))
        else:
            cursor.skip()


def _chain(cursor: Cursor, length: int) -> list[Thrown]:
    """The messages come outermost first, and the stacks innermost first."""
    messages = "\n".join(cursor.take_many(length)).split(_INNER)
    stacks: list[list[Frame]] = [[]]
    while STACK_FILLER.match(cursor.peek()):
        text = cursor.take()
        if _END_OF_INNER in text and len(stacks) < len(messages):
            stacks.append([])
        elif frame := read_frame(text):
            stacks[-1].append(frame)
    stacks += [[]] * (len(messages) - len(stacks))
    return [Thrown(text.strip().split("\n"), stack) for text, stack in zip(messages, reversed(stacks), strict=True)]
