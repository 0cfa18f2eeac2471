"""A chain of exceptions as the failure of a test."""

from collections.abc import Iterator, Sequence

from brainexec.parsing import Failure, Line, Thrown, is_library

_MOST_CAUSES = 2


def chain_failure(
    lines: Sequence[Line], name: str, chain: Sequence[Thrown], *, label: str = "FAIL", output: Sequence[str] = ()
) -> Failure:
    """`chain` starts with the error that surfaced."""
    surfaced, *causes = chain or [Thrown(())]
    # Of a long chain the root matters most, and it comes last.
    told = list(_new_causes(surfaced, causes))[-_MOST_CAUSES:]
    message = [*surfaced.message, *(text for cause in told for text in _describe(cause))]
    return Failure(lines, name, message, surfaced.frames, surfaced.source, output, label)


def _new_causes(surfaced: Thrown, causes: Sequence[Thrown]) -> Iterator[Thrown]:
    """A wrapper often quotes its cause, which then adds nothing unless it has a place in the user's code."""
    said = "\n".join(surfaced.message)
    for cause in causes:
        if cause.message and (_place(cause) or any(text.split(": ", 1)[-1] not in said for text in cause.message)):
            said += "\n" + cause.message[0]
            yield cause


def _describe(cause: Thrown) -> list[str]:
    first, *rest = cause.message
    return [f"caused by {first}  {_place(cause)}".rstrip(), *rest]


def _place(thrown: Thrown) -> str:
    return next((f"{frame.path}:{frame.line}" for frame in thrown.frames if not is_library(frame)), "")
