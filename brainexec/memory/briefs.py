"""What an agent is told when it starts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from brainexec.memory.entries import KINDS, Entry, day
from brainexec.memory.handoffs import Handoffs
from brainexec.memory.library import Library
from brainexec.memory.observations import Observations, failure_lines, module_of
from brainexec.memory.recall import Item, for_prompt
from brainexec.memory.roles import lineage
from brainexec.memory.sessions import EDIT, Session, Sessions
from brainexec.memory.terms import query_terms
from brainexec.memory.wording import clipped, framed, line_of
from brainexec.parsing import grouped, listed

LONGEST_BRIEF = 6_000
_MOST_OF_A_KIND = 60
_MOST_FOR_TASK = 8
_MOST_FILES = 12
_MARK_ROOM = 70


@dataclass(frozen=True, slots=True)
class Brief:
    text: str
    """Empty if there is nothing to tell."""
    items: Sequence[str]


@dataclass(slots=True)
class _Section:
    heading: str
    items: Sequence[Item]
    share: int
    """The characters that it is sure of, before any section gets more."""
    rest: str = "search finds them"
    shown: int = field(default=0, init=False)


@dataclass(frozen=True, slots=True)
class Briefs:
    library: Library
    sessions: Sessions
    observations: Observations
    handoffs: Handoffs

    def compose(self, project: str, role: str | None, task: str | None, session: Session | None = None) -> Brief:
        """With `session`, the handoff and the summary are that conversation's."""
        for_role = f", role {role}" if role else ""
        heading = (
            f"{clipped(project, 60)}{for_role}. Dated notes from earlier work; the user's latest message comes first"
        )
        sections = _without_repeats(list(self._sections(role, task, session)))
        _allot(sections, LONGEST_BRIEF - len(framed(heading, [""])))
        rows = [row for section in sections for row in _rows(section)]
        return Brief(
            framed(heading, rows), [item.key for each in sections for item in each.items[: each.shown] if item.key]
        )

    def _sections(self, role: str | None, task: str | None, session: Session | None) -> Iterator[_Section]:
        roles = None if role is None else [*lineage(role), ""]

        def items(entries: Sequence[Entry], kind: bool = True) -> list[Item]:
            return [Item(entry.id, f"- {line_of(entry, kind=kind, role=role)}") for entry in entries]

        def of_kinds(*kinds: str) -> list[Entry]:
            found = [entry for kind in kinds for entry in self.library.injectable(kind, roles, _MOST_OF_A_KIND)]
            return sorted(found, key=lambda entry: (entry.confidence != "HIGH", -entry.content.created))

        yield from self._standing("Purpose", "purpose", "project", 250)
        yield from self._standing("Project prompt", "prompt", "project", 550)
        yield from self._standing("The user's prompt", "prompt", "user", 450)
        yield _Section("Rules:", items(of_kinds("rule"), kind=False), 1_000)
        if handoff := self.handoffs.of_session(session.id, role) if session else self.handoffs.latest(role):
            heading, *rows = self.handoffs.render(handoff)
            yield _Section(heading, [Item(handoff.id, row) for row in rows], 1_100, f"read {handoff.id}")
        if session:
            yield self._conversation(session)
        failures = [Item(key, f"- {line}") for key, line in failure_lines(self.observations.failures_for(role))]
        yield _Section("Open:", [*items(of_kinds("blocker")), *failures[:4], *items(of_kinds("task"))], 750)
        if task:
            related = items(for_prompt(self.library, task, role)[:_MOST_FOR_TASK])
            yield _Section("On this task:", [*related, *self._edits_about(task, role)], 650)
        custom = [kind for kind in self.library.kinds if kind not in KINDS]
        yield _Section("Decisions and lessons:", items(of_kinds("decision", "lesson", *custom)), 650)
        yield _Section("Files:", self._edits(None if role is None else lineage(role)), 250)
        yield _Section("Notes:", items(of_kinds("playbook", "note")), 0)
        yield _Section("Conventions:", items(of_kinds("convention"), kind=False), 0)

    def _standing(self, heading: str, kind: str, scope: str, share: int) -> Iterator[_Section]:
        if entry := self.library.standing_text(kind, scope):
            rows = [row[at : at + 400] for row in entry.content.text.split("\n") for at in range(0, len(row), 400)]
            dated = f"{heading} ({entry.id} {day(entry.updated)}):"
            yield _Section(dated, [Item(entry.id, row) for row in rows], share, f"read {entry.id}")

    def _conversation(self, session: Session) -> _Section:
        turns = [
            f"{each.speaker}: {clipped(' '.join(each.text.split()))}" for each in self.sessions.turns(session.id)[-4:]
        ]
        rows = [Item("", clipped(row, 400)) for row in [*session.summary.split("\n"), *turns] if row]
        heading = f"Conversation {session.id} {day(session.active)} ({session.host or 'unknown host'}): {session.title}"
        return _Section(heading, rows, 600, f"read {session.id}")

    def _edits(self, roles: Sequence[str] | None, about: set[str] | None = None) -> list[Item]:
        deeds = [
            each for each in self.sessions.deeds(EDIT, roles, 200) if about is None or module_of(each.text) in about
        ]
        return [
            Item("", f"- {day(alike[0].time)} edited{f' by {alike[0].role}' if alike[0].role else ''}: {names}")
            for alike in grouped(deeds, lambda deed: deed.role)
            if (names := clipped(listed(list(dict.fromkeys(deed.text for deed in alike)), _MOST_FILES), 400))
        ]

    def _edits_about(self, task: str, role: str | None) -> list[Item]:
        return self._edits(None, set(query_terms(task))) if role else []


def _without_repeats(sections: Sequence[_Section]) -> list[_Section]:
    seen: set[str] = set()
    for section in sections:
        section.items = [item for item in section.items if (item.key or item.line) not in seen]
        seen.update(item.key or item.line for item in section.items)
    return [section for section in sections if section.items]


def _allot(sections: Sequence[_Section], allowance: int) -> None:
    """Each section gets its share, and what is left goes to them in order."""
    left = allowance - sum(len(section.heading) + _MARK_ROOM for section in sections)
    for within_share in (True, False):
        for section in sections:
            room = min(section.share, left) if within_share else left
            for item in section.items[section.shown :]:
                if len(item.line) + 1 > room:
                    break
                room -= len(item.line) + 1
                left -= len(item.line) + 1
                section.shown += 1


def _rows(section: _Section) -> list[str]:
    cut = [f"[more not shown: {section.rest}]"] if section.shown < len(section.items) else []
    return [section.heading, *(item.line for item in section.items[: section.shown]), *cut]
