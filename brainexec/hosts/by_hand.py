"""A configuration as text, for the user to add."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol, runtime_checkable

from brainexec.hosts.json_config import dumped
from brainexec.hosts.setup import Change, Wanted
from brainexec.hosts.table import setup_of


@runtime_checkable
class PartlyByHand(Protocol):
    """A `Setup` with changes whose place is uncertain, so that they are printed and never written."""

    @property
    def advice(self) -> str: ...

    def by_hand(self, wanted: Wanted) -> Sequence[Change]: ...


def for_any_client(wanted: Wanted) -> str:
    program, *arguments = wanted.program
    return dumped({"mcpServers": {"brainexec": {"command": program, "args": [*arguments, "serve"]}}}).rstrip()


def whole_setup(host: str, wanted: Wanted) -> str:
    return "\n".join(filter(None, [_as_text(setup_of(host).plan(wanted)), left_to_user(host, wanted)]))


def left_to_user(host: str, wanted: Wanted) -> str:
    setup = setup_of(host)
    if not isinstance(setup, PartlyByHand) or not (changes := setup.by_hand(wanted)):
        return ""
    return f"# Add this yourself. {setup.advice}\n{_as_text(changes)}"


def _as_text(changes: Sequence[Change]) -> str:
    """Each file as it would be if it held nothing else, so nothing of the user's is shown."""
    texts: dict[Path, str | None] = {}
    for change in changes:
        texts[change.path] = change.applied(texts.get(change.path))
    return "\n".join(f"# {path}\n{text.rstrip()}" for path, text in texts.items() if text)
