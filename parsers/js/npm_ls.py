"""`npm ls`: the tree as plain indentation or, over the budget, its top level and its problems."""

import re
from collections.abc import Iterator
from itertools import groupby
from textwrap import wrap

from brainexec.parsing import Finding, Note, Output, Rank, plural

_ROW = re.compile(
    r"(?P<branches>[│| ]*)(?:[├└]─[─┬]|[+`]--) (?P<entry>(?:UNMET [A-Z ]+ )?@?[\w./-]+@\S+(?P<remark> .*)?)$"
)
_PROBLEM = re.compile(r"UNMET DEPENDENCY| invalid\b| extraneous\b")
_INDENT = 2
_WIDTH = 800


def parse(output: Output) -> Iterator[Finding]:
    matched = [(line, _ROW.match(line.text)) for line in output.lines]
    for _, run in groupby(matched, lambda pair: bool(pair[1])):
        if tree := [(line, match) for line, match in run if match]:
            entries = [(len(match["branches"]) // _INDENT, match["entry"]) for _, match in tree]
            yield Note([line for line, _ in tree], "\n".join(_rows(entries, output.budget)), Rank.CONTEXT)


def _rows(entries: list[tuple[int, str]], budget: int) -> list[str]:
    if not any(depth or " " in entry for depth, entry in entries):
        return wrap(" ".join(entry for _, entry in entries), _WIDTH, break_on_hyphens=False, break_long_words=False)
    rows = [" " * depth + entry for depth, entry in entries]
    if sum(map(len, rows)) <= budget // 2:
        return rows
    kept = [entry if not depth else f" … {entry}" for depth, entry in entries if not depth or _PROBLEM.search(entry)]
    return [*kept, f"{plural(len(rows) - len(kept), 'nested entry')} left out"] if len(kept) < len(rows) else rows
