"""Changes to a JSON file of the user's. Other entries, their order, the indent and the line ends stay."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from brainexec.base.errors import BrainError

_BYTE_ORDER_MARK = "\ufeff"
_INDENT = re.compile(r"^[ \t]+(?=\S)", re.MULTILINE)

Table = dict[str, Any]


def names_us(value: object) -> bool:
    return "brainexec" in json.dumps(value)


@dataclass(frozen=True, slots=True)
class JsonValue:
    """Our value under `keys`. With None there is to be none of ours. A value of the user's is never overwritten."""

    path: Path
    keys: Sequence[str]
    value: object
    is_ours: Callable[[object], bool] = names_us

    def applied(self, text: str | None) -> str | None:
        def put(old: object) -> object:
            if old is not None and old != self.value and not self.is_ours(old):
                raise BrainError(f"{self.path}: {'.'.join(self.keys)} is your own, so it was left; remove it first")
            return self.value

        return self.reverted(text) if self.value is None else _edited(self.path, text, self.keys, put)

    def reverted(self, text: str | None) -> str | None:
        return _edited(self.path, text, self.keys, lambda old: None if self.is_ours(old) else old)


@dataclass(frozen=True, slots=True)
class JsonItems:
    """Our items in the list under `keys`. They are appended, since some hosts tie their trust to a hook's position."""

    path: Path
    keys: Sequence[str]
    items: Sequence[object]
    is_ours: Callable[[object], bool] = names_us

    def applied(self, text: str | None) -> str | None:
        return _edited(self.path, text, self.keys, lambda old: self._with(old, self.items))

    def reverted(self, text: str | None) -> str | None:
        return _edited(self.path, text, self.keys, lambda old: self._with(old, ()))

    def _with(self, old: object, items: Sequence[object]) -> object:
        present = [] if old is None else old
        if not isinstance(present, list):
            raise BrainError(f"{self.path}: {'.'.join(self.keys)} is not a list, so the file was left as it is")
        kept = [item for item in present if item in items or not self.is_ours(item)]
        new = [*kept, *(item for item in items if item not in kept)]
        return old if new == present else new or None


def parsed(path: Path, text: str | None) -> Table:
    try:
        document = json.loads((text or "").removeprefix(_BYTE_ORDER_MARK).strip() or "{}", object_pairs_hook=_table)
    except ValueError as error:
        raise BrainError(f"{path} does not parse, so it was left as it is: {error}") from error
    if not isinstance(document, dict):
        raise BrainError(f"{path} is not a JSON object, so it was left as it is")
    return document


def dumped(document: object, like: str | None = None) -> str:
    like = like or "\n"
    indent = _INDENT.search(like)
    text = json.dumps(document, indent=indent[0] if indent else 2, ensure_ascii=False) + "\n" * like.endswith("\n")
    return _BYTE_ORDER_MARK * like.startswith(_BYTE_ORDER_MARK) + text.replace("\n", "\r\n" if "\r\n" in like else "\n")


def _edited(path: Path, text: str | None, keys: Sequence[str], change: Callable[[object], object]) -> str | None:
    def within(table: Table, depth: int) -> Table:
        key, old = keys[depth], table.get(keys[depth])
        if depth == len(keys) - 1:
            new = change(old)
        elif old is None or isinstance(old, dict):
            inner = within(old or {}, depth + 1)
            new = old if inner == (old or {}) else inner or None
        else:
            raise BrainError(f"{path}: {'.'.join(keys[: depth + 1])} is not an object, so the file was left as it is")
        if new == old:
            return table
        return {name: value for name, value in table.items() if name != key} if new is None else {**table, key: new}

    document = parsed(path, text)
    changed = within(document, 0)
    return text if changed == document else dumped(changed, text)


def _table(pairs: list[tuple[str, Any]]) -> Table:
    table = dict(pairs)
    if len(table) < len(pairs):
        raise ValueError("a key occurs twice in one object")
    return table
