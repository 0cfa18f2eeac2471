"""The tables of `kubectl get`, `top` and `events`. What is unhealthy is never cut."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from brainexec.parsing import Finding, Note, Output, Table, Totals, grouped, listed, read_aligned, sections

SIGNATURE = re.compile(r"(?:NAMESPACE +)?NAME +READY +(?:STATUS +RESTARTS|UP-TO-DATE) ")

_HEADER = re.compile(r"(?:NAMESPACE|NAME|LAST SEEN|POD)  +[A-Z]")
_ROW = re.compile(r"\S.*  ")
_FILLED = re.compile(".")
_HEALTHY = re.compile(r"(?:Running|Completed?|Succeeded|Ready|Active|Bound|Available)?$")
_READY = re.compile(r"(?P<ready>\d+)/(?P<wanted>\d+)$")
# Generated suffixes have no vowels.
_POD_SUFFIX = re.compile(r"(?:-[b-df-hj-np-tv-z\d]{6,10})?-[b-df-hj-np-tv-z\d]{5}$|-\d+$")
_RARELY_USED = ("NOMINATED NODE", "READINESS GATES")
_MOST_NAMED = 30

_Row = Mapping[str, str]


def parse(output: Output) -> Iterator[Finding]:
    head, within = (SIGNATURE, _ROW) if output.sniffed else (_HEADER, _FILLED)
    for section in sections(output.lines, head, within=within):
        if not (table := read_aligned(section.lines)):
            continue
        table = _without_unused_columns(table)
        rows = [dict(zip(table.header, row, strict=True)) for row in table.rows]
        unhealthy = [index for index, row in enumerate(rows) if _is_unhealthy(row)]
        too_long = sum(len(cell) + 1 for row in table.rows for cell in row) > output.budget * 0.8
        if too_long and {"NAME", "RESTARTS"} <= set(table.header) and not output.has_flag("-w", "--watch"):
            yield from _counted_pods(table, rows, unhealthy)
        else:
            yield Table(table.lines, table.header, table.rows, unhealthy)


def _without_unused_columns(table: Table) -> Table:
    used = [
        column
        for column, title in enumerate(table.header)
        if title not in _RARELY_USED or any(row[column] != "<none>" for row in table.rows)
    ]
    header, *rows = [[row[column] for column in used] for row in (table.header, *table.rows)]
    return Table(table.lines, header, rows)


def _is_unhealthy(row: _Row) -> bool:
    status = row.get("STATUS", "")
    ready = _READY.match(row.get("READY", ""))
    lacking = ready and ready["ready"] != ready["wanted"] and status not in ("Completed", "Succeeded")
    troubled = not _HEALTHY.match(status) or row.get("TYPE") == "Warning" or row.get("READY") == "False"
    return bool(lacking or troubled or row.get("RESTARTS", "0") != "0" or row.get("EXTERNAL-IP") == "<pending>")


def _counted_pods(table: Table, rows: Sequence[_Row], unhealthy: Sequence[int]) -> Iterator[Finding]:
    header, *lines = table.lines
    singled_out = set(unhealthy)
    healthy = [(lines[index], row) for index, row in enumerate(rows) if index not in singled_out]
    states = Counter(row.get("STATUS", "") for _, row in healthy)
    counts = "".join(f"{count} {state}, " for state, count in states.most_common())
    yield Totals([header], f"{len(rows)} pods: {counts}{len(unhealthy)} unhealthy or restarted")
    if unhealthy:
        worst_first = sorted(unhealthy, key=lambda index: rows[index].get("STATUS") == "Running")
        shown = [table.rows[index] for index in worst_first]
        yield Table([header, *(lines[index] for index in unhealthy)], table.header, shown, range(len(shown)))
    summary = ["healthy pods by workload:"]
    for namespace in grouped((row for _, row in healthy), lambda row: row.get("NAMESPACE")):
        workloads = Counter(_POD_SUFFIX.sub("", row["NAME"]) for row in namespace)
        names = listed([f"{name} {count}" for name, count in workloads.items()], _MOST_NAMED)
        summary.append(f"{namespace[0]['NAMESPACE']}: {names}" if "NAMESPACE" in table.header else names)
    yield Note([line for line, _ in healthy], "\n".join(summary))
