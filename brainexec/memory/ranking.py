"""How well each entry matches a text, and whether that is enough to speak up unasked."""

import math
from collections import defaultdict
from dataclasses import dataclass
from enum import IntEnum
from sqlite3 import Connection

from brainexec.memory.terms import query_terms, quoted

_MOST_HOLDERS = 500
"""A term in more entries than this tells them apart too little to be worth reading them all."""
_IMAGINED_ENTRIES = 30
"""Added to a store's size, so that in a small one every term does not seem common."""


class Strength(IntEnum):
    WEAK = 0
    """Enough for a search."""
    RELEVANT = 1
    """Enough to bring up one of the role's own or shared entries."""
    CLOSE = 2
    """Enough to bring up another role's."""


@dataclass(frozen=True, slots=True)
class Ranked:
    number: int
    score: float
    strength: Strength


def rank(connection: Connection, text: str, limit: int) -> list[Ranked]:
    terms = query_terms(text)
    size = (connection.execute("SELECT max(number) FROM entries").fetchone()[0] or 0) + _IMAGINED_ENTRIES
    rarest = math.log(size)
    weights: dict[int, list[float]] = defaultdict(list)
    for term in terms:
        holders = connection.execute(
            "SELECT rowid FROM entry_words WHERE entry_words MATCH ? ORDER BY rowid DESC LIMIT ?",
            (quoted(term), _MOST_HOLDERS),
        ).fetchall()
        for (number,) in holders:
            weights[number].append(math.log(size / len(holders)) / rarest)
    best = sorted(weights, key=lambda number: (-sum(weights[number]), -number))[:limit]
    return [Ranked(number, sum(weights[number]), _strength(weights[number], len(terms))) for number in best]


def _strength(weights: list[float], terms: int) -> Strength:
    score, share = sum(weights), len(weights) / terms
    if score >= 2.2 or (score >= 1.3 and share >= 0.5):
        return Strength.CLOSE
    return Strength.RELEVANT if score >= 1.3 or (score >= 0.7 and share >= 0.33) else Strength.WEAK
