"""What the reports of bundlers share: the files written, code frames, and the bundler's own stack."""

import re
from collections.abc import Iterable, Sequence

from brainexec.parsing import Line, Noise, Note, is_library, read_frame

SIZE = r"(?P<size>(?P<amount>\d[\d,]*(?:\.\d+)?) ?(?P<unit>(?i:[kmg]i?b|bytes|b)))"
CODE_FRAME = (re.compile(r" *> *\d+ \|(?P<source>.*)"), re.compile(r" *\d+ \|| +\|[\s^~]*$"))
"""For `DiagnosticFormat.more`: an excerpt in Babel's style."""

_LARGEST = 5
_PREFIXES = "bkmg"


def written_files(found: Sequence[tuple[Line, re.Match[str]]]) -> Note:
    """The largest of the files. Matches name a `path` and a `SIZE`, and may add a `remark`."""
    matches = [match for _, match in found]
    shown = matches
    if len(matches) > _LARGEST + 1:
        shown = sorted(matches, key=lambda match: (match["path"].endswith(".map"), -_bytes(match)))[:_LARGEST]
    rows = [" ".join(f"{each['path']} {each['size']} {each.groupdict().get('remark') or ''}".split()) for each in shown]
    if len(shown) < len(matches):
        rows.insert(0, f"{len(matches)} files, the largest:")
    return Note([line for line, _ in found], "\n".join(rows))


def own_stack(lines: Iterable[Line], announcement: re.Pattern[str]) -> Noise:
    """The first stack after each announcement of a failed build, if all of it lies within the bundler."""
    stacks: list[list[Line]] = []
    waiting = False
    for line in lines:
        if announcement.match(line.text):
            stacks.append([])
            waiting = True
        elif waiting and read_frame(line.text):
            stacks[-1].append(line)
        elif waiting and stacks[-1]:
            waiting = False
    return Noise([line for stack in stacks if all(map(_is_library_line, stack)) for line in stack])


def _is_library_line(line: Line) -> bool:
    frame = read_frame(line.text)
    return frame is not None and is_library(frame)


def _bytes(match: re.Match[str]) -> float:
    return float(match["amount"].replace(",", "")) * 1000.0 ** _PREFIXES.index(match["unit"][0].lower())
