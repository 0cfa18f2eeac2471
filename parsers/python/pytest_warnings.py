"""Python's warnings, as pytest sums them up or as they were printed before it took over."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from brainexec.parsing import (
    INDENTED,
    Finding,
    Frame,
    Line,
    Noise,
    Note,
    Rank,
    grouped,
    is_library,
    listed,
    matching,
    plural,
    quiet,
    relative_path,
    sections,
)

DOCS = re.compile(r"-- Docs: https://docs\.pytest\.org/")
_WARNING = r"(?P<path>\S.*?):(?P<line>\d+): (?P<message>\w*(?:Warning|Deprecat|Removed)\w*:.*)"
_SUMMED_UP = re.compile(rf"  {_WARNING}")
_PRINTED = re.compile(_WARNING)
_RAISED_BY = re.compile(r"[^\s:]+(?:::\S.*|:\d+|: \d+ warnings?|\.py)$|<[^>]+>:\d+$")
_WARN_CALL = re.compile(r"  \S*warn")
_ADVICE = re.compile(
    r" *(?:The event loop scope for asynchronous fixtures will default"
    r"|You can register custom marks|See Pydantic V2 Migration Guide|Enable tracemalloc to get"
    r"|See https://docs\.pytest\.org).*"
)
_PACKAGES = re.compile(r".*[/\\](?:site|dist)-packages[/\\]")
_MOST_WARNINGS = 8
_MOST_PLACES = 3
_LONGEST_MESSAGE = 300
_MOST_PRINTED_LINES = 4


@dataclass(frozen=True, slots=True)
class _Warning:
    lines: Sequence[Line]
    frame: Frame
    message: str


def read_warnings_summary(lines: Sequence[Line], cwd: str) -> Iterator[Finding]:
    warnings = []
    for each in sections(lines, _SUMMED_UP, within=INDENTED):
        # The code that warned is indented further than the rest of the message.
        more = [line.text.strip() for line in each.body if line.indent == each.head.indent]
        raised = [line.text.strip() for line in each.body if line.indent > each.head.indent]
        text = " ".join([each.match["message"], *more, *raised[:-1]])
        warnings.append(_warning(each.lines, each.match, text, " ".join(more[-1:])))
    yield Noise([line for line in lines if _RAISED_BY.match(line.text) or DOCS.match(line.text)])
    yield from _notes(warnings, cwd)


def read_printed_warnings(lines: Sequence[Line], cwd: str) -> Iterator[Finding]:
    warnings = []
    for each in sections(lines, _PRINTED):
        following = each.body[:_MOST_PRINTED_LINES]
        if call := next(matching(following, _WARN_CALL), None):
            between = following[: following.index(call[0])]
            more = [line for line in between if _ADVICE.match(line.text) or quiet([line])]
            text = " ".join([each.match["message"], *(line.text for line in more)]).rstrip()
            warnings.append(_warning([each.head, *more, call[0]], each.match, text))
    yield from _notes(warnings, cwd)


def _warning(lines: Sequence[Line], match: re.Match[str], text: str, ending: str = "") -> _Warning:
    """A long message keeps its ending, which names the error if it holds a traceback."""
    text = _ADVICE.sub("", text)
    if len(text) > _LONGEST_MESSAGE:
        ending = ending if "Traceback" in text else ""
        text = f"{text[:_LONGEST_MESSAGE]}… {ending}".rstrip()
    return _Warning(lines, Frame(match["path"], int(match["line"])), text)


def _place(frame: Frame, cwd: str) -> str:
    path = relative_path(frame.path, cwd)
    return f"{_PACKAGES.sub('', path)}:{frame.line}"


def _notes(warnings: Sequence[_Warning], cwd: str) -> Iterator[Note]:
    """The user's own come first."""
    groups = grouped(sorted(warnings, key=lambda each: is_library(each.frame)), lambda each: each.message)
    for alike in groups[:_MOST_WARNINGS]:
        places = dict.fromkeys(_place(each.frame, cwd) for each in alike)
        text = f"{listed(list(places), _MOST_PLACES)}: {alike[0].message}"
        yield Note([line for each in alike for line in each.lines], text, Rank.WARNING)
    if rest := groups[_MOST_WARNINGS:]:
        kinds = list(dict.fromkeys(alike[0].message.partition(":")[0] for alike in rest))
        text = f"{plural(len(rest), 'other warning')}: {listed(kinds, _MOST_WARNINGS)}"
        yield Note([line for alike in rest for each in alike for line in each.lines], text, Rank.WARNING)
