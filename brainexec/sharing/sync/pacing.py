"""Writing much to a store without keeping a hook waiting."""

import time
from collections.abc import Iterator, Sequence
from typing import TypeVar

_Item = TypeVar("_Item")

_WRITTEN_AT_ONCE = 200
_PAUSE_SECONDS = 0.025
"""Longer than a waiting writer's round, so that it gets its turn."""


def in_portions(items: Sequence[_Item]) -> Iterator[Sequence[_Item]]:
    for start in range(0, len(items), _WRITTEN_AT_ONCE):
        if start:
            time.sleep(_PAUSE_SECONDS)
        yield items[start : start + _WRITTEN_AT_ONCE]
