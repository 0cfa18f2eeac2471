"""What Black and `ruff format` both print: diffs, and the files that they would change."""

import re
from collections.abc import Iterator, Sequence

from brainexec.parsing import Excerpt, Line, Noise, Paths, Rank, grouped, matching, relative_path, sections

_OLD_FILE = re.compile(r"--- (?P<path>[^\t]+\.(?:pyi?|ipynb|md)(?::cell \d+)?)(?:\t.*)?$")
_IN_DIFF = re.compile(r"[-+ \\]|@@ |$")
_HUNK = re.compile(r"@@ -(?P<start>\d+)(?:,(?P<old>\d+))? \+\d+(?:,(?P<new>\d+))? @@")
_CHANGED_FILE = re.compile(r"(?P<label>[Ww]ould reformat|reformatted):? (?P<path>.+\.\w+)$")


def read_changes(lines: Sequence[Line], cwd: str) -> Iterator[Excerpt | Noise | Paths]:
    diffed = set()
    for diff in sections(lines, _OLD_FILE, within=_IN_DIFF):
        # A formatter names the same file on both sides, which `git diff` and `diff -u` do not.
        if diff.body and diff.body[0].text.partition("\t")[0] == f"+++ {diff.match['path']}":
            diffed.add(diff.match["path"])
            hunks = list(_hunk_lines(diff.body[1:]))
            changed = list(_changes(hunks))
            yield Excerpt([diff.head, diff.body[0], *hunks], f"--- {relative_path(diff.match['path'], cwd)}", changed)
    named = list(matching(lines, _CHANGED_FILE))
    yield Noise([line for line, match in named if match["path"] in diffed])
    for alike in grouped((found for found in named if found[1]["path"] not in diffed), lambda found: found[1]["label"]):
        paths = [relative_path(match["path"], cwd) for _, match in alike]
        yield Paths([line for line, _ in alike], paths, alike[0][1]["label"].lower(), rank=Rank.FAILURE)


def _hunk_lines(lines: Sequence[Line]) -> Iterator[Line]:
    """The lines that the hunks' headers count, so that indented text after a diff is not taken for context."""
    old = new = 0
    for line in lines:
        if hunk := _HUNK.match(line.text):
            old, new = int(hunk["old"] or 1), int(hunk["new"] or 1)
        elif not line.text.startswith("\\"):
            if old <= 0 and new <= 0:
                return
            old -= not line.text.startswith("+")
            new -= not line.text.startswith("-")
        yield line


def _changes(hunks: Sequence[Line]) -> Iterator[tuple[Line, str]]:
    """Without its context a hunk's header would be untrue, so each change is headed by its own line number."""
    number = 0
    changing = False
    for line in hunks:
        if hunk := _HUNK.match(line.text):
            number, changing = int(hunk["start"]), False
            continue
        was_changing, changing = changing, line.text.startswith(("-", "+", "\\"))
        if changing:
            yield line, line.whole if was_changing else f"@@ {number}\n{line.whole}"
        number += not line.text.startswith(("+", "\\"))
