"""git fetch: the refs that moved, and the new and deleted ones as lists."""

import re
from collections.abc import Iterator

from brainexec.parsing import Finding, Note, Output, Paths, Rank, grouped

from .transfer import PROGRESS, ref_lists

SIGNATURE = re.compile(r" \* \[new (?:branch|tag|ref)\] ")


def parse(output: Output) -> Iterator[Finding]:
    fetches = ref_lists(output.lines, "From")
    # A push lists its refs in the same way.
    if fetches or not output.sniffed:
        yield output.noise(PROGRESS)
    for _, refs in fetches:
        for alike in grouped(refs, lambda pair: pair[1]["summary"]):
            summary = alike[0][1]["summary"].strip("[]")
            if summary.startswith(("new ", "deleted", "up to date")):
                lines, names = [line for line, _ in alike], [ref["target"] for _, ref in alike]
                # In a script's log, nobody asked for the names.
                is_flood = output.sniffed and len(names) > 1
                yield Note(lines, f"{summary} ×{len(names)}") if is_flood else Paths(lines, names, summary)
            else:
                for line, ref in alike:
                    yield Note([line], " ".join(line.text.split()), Rank.ERROR if ref["flag"] == "!" else Rank.CONTEXT)
