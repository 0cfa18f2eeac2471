"""`npm outdated`, without the columns that say nothing."""

import re
from collections.abc import Iterator

from brainexec.parsing import Finding, Output, Table, Totals, sections

SIGNATURE = re.compile(r"Package +Current +Wanted +Latest +Location\b")
_ROW = re.compile(r"\S+ +(?:\d\S*|MISSING)(?: +(?:\d\S*|linked|git|remote|exotic)){2} +\S")
_GAP = re.compile(r"  +")


def parse(output: Output) -> Iterator[Finding]:
    for table in sections(output.lines, SIGNATURE, within=_ROW):
        header = _GAP.split(table.head.text)
        cells = [_GAP.split(line.text) for line in table.body]
        if not cells or any(len(row) != len(header) for row in cells):
            continue
        rows = [dict(zip(header, row, strict=True)) for row in cells]
        idle = {
            "Wanted": all(row["Wanted"] == row["Current"] for row in rows),
            "Location": all(row["Location"] in ("-", f"node_modules/{row['Package']}") for row in rows),
            "Depended by": len({row.get("Depended by") for row in rows}) == 1,
        }
        titles = [title for title in header if not idle.get(title)]
        remark = " (Wanted = Current in all)" if idle["Wanted"] else ""
        yield Totals([table.head], f"npm: {len(rows)} outdated{remark}")
        yield Table(table.lines, titles, [[row[title] for title in titles] for row in rows])
