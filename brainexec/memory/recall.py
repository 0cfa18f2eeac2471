"""The few memories that bear on a prompt or a run, and that an agent has not been told."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from brainexec.memory.entries import Entry
from brainexec.memory.library import Library
from brainexec.memory.ranking import Strength
from brainexec.memory.roles import is_for
from brainexec.memory.wording import line_of

_CANDIDATES = 40
_MOST_PATHS = 20
_NOT_RECALLED = ("handoff", "document", "purpose", "prompt", "fix")
_PATH = re.compile(r"(?<![\w/.:-])(?:[\w.@-]*/[\w./@-]+|[\w-]+(?:\.[\w-]+)*\.[a-z]{1,6})(?![\w/])")
# A memory that uses one of these words is rarely about the program.
_PLAIN_WORDS = frozenset(
    "cat cd date echo env file find go head make node ps python run set sort tail test time".split()
)


@dataclass(frozen=True, slots=True)
class Item:
    key: str
    """By which an agent is known to have been told."""
    line: str


def item_of(entry: Entry, role: str | None) -> Item:
    return Item(entry.id, line_of(entry, role=role))


def for_prompt(library: Library, prompt: str, role: str | None) -> list[Entry]:
    paths = [library.path(name.rstrip(".")) for name in _PATH.findall(prompt[:4_000])[:_MOST_PATHS]]
    return _recallable([*library.about_files(paths, _CANDIDATES), *_matching(library, prompt, role, Strength.RELEVANT)])


def for_run(
    library: Library, programs: Sequence[str], files: Sequence[str], failures: str, role: str | None
) -> list[Entry]:
    """By the failure's words, then by its files and the command's, then by the command's name."""
    found = list(_matching(library, failures, role, Strength.CLOSE)) if failures else []
    found += library.about_files(files[:_MOST_PATHS], _CANDIDATES)
    for program in programs:
        named = re.compile(
            rf"`{re.escape(program)}\b" if program in _PLAIN_WORDS else rf"(?i)(?<![\w-]){re.escape(program)}\b"
        )
        entries = (match.entry for match in library.matches(program, _CANDIDATES))
        found += [each for each in entries if is_for(each.content.roles, role) and named.search(each.content.title)]
    # That tests run with `npm test` is no news to an agent that has just run it.
    return [entry for entry in _recallable(found) if entry.content.kind != "convention"]


def _matching(library: Library, text: str, role: str | None, least: Strength) -> Iterator[Entry]:
    for match in library.matches(text, _CANDIDATES):
        if match.strength >= (least if is_for(match.entry.content.roles, role) else Strength.CLOSE):
            yield match.entry


def _recallable(entries: Iterable[Entry]) -> list[Entry]:
    return list(
        {each.id: each for each in entries if each.is_injected and each.content.kind not in _NOT_RECALLED}.values()
    )
