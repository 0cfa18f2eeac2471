"""The secrets that let a browser in."""

import secrets
from dataclasses import field
from typing import Literal

from brainexec.base.value_class import value_class

Access = Literal["change", "view"]


def _new_token() -> str:
    return secrets.token_urlsafe(24)


@value_class
class Tokens:
    change: str = field(default_factory=_new_token)
    view: str = field(default_factory=_new_token)
    """For an address that an agent gets to see, since it must not approve its own rules."""

    def access_of(self, token: str) -> Access | None:
        given = token.encode(errors="replace")
        if secrets.compare_digest(given, self.change.encode()):
            return "change"
        return "view" if secrets.compare_digest(given, self.view.encode()) else None
