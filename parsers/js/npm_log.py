"""npm's log, in which every line of a message repeats `npm error` or `npm warn`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from brainexec.parsing import Line, listed

ERROR = re.compile(r"npm (?:error|ERR!)(?: |$)")
WARNING = re.compile(r"npm (?:warn|WARN)(?: |$)")

_MOST_DEPENDENTS = 3
_DEPENDENT = re.compile(r" +(?P<edge>\S.* from (?P<source>the root project|\S+))$")
_TREE = re.compile(r" *(?:\S+/)?node_modules/\S+$| +\d+ more \(| +@?[\w./-]+@\d\S*$| +[\w.-]+/[\w./-]+$")
_CONFLICT_NOISE = re.compile(r"While resolving: |this command with --force|to accept an incorrect|$")


def messages(lines: Iterable[Line], prefix: re.Pattern[str]) -> Iterator[list[Line]]:
    """Each run of lines that carry the prefix, without it."""
    for logged, run in groupby(lines, lambda line: bool(prefix.match(line.text))):
        if logged:
            yield [replace(line, text=prefix.sub("", line.text, count=1)) for line in run]


def conflict(texts: Sequence[str]) -> list[str]:
    """An ERESOLVE report, with the tree under each statement reduced to direct dependents and the project's own."""
    statements: list[tuple[str, list[str]]] = []
    for text in texts:
        if statements and (dependent := _DEPENDENT.match(text)):
            if dependent["source"] == "the root project":
                statements[-1][1].insert(0, dependent["edge"])
            elif not text.startswith("   "):
                statements[-1][1].append(dependent["edge"])
        elif statements and statements[-1][0] == "Could not resolve dependency:":
            statements[-1] = (f"Could not resolve: {text}", [])
        elif text.startswith("Fix the upstream dependency conflict"):
            statements.append(("Fix the conflict, or retry with --force or --legacy-peer-deps (may break)", []))
        elif not _TREE.match(text) and not _CONFLICT_NOISE.match(text):
            statements.append((text, []))
    rows: list[str] = []
    for statement, edges in statements:
        # The statement may already name the package that the project asks for.
        new = [edge for edge in dict.fromkeys(edges) if f" from {_name(edge)}@" not in statement]
        new = [edge for edge in new if not any(edge in row for row in rows[-_MOST_DEPENDENTS:])]
        rows.append(f"{statement} ({listed(new, _MOST_DEPENDENTS, '; ')})" if new else statement)
    return rows


def _name(edge: str) -> str:
    return edge.partition('@"')[0].rpartition(" ")[2]
