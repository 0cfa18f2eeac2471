"""git branch, without its padding, and without repeating a remote branch that a local one equals."""

import re
from collections.abc import Iterator

from brainexec.parsing import Finding, Noise, Note, Output, Paths, Rank, matching, stretches

_NAME = r"(?P<mark>[*+ ]) (?P<name>\([^)]+\)|[^\s(]\S*)"
_VERBOSE = re.compile(rf"{_NAME} +(?P<hash>[0-9a-f]{{7,}}) (?P<rest>.*)")
_PLAIN = re.compile(rf"{_NAME}(?: +(?P<alias>-> \S+))?$")
_UPSTREAM = re.compile(r"\[(?P<remote>[^/\]\s]+)/(?P<name>[^:\]\s]+)(?P<state>: [^\]]+)?\]")
_MARKS = {"*": "(current)", "+": "(in another worktree)", " ": ""}


def parse(output: Output) -> Iterator[Finding]:
    rows = list(matching(output.lines, _VERBOSE))
    said: set[tuple[str, str]] = set()
    for line, row in rows:
        rest, upstream = row["rest"], _UPSTREAM.match(row["rest"])
        if upstream and upstream["name"] == row["name"] and not upstream["state"]:
            said.add((f"remotes/{upstream['remote']}/{row['name']}", row["hash"]))
            rest = f"[={upstream['remote']}]{rest[upstream.end() :]}"
        if (row["name"], row["hash"]) in said:
            yield Noise([line])
        else:
            text = f"{row['mark']} {row['name']} {row['hash']} {rest}".lstrip()
            yield Note([line], text, Rank.CONTEXT if row["mark"] == "*" else Rank.DETAIL)
    if rows:
        return
    for run in stretches(output.lines, _PLAIN.match):
        remarks = {row["name"]: row["alias"] or _MARKS[row["mark"]] for _, row in matching(run, _PLAIN)}
        yield Paths(run, list(remarks), remarks=remarks)
