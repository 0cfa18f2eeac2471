"""Diagnostics, by file. Over the budget, common rules become counts and rare findings stay in full."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from brainexec.parsing import Diagnostic, Rank, grouped, listed, plural
from brainexec.pipeline.blocks import Block, Room, numbers_of

_ONE_CAUSE = 4
"""From this many findings with one message, in several files, the message is printed once."""
_RARE = 3
_MOST_WITH_SOURCE = 10
_MOST_NOTES = 8
_ENTRIES_IN_BLOCK = 12
_LONGEST_LINE = 500


def render_diagnostics(diagnostics: Sequence[Diagnostic], room: Room) -> list[Block]:
    repeats = grouped(diagnostics, lambda each: (each.path, each.line, each.column, *_cause(each)))
    distinct = [_merged(alike, room) for alike in repeats]
    errors = sum(each.severity == "error" for each in distinct)
    if len(distinct) > _MOST_WITH_SOURCE:
        keeps = errors <= _MOST_WITH_SOURCE
        distinct = [each if keeps and each.severity == "error" else replace(each, source="") for each in distinct]
    blocks = _in_full(distinct, room)
    if sum(len(block.text) + 1 for block in blocks) <= room.budget * 0.9:
        return blocks
    rules = grouped(distinct, lambda each: (each.severity, each.code or each.message))
    rare = [each for rule in rules if len(rule) <= _RARE for each in rule]
    common = [rule for rule in rules if len(rule) > _RARE]
    return [*_in_full(rare, room), *_counted(common, room, room.budget * 0.6), _by_file_count(distinct)]


def _merged(alike: Sequence[Diagnostic], room: Room) -> Diagnostic:
    lines = [line for each in alike for line in each.lines]
    notes = list(dict.fromkeys(note for each in alike for note in each.notes)) if alike[1:] else alike[0].notes
    return replace(alike[0], lines=lines, notes=notes, path=room.relative(alike[0].path).removeprefix("./"))


def _in_full(diagnostics: Sequence[Diagnostic], room: Room) -> list[Block]:
    blocks = []
    single = []
    for alike in grouped(diagnostics, lambda each: (*_cause(each), tuple(each.notes))):
        files = grouped(alike, lambda each: each.path)
        if len(alike) >= _ONE_CAUSE and len(files) > 1:
            where = " ".join(f"{file[0].path}:{','.join(_lines_only(file))}".rstrip(":") for file in files)
            blocks.append(_block(alike, f"×{len(alike)} {_statement(alike[0], room)}\n  {where}"))
        else:
            single += files
    for entries in grouped(single, lambda entry: entry[0].path):
        entries.sort(key=lambda entry: (entry[0].severity != "error", entry[0].lines[-1].number))
        for start in range(0, len(entries), _ENTRIES_IN_BLOCK):
            blocks.append(_file_block(entries[start : start + _ENTRIES_IN_BLOCK], room))
    return blocks


def _file_block(entries: Sequence[Sequence[Diagnostic]], room: Room) -> Block:
    path = entries[0][0].path
    rows = []
    for entry in entries:
        where = ", ".join(filter(None, map(_position, entry)))
        if path and len(entries) == 1:
            where = f"{path}:{where}" if where else f"{path}:"
        rows.append(f"{where} {_statement(entry[0], room)}".lstrip())
    heading = [path] if path and len(entries) > 1 else []
    return _block([each for entry in entries for each in entry], "\n".join([*heading, *rows]))


def _counted(rules: Sequence[Sequence[Diagnostic]], room: Room, allowance: float) -> Iterator[Block]:
    most_files = max(2, int(allowance / max(len(rules), 1) / 60))
    for rule in rules:
        files = sorted(grouped(rule, lambda each: each.path), key=len, reverse=True)
        counts = [
            f"{file[0].path}:{file[0].line or ''}".rstrip(":") + f" ×{len(file)}" * (len(file) > 1) for file in files
        ]
        messages = len({each.message for each in rule})
        first = f"first at {rule[0].path}:{_position(rule[0])}" + (f" of {messages} messages" if messages > 1 else "")
        text = f"×{len(rule)} {_statement(replace(rule[0], source='', notes=()), room)} ({first})"
        block = _block(rule, f"{text}\n  {listed(counts, most_files)}")
        yield replace(block, brief=text, order=-1)


def _by_file_count(diagnostics: Sequence[Diagnostic]) -> Block:
    counts = Counter(each.path for each in diagnostics)
    files = listed([f"{path} {count}" for path, count in counts.most_common()], 15)
    last = max(line.number for each in diagnostics for line in each.lines)
    return Block([last], f"in {plural(len(counts), 'file')}: {files}", Rank.CONTEXT)


def _statement(diagnostic: Diagnostic, room: Room) -> str:
    first, last = diagnostic.lines[0].number, diagnostic.lines[-1].number
    severity = "" if diagnostic.severity == "error" and diagnostic.path else diagnostic.severity
    rows = [" ".join(filter(None, (severity, diagnostic.code, diagnostic.message)))]
    rows += [f"> {diagnostic.source}"] if diagnostic.source else []
    notes = list(diagnostic.notes)
    if len(notes) > _MOST_NOTES + 1:
        notes[_MOST_NOTES - 2 : -2] = [room.mark(first, last, "in full")]
    return "\n  ".join(room.clip(room.relative(row), first, _LONGEST_LINE) for row in [*rows, *notes])


def _block(diagnostics: Sequence[Diagnostic], text: str) -> Block:
    is_error = any(each.severity == "error" for each in diagnostics)
    numbers = numbers_of(line for each in diagnostics for line in each.lines)
    return Block(numbers, text, Rank.FAILURE if is_error else Rank.WARNING, noun="finding", count=len(diagnostics))


def _cause(diagnostic: Diagnostic) -> tuple[str, str, str]:
    return diagnostic.severity, diagnostic.code, diagnostic.message


def _position(diagnostic: Diagnostic) -> str:
    return ":".join(str(part) for part in (diagnostic.line, diagnostic.column) if part is not None)


def _lines_only(diagnostics: Iterable[Diagnostic]) -> Iterable[str]:
    return dict.fromkeys(str(each.line) for each in diagnostics if each.line is not None)
