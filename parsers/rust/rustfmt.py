"""`cargo fmt --check` and `rustfmt --check`. The next step is to run the formatter, so the places are enough."""

import re
from collections.abc import Iterator

from brainexec.parsing import Finding, Output, Paths, Rank, Totals, grouped, listed, plural, relative_path, sections

SIGNATURE = re.compile(r"Diff in (?P<path>.+\.rs)(?::| at line )(?P<line>\d+):$")

_DIFF = re.compile(r"[ +-]|$")
_MOST_LINES = 6


def parse(output: Output) -> Iterator[Finding]:
    hunks = list(sections(output.lines, SIGNATURE, within=_DIFF))
    if not hunks:
        return
    places = {
        relative_path(file[0].match["path"], output.cwd): list(dict.fromkeys(hunk.match["line"] for hunk in file))
        for file in grouped(hunks, lambda hunk: hunk.match["path"])
    }
    remarks = {path: f"(at {listed(numbers, _MOST_LINES, ',')})" for path, numbers in places.items()}
    yield Totals([hunks[0].head], f"rustfmt: {plural(len(places), 'file')} not formatted", failed=True)
    yield Paths([line for hunk in hunks for line in hunk.lines], list(places), remarks=remarks, rank=Rank.FAILURE)
