"""git stash: its list and its patches. The status and the conflicts after a pop have their own parsers."""

import re
from collections.abc import Iterator

from brainexec.parsing import Finding, Note, Output, Rank, in_turn, matching

from . import diff

_REWORDED = {
    re.compile(r"stash@\{.+?\}: .*"): r"\g<0>",
    re.compile(r"Saved working directory and index state (.+)"): r"stashed: \1",
    re.compile(r"Dropped (?:refs/)?(stash@\{\d+\}) \(([0-9a-f]{9})[0-9a-f]*\)$"): r"dropped \1 (\2)",
}


def parse(output: Output) -> Iterator[Finding]:
    return in_turn(output, diff.parse, _read_entries) if "show" in output.arguments else _read_entries(output)


def _read_entries(output: Output) -> Iterator[Finding]:
    for pattern, wording in _REWORDED.items():
        for line, match in matching(output.lines, pattern):
            yield Note([line], match.expand(wording), Rank.CONTEXT)
