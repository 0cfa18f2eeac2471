"""What a Rust test printed before it failed, as both `cargo test` and nextest show it."""

import re
from collections.abc import Sequence

from brainexec.parsing import Failure, Frame, Line, texts

from ..traces.rust import read_chain
from .cargo import CHATTER, CRATE, FINISHED
from .rustc import read_rustc

_CHATTER = re.compile(r"Test executable failed \(exit status: 101\)|stderr:$|stdout:$| +panic message: ")
_VERDICT = re.compile(
    r"Error: |note: (?:panic did not contain|test did not panic)|fatal runtime error: |thread '.*has overflowed its"
)
_NO_PANIC = re.compile(r"note: (?P<message>test did not panic as expected) at (?P<path>.+):(?P<line>\d+):\d+$")
_NOT_COMPILED = "Couldn't compile the test."
_THREAD = re.compile(r"^thread '.*?'(?: \(\d+\))? panicked(?: at \S+:\d+:\d+)?(?:: ?|$)")


def read_test_failure(lines: Sequence[Line], name: str, body: Sequence[Line], label: str = "FAIL") -> Failure:
    body = [line for line in body if not any(each.match(line.text) for each in (_CHATTER, CRATE, FINISHED))]
    if any(line.text == _NOT_COMPILED for line in body):
        return Failure(lines, name, _compiler_errors(body), label=label)
    chain, rest = read_chain(body)
    frames = list(chain[0].frames) if chain else []
    message = []
    for thrown in chain:
        if thrown is not chain[0] and thrown.frames:
            message.append(f"also panicked at {thrown.frames[0].path}:{thrown.frames[0].line}")
        message += [_THREAD.sub("", text) for text in thrown.message]
    start = next((index for index, line in enumerate(rest) if _VERDICT.match(line.text)), len(rest) if chain else 0)
    for text in texts(rest[start:]):
        if calm := _NO_PANIC.match(text):
            frames.append(Frame(calm["path"], int(calm["line"])))
        message.append(calm["message"] if calm else text)
    message = [text.removeprefix("note: ") for text in message if text]
    return Failure(lines, name, message, frames, output=texts(rest[:start]), label=label)


def _compiler_errors(body: Sequence[Line]) -> list[str]:
    """A doc test is compiled when it is run."""
    diagnostics = list(read_rustc(body))
    read = {line.number for each in diagnostics for line in each.lines}
    message = texts(line for line in body if line.number not in read and not CHATTER.match(line.text))
    for each in diagnostics:
        place = f"{each.path}:{each.line}" if each.path else ""
        message.append(" ".join(filter(None, (place, each.severity, each.code, each.message))))
        message += [f"  > {each.source}"] if each.source else []
        message += [f"  {note}" for note in each.notes]
    return message
