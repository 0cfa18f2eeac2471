"""The lists of changed files that many git commands print: --stat, --summary, --numstat, --name-status."""

import re
from collections.abc import Iterable, Iterator, Sequence

from brainexec.parsing import Finding, Line, Note, Output, Paths, Rank, plural, stretches

from ..files.names import is_path, unquoted

_STAT = re.compile(r" (?P<path>\S(?:.*\S)?) +\| +(?:(?P<count>\d+)(?: (?P<bar>\+*-*))?|(?P<word>Bin\b.*|Unmerged))$")
_NUMSTAT = re.compile(r"(?P<added>\d+|-)\t(?P<removed>\d+|-)\t(?P<path>.+)")
_NAME_STATUS = re.compile(r"(?P<word>[ADMTU]|[RC]\d{3})\t(?P<path>.+)")
_TOTAL = re.compile(
    r" (?P<files>\d+) files? changed(?:, (?P<added>\d+) insertions?\(\+\))?(?:, (?P<removed>\d+) deletions?\(-\))?$"
)
_EVENT = re.compile(
    r" (?:(?P<verb>create|delete) mode (?P<mode>\d{6})|(?P<change>mode change \d{6} => \d{6})"
    r"|(?P<move>rename|copy|rewrite)(?=.*%\)$)) (?P<path>.+?)(?: \(\d+%\))?$"
)
_ROWS = (_STAT, _NUMSTAT, _NAME_STATUS, _EVENT)
_EVENT_WORDS = {"create": "new", "delete": "deleted", "rename": "", "copy": "copied", "rewrite": "rewritten"}
_FEW_FILES = 3
_MANY_FILES = 12


def read_stats(output: Output) -> Iterator[Finding]:
    for run in stretches(output.lines, lambda text: any(pattern.match(text) for pattern in (*_ROWS, _TOTAL))):
        start = 0
        for index in range(1, len(run) + 1):
            if index == len(run) or _starts_another(run[index - 1], run[index]):
                yield _summary(run[start:index])
                start = index


def read_names(output: Output) -> Iterator[Finding]:
    if output.has_flag("--name-only"):
        for run in stretches(output.lines, is_path):
            yield Paths(run, [unquoted(line.text) for line in run], rank=Rank.CONTEXT)


def _starts_another(before: Line, line: Line) -> bool:
    return not _EVENT.match(line.text) and bool(_TOTAL.match(before.text) or _EVENT.match(before.text))


def _summary(lines: Sequence[Line]) -> Finding:
    remarks: dict[str, str] = {}
    total = None
    for line in lines:
        if row := next(filter(None, (pattern.match(line.text) for pattern in _ROWS)), None):
            path = " => ".join(map(unquoted, row["path"].replace("\t", " => ").split(" => ")))
            remarks[path] = f"{remarks.get(path, '')} {_remark(row)}".strip()
        else:
            total = _TOTAL.match(line.text)
    label = ""
    if total:
        files = int(total["files"])
        if files > _FEW_FILES or files != sum(bool(_STAT.match(line.text)) for line in lines):
            label = f"{plural(files, 'file')} changed {_signed(total['added'], total['removed'])}".rstrip()
    if len(remarks) > _FEW_FILES and (event := _shared_event(remarks.values())):
        label = ", ".join(filter(None, (label, f"{len(remarks)} {event}")))
        remarks = {path: remark.removeprefix(event).strip() for path, remark in remarks.items()}
    # In a log, one sweeping commit must not take the room of the other commits' subjects.
    rank = Rank.DETAIL if len(remarks) > _MANY_FILES else Rank.CONTEXT
    return Paths(lines, list(remarks), label, remarks, rank) if remarks else Note(lines, label, Rank.CONTEXT)


def _shared_event(remarks: Iterable[str]) -> str:
    """`new` or `deleted`, if every file listed is that."""
    words = {remark.partition(" ")[0] for remark in remarks}
    return words.pop() if words in ({"new"}, {"deleted"}) else ""


def _remark(row: re.Match[str]) -> str:
    if row.re is _EVENT:
        unusual_mode = row["verb"] == "create" and row["mode"] != "100644"
        mode = f" mode {row['mode']}" if unusual_mode else ""
        return row["change"] or _EVENT_WORDS[row["verb"] or row["move"]] + mode
    if row.re is _NUMSTAT:
        return "binary" if row["added"] == "-" else _signed(row["added"], row["removed"])
    if row["word"]:
        return row["word"]
    count, bar = int(row["count"]), row["bar"] or ""
    # The bar may be scaled down, so it tells only which signs occur.
    return f"{bar[0] if len(set(bar)) == 1 else '±'}{count}" if count else ""


def _signed(added: str | None, removed: str | None) -> str:
    return " ".join(f"{sign}{count}" for sign, count in (("+", added), ("-", removed)) if int(count or 0))
