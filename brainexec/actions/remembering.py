"""Storing and forgetting on request."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from brainexec.actions.reply import Reply
from brainexec.actions.summaries import describe_run
from brainexec.actions.workspace import Workspace
from brainexec.base.errors import BrainError
from brainexec.memory.entries import Confidence, Content
from brainexec.memory.library import Saved
from brainexec.memory.revisions import ENTRY_ID
from brainexec.memory.store import Filter
from brainexec.memory.wording import line_of
from brainexec.parsing import listed

_STORED_ID = re.compile(r"[rd][0-9]+")
_MOST_CANDIDATES = 10


@dataclass(frozen=True, slots=True)
class Submission:
    text: str
    kind: str | None
    roles: Sequence[str]
    files: Sequence[str]
    parent: str | None
    replaces: str | None
    scope: str | None


def index(workspace: Workspace, given: Submission) -> Reply:
    """What an agent saves on purpose."""
    _check(workspace, given)
    kind = given.kind or _implied_kind(workspace, given)
    if kind == "handoff":
        return _save_handoff(workspace, given)
    is_plain = not (given.files or given.parent) and given.scope in (None, "project")
    if kind == "document" and is_plain and (given.replaces or "d").startswith("d"):
        return _save_document(workspace, given)
    if kind not in workspace.memory.library.kinds:
        raise BrainError(f"unknown kind {kind!r} (known: {', '.join(workspace.memory.library.kinds)})")
    return _save(workspace, given, kind, "PENDING" if kind == "rule" else "MEDIUM", "agent")


def remember(workspace: Workspace, given: Submission, approve: bool) -> Reply:
    _check(workspace, given)
    kind = given.kind or (_implied_kind(workspace, given) if given.replaces or given.parent else "rule")
    return _save(workspace, given, kind, "HIGH" if approve else "PENDING", "remember")


def forget(workspace: Workspace, what: str) -> Reply:
    library = workspace.memory.library
    what = what.strip()
    if _STORED_ID.fullmatch(what):
        workspace.runs.delete(what)
        return Reply(f"forgot {what}", what)
    is_id = ENTRY_ID.fullmatch(what) and (library.lookup(what) or any(each.history(what) for each in library.stores))
    forgotten = library.forget(what if is_id else _only_match(workspace, what))
    return Reply(f"forgot {listed([entry.id for entry in forgotten], 10)}", forgotten[0].id)


def _check(workspace: Workspace, given: Submission) -> None:
    workspace.require_included()
    if isinstance(given.roles, str) or isinstance(given.files, str):
        raise BrainError("roles and files are lists of strings")


def _implied_kind(workspace: Workspace, given: Submission) -> str:
    """What replaces a task or a blocker closes it, unless it is given that kind itself."""
    if given.replaces and not given.replaces.startswith("d"):
        kind = workspace.memory.library.get(given.replaces).content.kind
        return "note" if kind in ("task", "blocker", "convention", "fix") else kind
    return "note" if given.files or given.parent else "document"


def _save(workspace: Workspace, given: Submission, kind: str, level: Confidence, source: str) -> Reply:
    library = workspace.memory.library
    linked = given.replaces or given.parent
    scope = given.scope or (library.get(linked).scope if linked else "project")
    content = Content(
        text=given.text,
        kind=kind,
        roles=tuple(given.roles),
        files=tuple(library.path(name, workspace.folder) for name in given.files if name.strip()),
        source=f"{source} in {workspace.session.id}" if source == "agent" else source,
        level=level,
        parent=given.parent,
        replaces=given.replaces,
    )
    saved = library.save(content, scope)
    if source == "agent":
        workspace.memory.sessions.touch(workspace.session)
        workspace.memory.sessions.tell(
            workspace.session.id, next(iter(saved.entry.content.roles), ""), [saved.entry.id]
        )
    return Reply(_receipt(saved), saved.entry.id)


def _receipt(saved: Saved) -> str:
    entry = saved.entry
    parts = [f"{'known already' if saved.merged else 'stored'} as {entry.id}"]
    if entry.content.state != "active":
        parts.append(f"the user has {entry.content.state} it, so it is not in use")
    elif entry.confidence == "PENDING":
        parts.append(f"PENDING until the user runs `brainexec approve {entry.id}`")
    elif entry.content.replaces:
        parts.append(f"replaces {entry.content.replaces}")
    return "; ".join(parts)


def _save_document(workspace: Workspace, given: Submission) -> Reply:
    if given.replaces:
        workspace.runs.get(given.replaces)
    id = workspace.runs.add_document(workspace.memory.library.masked(given.text), given.roles)
    if given.replaces and given.replaces != id:
        workspace.runs.delete(given.replaces)
    workspace.index_soon()
    return Reply(f"stored as {id}", id)


def _save_handoff(workspace: Workspace, given: Submission) -> Reply:
    def described(id: str) -> str | None:
        try:
            return describe_run(workspace.runs.get(id))
        except BrainError:
            return None

    memory = workspace.memory
    role = memory.library.role(given.roles[0] if given.roles else None)
    saved = memory.handoffs.save(given.text, workspace.session, role, described)
    unused = [name for name in ("files", "parent") if getattr(given, name)] + ["scope"] * (
        given.scope not in (None, "project")
    )
    refused = [f"not saved: {each}" for each in [*saved.refused, *(f"{name}: a handoff takes none" for name in unused)]]
    if saved.entry is None:
        raise BrainError("\n".join(refused) or "the handoff is empty")
    return Reply("\n".join([f"handoff saved as {saved.entry.id}", *refused]), saved.entry.id)


def _only_match(workspace: Workspace, text: str) -> str:
    if not text:
        raise BrainError("give the id or some of the text of what to forget")
    library = workspace.memory.library
    found = library.find(Filter(containing=text, states=()))
    current = [each for each in found if each.content.state != "replaced"] or found
    exact = [each for each in current if each.content.text.casefold() == text.casefold()]
    if len(exact or current) == 1:
        return (exact or current)[0].id
    lead = f"{len(current)} memories hold that text; give the id of one" if current else "no memory holds that text"
    candidates = current or [match.entry for match in library.matches(text, 5)]
    rows = [f"  {line_of(entry)}" for entry in candidates[:_MOST_CANDIDATES]]
    raise BrainError("\n".join([lead + (":" if current else "; these come closest:" if rows else ""), *rows]))
