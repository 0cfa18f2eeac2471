"""What the reports of pip, uv and Poetry share."""

import re
from collections.abc import Iterable, Sequence

from brainexec.parsing import listed

_MOST_NAMED = 40
_NAME = re.compile(r"[A-Za-z][\w.]*(?:-[A-Za-z][\w.]*)*")


def packages(entries: Sequence[str], asked_for: Iterable[str]) -> str:
    """Entries start with a package's name. Where the list is cut, those that were asked for are not."""
    wanted = set(map(_name, asked_for))
    if len(entries) > _MOST_NAMED:
        entries = sorted(entries, key=lambda entry: _name(entry) not in wanted)
    return listed(entries, _MOST_NAMED)


def _name(requirement: str) -> str:
    match = _NAME.match(requirement)
    return re.sub(r"[-_.]+", "-", match[0]).lower() if match else ""
