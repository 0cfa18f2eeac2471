"""`bun install`, `add` and `remove`."""

import re
from collections.abc import Iterator
from itertools import groupby

from brainexec.parsing import Finding, Note, Output, Rank, listed, matching

from .installs import MOST_NAMED

SIGNATURE = re.compile(r"bun (?:install|add|remove|update) v\d")
_NOISE = re.compile(
    rf"{SIGNATURE.pattern}|Resolving dependencies$|Resolved, downloaded and extracted \[\d+\]$|\[[\d.]+m?s\] \"\.env"
)
_ADDED = re.compile(r"\+ (?P<package>@?[\w./-]+@\S+)(?: \(v\S+ available\))?$")
_SUMMARY = re.compile(r"(?P<summary>(?:\d+ packages? (?:installed|removed)|Checked \d+ \w+).*?) \[[\d.]+m?s\]$")


def parse(output: Output) -> Iterator[Finding]:
    yield output.noise(_NOISE)
    for _, run in groupby(output.lines, lambda line: bool(_ADDED.match(line.text))):
        added = list(matching(run, _ADDED))
        yield Note([line for line, _ in added], f"+ {listed([match['package'] for _, match in added], MOST_NAMED)}")
    for line, match in matching(output.lines, _SUMMARY):
        yield Note([line], match["summary"], Rank.CONTEXT)
