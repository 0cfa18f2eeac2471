"""The stacks that faulthandler prints when the interpreter dies in a test."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from brainexec.parsing import Failure, Line, read_frame, sections

# It starts wherever the progress line stood.
_FATAL = re.compile(r"(?P<before>.*?)(?P<error>(?:Fatal Python error|Windows fatal exception): .+)")
_PASSES_ONLY = re.compile(r"(?:\S+\.py )?[.sx]*$")
_THREAD = re.compile(r"(?P<current>Current t|T)hread 0x\w+ .*\(most recent call first\):$")
_DUMP = re.compile(rf"$|{_THREAD.pattern}|  File \"|  <no Python frame>|  \.\.\.$|Extension modules: ")
_RUNNER = re.compile(r"[/\\](?:_pytest|pluggy|unittest)[/\\]")


def read_crashes(lines: Sequence[Line]) -> Iterator[Failure]:
    for dump in sections(lines, _FATAL, within=_DUMP):
        current = [thread for thread in sections(dump.body, _THREAD) if thread.match["current"] != "T"]
        stack = [frame for thread in current for line in thread.body if (frame := read_frame(line.text))]
        frames = list(takewhile(lambda frame: not _RUNNER.search(frame.path), stack))
        if frames and len(frames) < len(stack):
            message = dump.match["error"] if _PASSES_ONLY.match(dump.match["before"]) else dump.head.text
            yield Failure(dump.lines, frames[-1].function, [message], frames, label="CRASH in")
