"""Failed tests. Many failures with one cause are one entry."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from os.path import commonprefix

from brainexec.parsing import Failure, Level, Rank, level_of, listed
from brainexec.pipeline.blocks import Block, Room, numbers_of
from brainexec.pipeline.rendering.stacks import places

_MOST_MESSAGE_LINES = 30
_MOST_OUTPUT_LINES = 8
_MOST_NAMES = 25
_MOST_VARIANTS = 12
_LONGEST_LINE = 400
_SHORT_MESSAGE_LINES = 4

_CHANGED = re.compile(r"\s*[-+?] |[-+]")
_NAME_PREFIX = re.compile(r".*(?: › | > |::|/(?=[^.]*$)|#|(?=\[))")


def render_failures(failures: Sequence[Failure], room: Room) -> Iterator[Block]:
    groups: dict[object, list[Failure]] = defaultdict(list)
    for failure in failures:
        innermost = tuple(places(failure.frames, room)[:1])
        shares_assertion = innermost and failure.source and len(failure.message) <= _SHORT_MESSAGE_LINES
        cause = failure.source if shares_assertion else tuple(failure.message)
        groups[failure.label, innermost, cause or failure.name].append(failure)
    seen: set[tuple[str, ...]] = set()
    for group in groups.values():
        heading, *details = _entry(group, room)
        opening = tuple(group[0].message[:1])
        yield Block(
            numbers_of(line for failure in group for line in failure.lines),
            "\n  ".join([heading, *details]),
            Rank.FAILURE,
            order=opening in seen,
            brief=f"{heading}  {room.relative(' '.join(opening))[:100]}".rstrip(),
            noun="failure",
            count=len(group),
        )
        seen.add(opening)


def _entry(group: Sequence[Failure], room: Room) -> list[str]:
    first = group[0]
    names = list(dict.fromkeys(room.relative(failure.name) for failure in group))
    shared = _shared_prefix(names)
    title = names[0] if len(names) == 1 else f"{shared.rstrip(' ›>:/#')} ×{len(names)}".lstrip()
    entry = [f"{first.label} {title}  {' ← '.join(places(first.frames, room))}".rstrip()]
    if first.source:
        entry.append(f"> {room.clip(first.source, first.lines[0].number, 200)}")
    variants: dict[tuple[str, ...], list[Failure]] = defaultdict(list)
    for failure in group:
        variants[tuple(failure.message)].append(failure)
    for alike in list(variants.values())[:_MOST_VARIANTS]:
        message = _message(alike[0], room)
        cases = listed(
            list(dict.fromkeys(room.relative(each.name).removeprefix(shared) for each in alike)), _MOST_NAMES
        )
        if len(variants) == 1:
            entry += message if len(names) == 1 else [*message, f"in: {cases}"]
        else:
            entry += [f"{cases}: {message[0]}"] if len(message) == 1 else [f"{cases}:", *(f"  {m}" for m in message)]
    if rest := [failure for alike in list(variants.values())[_MOST_VARIANTS:] for failure in alike]:
        numbers = numbers_of(line for failure in rest for line in failure.lines)
        entry.append(room.mark(numbers[0], numbers[-1], f"{len(rest)} more"))
    return entry + _printed(group, room)


def _shared_prefix(names: Sequence[str]) -> str:
    match = _NAME_PREFIX.match(commonprefix(list(names))) if len(names) > 1 else None  # noqa: RUF071 (not paths)
    return match[0] if match else ""


def _message(failure: Failure, room: Room) -> list[str]:
    """A long message keeps its start, its end, and the lines of a diff that differ."""
    message = failure.message
    if len(message) <= _MOST_MESSAGE_LINES // 2 or not any(map(_CHANGED.match, message)):
        wanted = range(len(message))
        return _shortened(failure, message, wanted, _MOST_MESSAGE_LINES, room)
    changed = [index for index, text in enumerate(message) if _CHANGED.match(text)]
    near = {index + step for index in changed for step in (-2, -1, 0, 1)}
    kept = [index for index in range(len(message)) if index in near or index <= changed[0] < 8 or index < 4]
    return _shortened(failure, message, kept, _MOST_MESSAGE_LINES, room)


def _printed(group: Sequence[Failure], room: Room) -> list[str]:
    """What the first of the tests printed, and any error that only the others did."""
    others = [text for failure in group[1:] for text in failure.output if level_of(text) >= Level.TROUBLE]
    output = list(dict.fromkeys([*group[0].output, *others]))
    shown = _shortened(group[0], output, range(len(output)), _MOST_OUTPUT_LINES, room)
    return (
        [f"output: {shown[0]}"] if len(shown) == 1 else ["output:", *(f"  {text}" for text in shown)] if shown else []
    )


def _shortened(failure: Failure, texts: Sequence[str], wanted: Sequence[int], most: int, room: Room) -> list[str]:
    kept = set(wanted if len(wanted) <= most else [*wanted[: most * 2 // 3], *wanted[-(most // 3) :]])
    if len(kept) < len(texts):
        levels = {index: level_of(text) for index, text in enumerate(texts) if index not in kept}
        alarming = [index for index, level in levels.items() if level >= Level.TROUBLE]
        kept.update(sorted(alarming, key=lambda index: -levels[index])[: most // 2])
    numbers = numbers_of(failure.lines)
    shown: list[str] = []
    for index, text in enumerate(texts):
        if index in kept:
            shown.append(room.clip(room.relative(text), _number_of(text, failure), _LONGEST_LINE))
        elif index - 1 in kept:
            shown.append("…")
    return shown if len(kept) == len(texts) else [*shown, room.mark(numbers[0], numbers[-1], "in full")]


def _number_of(text: str, failure: Failure) -> int:
    holders = (line for line in failure.lines if len(text) > _LONGEST_LINE and text[:80].strip() in line.text)
    return next(holders, failure.lines[0]).number
