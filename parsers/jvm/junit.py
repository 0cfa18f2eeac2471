"""A failed JVM test, as Maven and Gradle both report it."""

from collections.abc import Sequence

from brainexec.parsing import Failure, Line, Thrown, is_library

_MOST_CAUSES = 3


def junit_failure(
    lines: Sequence[Line], name: str, chain: Sequence[Thrown], *, label: str = "FAIL", output: Sequence[str] = ()
) -> Failure:
    surfaced, *causes = chain or [Thrown(())]
    message = list(surfaced.message)
    known = {(frame.path, frame.line) for frame in surfaced.frames}
    # Of a long chain the root matters most, and it comes last.
    for cause in causes[-_MOST_CAUSES:]:
        own = [(frame.path, frame.line) for frame in cause.frames if not is_library(frame)]
        place = "{}:{}".format(*own[0]) if own and own[0] not in known else ""
        head, *rest = cause.message
        message += [f"{'' if head.startswith('Suppressed') else 'caused by '}{head}  {place}".rstrip(), *rest]
    return Failure(lines, name, message, surfaced.frames, output=output, label=label)
