"""gh issue view and list."""

import re
from collections.abc import Iterator

from brainexec.parsing import Finding, Output, in_turn

from .gh_text import read_list, read_view

_ROW = re.compile(r"\d+\t(?:OPEN|CLOSED)\t")


def parse(output: Output) -> Iterator[Finding]:
    return in_turn(output, read_view, lambda rest: read_list(rest, _ROW))
