"""Ids such as r14 and d3, which are never given out twice."""

import os
import re
from pathlib import Path
from sqlite3 import Connection

from brainexec.base.errors import BrainError

RUN = "run"
DOCUMENT = "document"
KINDS = (RUN, DOCUMENT)

# A file beside the database holds a number that no id exceeds, so that a replacement can go on from there.
_RESERVED_AT_ONCE = 100


def parse_id(id: str) -> tuple[str, int]:
    match = re.fullmatch(r"(?P<letter>[rd])(?P<number>[1-9][0-9]{0,17})", id)
    if match is None:
        raise BrainError(f"{id[:40]!r} is not an id; a run's looks like r14 and a document's like d3")
    return (RUN if match["letter"] == "r" else DOCUMENT), int(match["number"])


def next_id(connection: Connection, folder: Path, kind: str) -> str:
    counter = connection.execute("SELECT last FROM counters WHERE kind = ?", (kind,)).fetchone()
    last = _reserved(folder, kind) if counter is None else counter["last"]
    if counter is None or last % _RESERVED_AT_ONCE == 0:
        _reserve(folder, kind, (last // _RESERVED_AT_ONCE + 1) * _RESERVED_AT_ONCE)
    connection.execute(
        "INSERT INTO counters VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET last = excluded.last", (kind, last + 1, last)
    )
    return f"{kind[0]}{last + 1}"


def explain_missing(connection: Connection, folder: Path, id: str) -> BrainError:
    kind, number = parse_id(id)
    counter = connection.execute("SELECT last, inherited FROM counters WHERE kind = ?", (kind,)).fetchone()
    if number <= (_reserved(folder, kind) if counter is None else counter["inherited"]):
        return BrainError(f"{id} is not stored: it dates from before the store was found corrupt or deleted")
    if counter is None:
        return BrainError(f"there is no {id}: this project has no {kind}s yet")
    if number > counter["last"]:
        return BrainError(f"there is no {id}: this project's latest {kind} is {kind[0]}{counter['last']}")
    return BrainError(f"{id} was pruned to keep the store within its age and size limits, or forgotten")


def _reserved(folder: Path, kind: str) -> int:
    try:
        return max(0, int((folder / f"{kind}-ids").read_bytes()))
    except (FileNotFoundError, ValueError):
        return 0


def _reserve(folder: Path, kind: str, number: int) -> None:
    # The caller holds the database's write lock, so nobody else uses the draft.
    draft = folder / f"{kind}-ids.new"
    with os.fdopen(os.open(draft, os.O_CREAT | os.O_WRONLY | os.O_TRUNC, 0o600), "w") as file:
        file.write(f"{number}\n")
    draft.replace(folder / f"{kind}-ids")
