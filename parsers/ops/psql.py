"""`psql`: tables, expanded records and command tags. A script goes on after an error and exits 0, so errors lead."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from brainexec.parsing import (
    Excerpt,
    Finding,
    Line,
    Noise,
    Note,
    Output,
    Rank,
    Table,
    Totals,
    matching,
    plural,
    read_barred,
    sections,
)

SIGNATURE = re.compile(r"psql:\S+:\d+: (?:ERROR|NOTICE): |-+(?:\+-+)+$|-\[ RECORD 1 \]")

_ERROR = re.compile(r"(?:psql:.+?:\d+: )?(?:ERROR|FATAL):  ")
_QUOTED = re.compile(r"LINE \d+: ")
_CARET = re.compile(r" +\^$")
_TAG = re.compile(
    r"INSERT 0 \d+$|(?:UPDATE|DELETE|COPY) \d+$|(?:CREATE|ALTER|DROP)(?: [A-Z]+)+$|(?:SET|GRANT|COMMENT)$"
)
_RULE = re.compile(r"-+(?:\+-+)+$")
_COUNT = re.compile(r"\((?P<count>\d+) rows?\)$")
_PLAN = re.compile(r" +QUERY PLAN$")
_RECORD = re.compile(r"-\[ RECORD \d+ \][-+]*$")
_FIELD = re.compile(r"(?P<name>[^|]*?) *\|(?: (?P<value>.*))?$")


def parse(output: Output) -> Iterator[Finding]:
    if errors := [line for line, _ in matching(output.lines, _ERROR)]:
        yield Totals(errors[:1], f"psql: {plural(len(errors), 'error')}", failed=True)
        yield Note(errors[:1], errors[0].text, Rank.ERROR)
        yield from (Noise(quoted.body) for quoted in sections(output.lines, _QUOTED, within=_CARET))
    for tag, alike in groupby(output.lines, key=lambda line: line.text):
        if _TAG.match(tag) and len(run := list(alike)) > 1:
            yield Note(run, f"{tag} ×{len(run)}")
    for plan in sections(output.lines, _PLAN, within=re.compile(r" |-+$")):
        yield Excerpt(plan.lines, "QUERY PLAN", [(line, line.whole) for line in plan.body if line.indent])
    yield from _tables(output.lines)
    yield from _records(output.lines)


def _tables(lines: Sequence[Line]) -> Iterator[Finding]:
    for position, rule in enumerate(lines):
        if not position or not _RULE.match(rule.text):
            continue
        end = position + 1
        while end < len(lines) and lines[end].text.startswith(" ") and "|" in lines[end].text:
            end += 1
        region = lines[position - 1 : end]
        if not (table := read_barred(region)) or len(table.lines) < len(region):
            continue
        footer = [line for line, _ in matching(lines[end : end + 1], _COUNT)]
        rows = _with_wrapped_joined(table.rows, [line.text for line in region[2:]])
        counted = footer and footer[0].text == f"({plural(len(rows), 'row')})"
        yield Table(region, table.header, rows) if counted or not footer else table


def _with_wrapped_joined(rows: Sequence[Sequence[str]], texts: Sequence[str]) -> list[list[str]]:
    """A `+` against a cell's right edge says that its value goes on in the next line."""
    joined: list[list[str]] = []
    wrapped = False
    for row, text in zip(rows, texts, strict=True):
        if wrapped:
            pairs = zip(joined[-1], row, strict=True)
            joined[-1] = [f"{old[:-1].rstrip()}\\n{new}" if old.endswith("+") else old + new for old, new in pairs]
        else:
            joined.append(list(row))
        wrapped = "+|" in text or (text.endswith("+") and len(text) >= max(len(texts[0]), len(texts[-1])))
    return joined


def _records(lines: Sequence[Line]) -> Iterator[Finding]:
    records = [
        (record.lines, [(field["name"], field["value"] or "") for _, field in matching(record.body, _FIELD)])
        for record in sections(lines, _RECORD, within=_FIELD)
    ]
    for names, alike in groupby(records, key=lambda record: [name for name, _ in record[1]]):
        run = list(alike)
        if run[1:] and names and all(names):
            rows = [[value for _, value in fields] for _, fields in run]
            yield Table([line for claimed, _ in run for line in claimed], names, rows)
