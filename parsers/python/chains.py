"""A chain of exceptions as the failure of a test."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from brainexec.parsing import Failure, Line, Thrown, is_library

from ..traces.python import read_chain

_SHORTEST_QUOTE = 12


def read_whole_chain(report: Sequence[Line]) -> list[Thrown]:
    """In a test's report, whatever is not a traceback is the rest of the message. Never empty."""
    chain, others = read_chain(report)
    surfaced, *causes = chain or [Thrown(())]
    return [replace(surfaced, message=[*surfaced.message, *(line.text for line in others if line.text)]), *causes]


def chain_failure(
    lines: Sequence[Line], name: str, chain: Sequence[Thrown], *, label: str = "FAIL", output: Sequence[str] = ()
) -> Failure:
    """`chain` starts with the error that surfaced."""
    surfaced, *causes = chain or [Thrown(())]
    message = [*surfaced.message, *(text for cause in _new_causes(surfaced, causes) for text in _describe(cause))]
    return Failure(lines, name, message, surfaced.frames, surfaced.source, output, label)


def _new_causes(surfaced: Thrown, causes: Sequence[Thrown]) -> Iterator[Thrown]:
    """A wrapper often quotes its cause, which then adds nothing unless it has a place in the user's code."""
    said = "\n".join(surfaced.message)
    for cause in causes:
        if cause.message and (_place(cause) or not all(_is_quoted(text, said) for text in cause.message)):
            said += "\n" + cause.message[0]
            yield cause


def _is_quoted(text: str, said: str) -> bool:
    without_class = text.split(": ", 1)[-1]
    return (without_class if len(without_class) >= _SHORTEST_QUOTE else text) in said


def _describe(cause: Thrown) -> list[str]:
    first, *rest = cause.message
    return [f"caused by {first}  {_place(cause)}".rstrip(), *rest]


def _place(thrown: Thrown) -> str:
    return next((f"{frame.path}:{frame.line}" for frame in thrown.frames if not is_library(frame)), "")
