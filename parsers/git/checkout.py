"""git checkout and git switch, without the essay on a detached HEAD."""

import re
from collections.abc import Iterator

from brainexec.parsing import Finding, Note, Output, Rank, sections

from .transfer import PROGRESS

SIGNATURE = re.compile(r"You are in 'detached HEAD' state")

_ESSAY = re.compile(
    r"changes and commit them, |state without impacting any |If you want to create a new branch to |do so \(now or "
    r"|  git (?:switch -|checkout -b <)|Or undo this operation with:|Turn off this advice by |$"
)


def parse(output: Output) -> Iterator[Finding]:
    yield output.noise(PROGRESS)
    for essay in sections(output.lines, SIGNATURE, within=_ESSAY):
        yield Note(essay.lines, "HEAD is detached", Rank.CONTEXT)
