"""tree, as paths without the drawing."""

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile

from brainexec.parsing import Finding, Line, Output, Paths, matching, stretches

from .names import is_path

_BRANCH = re.compile(
    r"(?P<indent>(?:[│|\s]\s{3})*)(?:[├└]──|[|`]--) (?:(?P<details>\[[^\]]+\])  )?"
    r"(?P<name>.+?)(?: +(?P<remark>-> .+|\[(?:error|\d+ entries) .+\]))?$"
)
_LEVEL_WIDTH = 4


def parse(output: Output) -> Iterator[Finding]:
    by_number = {line.number: line for line in output.lines}
    for run in stretches(output.lines, _BRANCH.match):
        # Below a cut, the folders are unknown until the next entry at the top level.
        rows = list(dropwhile(lambda pair: pair[1]["indent"], matching(run, _BRANCH)))
        if not rows:
            continue
        lines, remarks = [line for line, _ in rows], _entries(rows, output.has_flag("-f"))
        root = by_number.get(lines[0].number - 1)
        if root and is_path(root.text.rpartition("]  ")[2]):
            yield Paths([root, *lines], list(remarks), "" if root.text == "." else root.text, remarks)
        else:
            yield Paths(lines, list(remarks), remarks=remarks)


def _entries(rows: Sequence[tuple[Line, re.Match[str]]], names_are_paths: bool) -> dict[str, str]:
    """Each path, with what tree says about it."""
    remarks: dict[str, str] = {}
    trail: list[str] = []
    previous = ""
    for _, row in rows:
        depth = len(row["indent"]) // _LEVEL_WIDTH
        # A folder is named with what is in it.
        if trail and depth >= len(trail) and (remark := remarks.pop(previous)):
            remarks[previous.rstrip("/") + "/"] = remark
        trail[depth:] = [row["name"].rstrip("/")]
        previous = row["name"] if names_are_paths else "/".join([*trail[:-1], row["name"]])
        remarks[previous] = " ".join(f"{(row['details'] or '')[1:-1]} {row['remark'] or ''}".split())
    return remarks
