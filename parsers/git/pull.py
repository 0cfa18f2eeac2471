"""git pull: a fetch, then a merge or a rebase, or the reason for neither."""

import re
from collections.abc import Iterator

from brainexec.parsing import Finding, Note, Output, Rank, in_turn

from . import fetch, merge
from .transfer import hints

_ADVICE = {
    re.compile(r"You have divergent branches"): "the branches have diverged: pull with --rebase or --no-rebase",
    re.compile(r"Diverging branches can't be fast-forwarded"): "the branches have diverged: merge or rebase",
    re.compile(r"Pulling without specifying how to reconcile"): "pull.rebase is not set",
}


def parse(output: Output) -> Iterator[Finding]:
    yield from in_turn(output, fetch.parse, merge.parse)
    for opening, advice in _ADVICE.items():
        yield from (Note(lines, advice, Rank.CONTEXT) for lines, _ in hints(output.lines, opening))
