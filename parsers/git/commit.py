"""git commit, and the commits that cherry-pick, revert and rebase make. What hooks print is left to others."""

import re
from collections.abc import Iterator

from brainexec.parsing import Finding, Note, Output, Rank, sections

from .stats import read_stats

_MADE = re.compile(r"\[(?:\S+|detached HEAD)(?: \(root-commit\))? [0-9a-f]{7,}\] ")
_DETAIL = re.compile(r" (?:Author|Date): ")
_GUESSED_IDENTITY = re.compile(r"Your name and email address were configured automatically")
_IDENTITY_ADVICE = re.compile(
    r"on your username and hostname|You can suppress this message|following command and follow|your configuration file"
    r"|    git (?:config --global|commit --amend --reset-author)|After doing this, you may fix|$"
)


def parse(output: Output) -> Iterator[Finding]:
    for made in sections(output.lines, _MADE, within=_DETAIL):
        authors = [line.text.partition(" <")[0].strip() for line in made.body if line.text.startswith(" Author")]
        yield Note(made.lines, made.head.text + "".join(f" ({author})" for author in authors), Rank.CONTEXT)
    for advice in sections(output.lines, _GUESSED_IDENTITY, within=_IDENTITY_ADVICE):
        yield Note(advice.lines, "git guessed this identity: user.name and user.email are not set", Rank.WARNING)
    yield from read_stats(output)
