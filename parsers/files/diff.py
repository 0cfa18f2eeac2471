"""diff -u and diff -r. Its other formats are kept as they are."""

import re
from collections.abc import Iterator

from brainexec.parsing import Excerpt, Finding, Output, Paths, Rank, grouped, matching, sections, without

from .patches import read_patches

_ONLY_IN = re.compile(r"Only in (?P<folder>.+?): (?P<name>.+)")
_COMMAND = re.compile(r"\d+(?:,\d+)?[acd]\d+(?:,\d+)?$")
_CHANGE = re.compile(r"[<>](?: |$)|---$|\\ ")


def parse(output: Output) -> Iterator[Finding]:
    patches = list(read_patches(output))
    yield from patches
    lines = without(output, patches).lines
    for change in sections(lines, _COMMAND, within=_CHANGE):
        yield Excerpt(change.lines, "", [(line, line.whole.replace("\r", "^M")) for line in change.lines])
    for alike in grouped(matching(lines, _ONLY_IN), lambda pair: pair[1]["folder"]):
        names = [match["name"] for _, match in alike]
        yield Paths([line for line, _ in alike], names, f"only in {alike[0][1]['folder']}", rank=Rank.CONTEXT)
