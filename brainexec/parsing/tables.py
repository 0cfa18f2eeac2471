"""The engine for tables whose columns are lined up with spaces or ruled with bars."""

import re
from collections.abc import Sequence
from itertools import pairwise

from brainexec.parsing.findings import Table
from brainexec.parsing.lines import Line

RULE = re.compile(r"[\s|+:│┼├┤┌┐└┘┬┴]*[-=─━]{2}[-=─━\s|+:│┼├┤┌┐└┘┬┴]*$")
_TITLE = re.compile(r"\S+(?: \S+)*")
_BAR = re.compile("[|│]")


def read_aligned(lines: Sequence[Line]) -> Table | None:
    """The table whose header is the first line, with titles two or more spaces apart.

    It takes the lines that keep to the header's columns, and leaves any other unclaimed.
    """
    if not lines:
        return None
    header, *rest = lines
    ruled = bool(rest and RULE.match(rest[0].text) and " " in rest[0].text)
    spans = re.finditer(r"\S+", rest[0].text) if ruled else _TITLE.finditer(header.text)
    starts = [0, *[span.start() for span in spans][1:]]
    if len(starts) < 2:
        return None
    rows = [line for line in rest if _keeps_to(line.text, starts) and not RULE.match(line.text)]
    claimed = [header, *rest[: int(ruled)], *rows]
    return Table(claimed, _cells(header.text, starts), [_cells(row.text, starts) for row in rows]) if rows else None


def read_barred(lines: Sequence[Line]) -> Table | None:
    """The table whose cells stand between bars. It takes its rules, and the lines with as many bars as its header."""
    rules = [line for line in lines if RULE.match(line.text)]
    barred = [line for line in lines if _BAR.search(line.text) and not RULE.match(line.text)]
    if not barred:
        return None
    framed = bool(_BAR.match(barred[0].text.lstrip()))
    split = [(line, [cell.strip() for cell in _BAR.split(line.text)]) for line in barred]
    fitting = [(line, cells[1:-1] if framed else cells) for line, cells in split if len(cells) == len(split[0][1])]
    if len(fitting) < 2:
        return None
    return Table([*rules, *(line for line, _ in fitting)], fitting[0][1], [cells for _, cells in fitting[1:]])


def _keeps_to(text: str, starts: Sequence[int]) -> bool:
    return len(text) > starts[1] and all(text[start - 1 : start] in ("", " ") for start in starts[1:]) and "  " in text


def _cells(text: str, starts: Sequence[int]) -> list[str]:
    return [text[start:end].strip() for start, end in pairwise([*starts, len(text) + starts[-1]])]
