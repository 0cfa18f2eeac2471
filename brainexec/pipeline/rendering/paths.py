"""Lists of files. A short list can be pasted as it is; a long one names each folder once."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from brainexec.parsing import Paths, Rank, grouped, listed, plural
from brainexec.pipeline.blocks import Block, Room, numbers_of

_SHORT_LIST = 12
_MOST_VENDORED = 40
_VENDORED = re.compile(
    r"(?P<folder>(?:.*?/)??(?:node_modules|site-packages|\.venv|venv|\.git|__pycache__|\.tox|\.\w+_cache)/)"
    r"(?P<package>(?:@[^/]+/)?[^/]+)"
)


def render_paths(found: Paths, room: Room) -> Iterator[Block]:
    numbers = numbers_of(found.lines)
    label = f"{found.label}: " if found.label else ""
    if len(found.paths) <= _SHORT_LIST:
        yield Block(numbers, label + _names(found, found.paths, ""), found.rank, noun="path", count=len(found.paths))
        return
    own, vendored = _split_vendored(found.paths, room)
    folders = grouped(own, _folder)
    rows = [_folder_row(found, paths) for paths in folders]
    if sum(map(len, rows)) > room.budget * 0.9:
        rows = _within(found, own, int(room.budget * 0.8))
        vendored.append(room.mark(numbers[0], numbers[-1], "every name"))
    heading = [label.rstrip()] if label else []
    indent = "  " if label else ""
    text = "\n".join([*heading, *(indent + row for row in [*rows, *vendored])])
    yield Block(numbers, text, min(found.rank, Rank.DETAIL), noun="path", count=len(found.paths))


def _split_vendored(paths: Sequence[str], room: Room) -> tuple[list[str], list[str]]:
    """The project's own paths, and counts of installed and cached ones, unless those are what was asked for."""
    matches = [(path, _VENDORED.match(path)) for path in paths]
    own = [path for path, match in matches if not match]
    vendored = [match for _, match in matches if match]
    if len(vendored) <= _MOST_VENDORED or (not own and sum(map(len, paths)) <= room.budget):
        return list(paths), []
    rows = []
    for inside in grouped(vendored, lambda match: match["folder"]):
        packages = Counter(match["package"] for match in inside).most_common()
        counts = listed([f"{name} {count}" if count > 1 else name for name, count in packages], 8)
        rows.append(f"{inside[0]['folder']} {len(inside)} counted only: {counts}")
    if len(rows) > _SHORT_LIST:
        rows[_SHORT_LIST:] = [f"and {len(rows) - _SHORT_LIST} more such folders"]
    return (own, rows) if own else (list(paths), [])


def _within(found: Paths, paths: Sequence[str], allowance: int) -> list[str]:
    """Small folders in full and large ones as counts, going up the tree until that fits."""
    rows: list[str] = []
    for depth in (64, 6, 5, 4, 3, 2, 1):
        folders = grouped(paths, lambda path: _folder(path, depth))  # noqa: B023
        for most in (50, 20, 8, 3, 0):
            rows = [_folder_row(found, each, depth) if len(each) <= most else _counted(each, depth) for each in folders]
            if sum(len(row) + 1 for row in rows) <= allowance:
                return rows
    return rows[: allowance // max(map(len, rows))]


def _counted(paths: Sequence[str], depth: int) -> str:
    suffixes = Counter(f".{path.rpartition('.')[2]}" for path in paths if "." in path.rpartition("/")[2])
    kinds = ", ".join(f"{suffix} {count}" for suffix, count in suffixes.most_common(3))
    return f"{_folder(paths[0], depth) or './'} {plural(len(paths), 'entry')}" + (f" ({kinds})" if kinds else "")


def _folder_row(found: Paths, paths: Sequence[str], depth: int = 64) -> str:
    folder = _folder(paths[0], depth) if len(paths) > 1 else ""
    return f"{folder}: {_names(found, paths, folder)}" if folder else _names(found, paths, "")


def _names(found: Paths, paths: Sequence[str], folder: str) -> str:
    names = [f"{path.removeprefix(folder)} {found.remarks.get(path, '')}".rstrip(" ") for path in paths]
    if any(", " in name for name in names):
        return "; ".join(names)
    return (", " if any(" " in name for name in names) else " ").join(names)


def _folder(path: str, depth: int = 64) -> str:
    return "".join(f"{part}/" for part in path.rstrip("/").split("/")[:-1][:depth])
