"""The report of one failed test, in any of pytest's traceback styles."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from textwrap import dedent

from brainexec.parsing import Failure, Frame, Line, Thrown, is_library, matching, quiet, read_frame, texts

from ..traces.python import read_chain
from .chains import chain_failure, read_whole_chain
from .pytest_assertions import tidy_message
from .pytest_layout import CAPTURED

MARKED = re.compile(r"E(?:   |$)")
LOCATION = re.compile(
    r"(?P<path><[^>]+>|(?:[A-Za-z]:)?[^\s:>][^:]*\.\w+):(?P<line>\d+)(?:: in (?P<function>\S+)|: (?P<kind>[\w.]+)|:)?$"
)
_CHAINED = re.compile(r"The above exception was the direct cause|During handling of the above exception")
_FILLER = re.compile(
    r"(?:_ )+_?$|\[gw\d+\] \w+ -- Python |ImportError while importing test module |Hint: make sure your test modules"
    r"|Traceback:$|file .+, line \d+$|\s*[~^]+$|\s*\?\?\?$|!!! Recursion detected"
)
_VARIABLE = re.compile(r"(?P<name>[\w.@]+) += (?P<value>.*)")
_SHORT_STYLE_LOCAL = re.compile(r" {8}(?=[\w.@ ]{10} = |\w{10,} = )(?P<name>[\w.@]+) += (?P<value>.*)")
_OPAQUE = re.compile(r"<.*(?: at 0x\w+|testMethod=\w+)>$|<(?:class|module) ")
_NATIVE = re.compile(r"(?:  \+ Exception Group )?Traceback \(most recent call last\):$")
_DOCTEST_SOURCE = re.compile(r"(?:\d{3,}|\?\?\?)(?: +(?:>>> (?P<example>.*))?|$)")
_OUTPUT_RULE = re.compile(rf"{CAPTURED.pattern}|\++ Timeout \++$|~+ Stack of .+ ~+$")
_LONGEST_STATEMENT = 120
_MOST_LOCALS = 12


@dataclass(slots=True)
class _Entry:
    """One frame of a traceback. The long style puts its place last, the short style first."""

    frame: Frame | None = None
    statement: list[str] = field(default_factory=list)
    variables: list[str] = field(default_factory=list)


def read_report(lines: Sequence[Line], name: str, label: str) -> Failure:
    """`lines` are those under the report's heading."""
    split = next((index for index, line in enumerate(lines) if CAPTURED.match(line.text)), len(lines))
    body, captured = lines[:split], lines[split:]
    output = list(_printed(captured))
    filler = [line for line, _ in matching(body[:1], _FILLER)]
    body = body[len(filler) :]
    if any(matching(body, MARKED)):
        chain, claimed = _read_styled(body)
    elif any(_DOCTEST_SOURCE.match(line.text) for line in body[:2]):
        chain, claimed = [_read_doctests(body)], list(body)
    elif any(matching(body, _NATIVE)):
        chain, claimed = read_whole_chain(body), list(body)
        chain[0] = replace(chain[0], message=tidy_message(chain[0].message, chain[0].source))
    else:
        chain, claimed = [Thrown(texts(body))], list(body)
    return chain_failure([*filler, *claimed, *captured], name, chain, label=label, output=output)


def _read_styled(body: Sequence[Line]) -> tuple[list[Thrown], list[Line]]:
    claimed: list[Line] = []
    tracebacks: list[list[Line]] = [[]]
    for line in body:
        if _CHAINED.match(line.text):
            claimed.append(line)
            tracebacks.append([])
        else:
            tracebacks[-1].append(line)
    return [_read_traceback(lines, claimed) for lines in reversed(tracebacks)], claimed


