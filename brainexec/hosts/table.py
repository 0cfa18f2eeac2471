"""The hosts. A row names its parts as `module` or `module:attribute`; each is imported when it is needed."""

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, cast

from brainexec.base.errors import BrainError

if TYPE_CHECKING:
    from brainexec.hosts.events import Adapter
    from brainexec.hosts.setup import Setup


@dataclass(frozen=True, slots=True)
class Host:
    title: str
    setup: str
    adapter: str | None = None
    """None for a host that gets only the MCP server."""


HOSTS = {
    "claude-code": Host("Claude Code", setup="claude_code.setup", adapter="claude_code.adapter"),
    "opencode": Host("OpenCode", setup="opencode:OPENCODE", adapter="opencode:OPENCODE"),
    "pi": Host("pi", setup="pi:PI", adapter="pi:PI"),
    "copilot": Host("Copilot CLI", setup="copilot", adapter="copilot"),
    "kilo": Host("Kilo Code", setup="opencode:KILO", adapter="opencode:KILO"),
}


def setup_of(name: str) -> "Setup":
    return cast("Setup", _load(_host(name).setup))


def adapter_of(name: str) -> "Adapter":
    adapter = _host(name).adapter
    if adapter is None:
        raise BrainError(f"brainexec has no hooks for {name}")
    return cast("Adapter", _load(adapter))


def _host(name: str) -> Host:
    if name not in HOSTS:
        raise BrainError(f"unknown host {name!r} (known: {', '.join(HOSTS)})")
    return HOSTS[name]


def _load(reference: str) -> object:
    module_name, _, attribute = reference.partition(":")
    module = import_module(f"brainexec.hosts.{module_name}")
    return getattr(module, attribute) if attribute else module
