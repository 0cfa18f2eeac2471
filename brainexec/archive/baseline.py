"""What an agent's host would have shown of an output by itself, which is all that brainexec can claim to save."""

import re

from brainexec.base.value_class import value_class


@value_class
class _Cut:
    """Output of more than `above` characters is cut to its first `head` and last `tail`."""

    above: int
    head: int = 0
    tail: int = 0
    most_lines: int | None = None
    """Only this many lines from the end are shown."""
    reads: int | None = None
    """The host never sees more than this many characters from the start."""


_DEFAULT = _Cut(30_000, head=15_000, tail=15_000)
_CUTS = {
    "claude-code": _Cut(30_000, head=2_000),
    "codex": _Cut(40_000, head=20_000, tail=20_000),  # 10,000 tokens, at four characters each.
    "gemini": _Cut(40_000, head=8_000, tail=32_000),
    "opencode": _Cut(50_000, tail=50_000, most_lines=2_000),
    "qwen": _Cut(30_000, head=800, tail=3_200),
    "pi": _Cut(50_000, tail=50_000, most_lines=2_000),
    "copilot": _Cut(20_440, head=500),  # 20 KiB, with its line for the exit code.
    "kilo": _Cut(50_000, tail=50_000, most_lines=2_000),
    "cline": _Cut(8_000, head=4_000, tail=4_000),
    "hermes": _Cut(50_000, head=20_000, tail=30_000),
    "openclaw": _Cut(16_000, head=16_000),  # Up to 64,000 for a model with a large context; this claims less.
}
_CUTS_ON_FAILURE = {"claude-code": _Cut(10_000, head=5_000, tail=5_000, reads=30_000)}


def host_named(client_name: str) -> str | None:
    """The host behind an MCP client's name, such as `gemini-cli-mcp-client`."""
    name = re.sub(r"[\s_]+", "-", client_name.strip().lower()) + "-"
    return next((host for host in _CUTS if name.startswith(f"{host}-")), None)


def shown_by_host(host: str | None, head: str, tail: str, size: int, failed: bool) -> str:
    """`head` and `tail` are the first and last 50,000 of the output's `size` characters."""
    cut = (_CUTS_ON_FAILURE.get(host or "") if failed else None) or _CUTS.get(host or "", _DEFAULT)
    if cut.reads is not None and size > cut.reads:
        head = tail = head[: cut.reads]
    elif size <= len(head):
        tail = head
    shown = head if size <= cut.above else head[: cut.head] + (tail[-cut.tail :] if cut.tail else "")
    if cut.most_lines is None:
        return shown
    return "\n".join(shown.split("\n")[-(cut.most_lines + shown.endswith("\n")) :])
