"""The labelled entries and prompts."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

HALVES = ("tuning", "held-out")


@dataclass(frozen=True, slots=True)
class Note:
    key: str
    kind: str
    role: str
    file: str
    text: str


@dataclass(frozen=True, slots=True)
class Prompt:
    role: str
    wanted: tuple[str, ...]
    """The keys of the notes that should come up. Empty if none should."""
    text: str

    @property
    def half(self) -> str:
        return HALVES[hashlib.sha256(self.text.encode()).digest()[0] % 2]


def notes() -> list[Note]:
    return [Note(*row) for row in _rows("entries.txt")]


def prompts(half: str) -> list[Prompt]:
    every = (Prompt(role, tuple(keys.split()), text) for role, keys, text in _rows("prompts.txt"))
    return [prompt for prompt in every if prompt.half == half]


def _rows(name: str) -> list[list[str]]:
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [line.split("|") for line in lines if not line.startswith("#")]