def _read_traceback(lines: Sequence[Line], claimed: list[Line]) -> Thrown:
    entries = [_Entry()]
    message: list[str] = []
    in_value = False
    for line in lines:
        text, entry = line.text, entries[-1]
        if MARKED.match(text) or (message and text.startswith(">       ") and "fixtures" in text):
            message.append(text[1:])
        elif _FILLER.match(text) or not text:
            if text.startswith("_"):
                entries.append(_Entry())
        elif place := LOCATION.match(text):
            frame = Frame(place["path"], int(place["line"]), place["function"] or "")
            if place["function"] or entry.frame:
                entries.append(_Entry(frame))
            else:
                entry.frame = frame
        elif variable := _VARIABLE.match(text) or (entry.frame and _SHORT_STYLE_LOCAL.match(text)):
            # Arguments come before the code and are always printed. What follows it is from --showlocals.
            if entry.statement and variable["name"].isidentifier() and not _OPAQUE.match(variable["value"]):
                entry.variables.append(f"{variable['name']} = {variable['value']}")
            in_value = True
        elif text.startswith((">", "  ")):
            if text.startswith(">") or ((entry.statement or entry.frame) and not message and not entry.variables):
                entry.statement.append(text[1:].strip())
            in_value = in_value and not text.startswith(">")
        elif not (in_value and quiet([line])):
            continue
        claimed.append(line)
    return _thrown(entries, dedent("\n".join(message)).split("\n"))


def _thrown(entries: Sequence[_Entry], message: list[str]) -> Thrown:
    placed = [(entry.frame, entry) for entry in reversed(entries) if entry.frame]
    frames = [frame for frame, _ in placed]
    unplaced = _Entry() if placed else entries[-1]
    own = next((entry for frame, entry in placed if not is_library(frame)), unplaced)
    source = _joined(own.statement)
    # A syntax error has its place and its code in the message.
    if message[0].startswith(" ") and (unparsable := read_frame(message[0])):
        frames.insert(0, unparsable)
        code = [text.strip() for text in message[1:] if text.startswith(" ")]
        source, message = code[0] if code else "", [text for text in message if not text.startswith(" ")]
    variables = [f"locals: {'; '.join(own.variables[:_MOST_LOCALS])}"] if own.variables else []
    if len(own.variables) > _MOST_LOCALS:
        variables[0] += f"; and {len(own.variables) - _MOST_LOCALS} more"
    return Thrown([*tidy_message(message, source), *variables], frames, source)


def _joined(statement: Sequence[str]) -> str:
    whole = " ".join(statement)
    if len(whole) > _LONGEST_STATEMENT and len(statement) > 1:
        return f"{whole[:_LONGEST_STATEMENT]}…"
    return "" if whole == "assert (" else whole


def _read_doctests(body: Sequence[Line]) -> Thrown:
    """With --doctest-continue-on-failure one report holds several examples, each ending with its place."""
    ends = [index + 1 for index, line in enumerate(body) if LOCATION.match(line.text)]
    first, *others = [_read_doctest(body[start:end]) for start, end in pairwise([0, *ends[:-1], len(body)])]
    message = list(first.message)
    for other in others:
        place = "".join(f"  {frame.path}:{frame.line}" for frame in other.frames[-1:])
        message += [f"> {other.source}{place}", *other.message]
    return replace(first, message=message)


def _read_doctest(body: Sequence[Line]) -> Thrown:
    """The text that leads up to the example is numbered, and the example is the last of it."""
    source, kind, frames = "", "", []
    told: list[Line] = []
    for line in body:
        if place := LOCATION.match(line.text):
            frames.append(Frame(place["path"], int(place["line"])))
            kind = place["kind"]
        elif not told and (numbered := _DOCTEST_SOURCE.match(line.text)):
            source = numbered["example"] or source
        else:
            told.append(line)
    chain, others = read_chain(told)
    raised = [text for thrown in chain for text in thrown.message]
    message = [text for text in texts(others) if not (raised and text.startswith("UNEXPECTED EXCEPTION"))]
    inner = [frame for thrown in chain[:1] for frame in thrown.frames]
    return Thrown([*message, *raised] if raised or not kind else [kind, *message], [*inner, *frames], source)


def _printed(captured: Sequence[Line]) -> Iterator[str]:
    """Without the library frames of any traceback that was logged."""
    frame_indent = None
    for line in captured:
        if (frame := read_frame(line.text)) and is_library(frame):
            frame_indent = line.indent
        elif frame_indent is None or line.indent <= frame_indent:
            frame_indent = None
            if line.text and not _OUTPUT_RULE.match(line.text):
                yield line.text
