"""git blame: a commit is named once for each stretch of its lines, and described once."""

import re
from collections.abc import Iterator
from itertools import groupby

from brainexec.parsing import Excerpt, Finding, Output, matching

_ROW = re.compile(
    r"(?P<hash>\^?[0-9a-f]{7,64}) (?P<path>[^(]*)\((?P<author>.*?) (?P<day>\d{4}-\d\d-\d\d)"
    r"(?: [\d:]{8} [+-]\d{4})? +(?P<number>\d+)\) ?"
)


def parse(output: Output) -> Iterator[Finding]:
    described = set()
    for commit, stretch in groupby(matching(output.lines, _ROW), lambda pair: (pair[1]["hash"], pair[1]["path"])):
        rows = list(stretch)
        first = rows[0][1]
        details = "" if commit in described else f"{first['day']} {first['author']} {first['path']}"
        described.add(commit)
        body = [(line, f"{row['number']}:{line.whole[row.end() :]}") for line, row in rows]
        yield Excerpt([line for line, _ in rows], " ".join([first["hash"], *details.split()]), body)
