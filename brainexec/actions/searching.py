"""Search results as text."""

import time
from collections.abc import Iterator, Sequence

from brainexec.actions.reply import Reply
from brainexec.actions.workspace import Workspace
from brainexec.archive import Hit, SearchResult
from brainexec.base.errors import BrainError
from brainexec.parsing import grouped, plural

_LONGEST_TITLE = 80
_HITS_OF_A_BATCH_QUERY = 5
_AGE_UNITS = ((86_400, "d"), (3_600, "h"), (60, "m"), (1, "s"))


def search(
    workspace: Workspace, query: str, id: str | None, kind: str | None, role: str | None, regex: bool, limit: int
) -> Reply:
    result = workspace.runs.search(query, id=id, kind=kind, role=role, regex=regex, limit=limit)
    narrowed = (
        [f"in {id}"] if id else [f"{name} {value}" for name, value in (("of kind", kind), ("for role", role)) if value]
    )
    text = _render(result, workspace.settings.reply.budget, " ".join(["no hits", *narrowed]))
    workspace.charge("search", text, id, role)
    return Reply(text, id)


def search_runs(workspace: Workspace, query: str, ids: Sequence[str], budget: int) -> str:
    """A query of a batch, whose commands have already run: a fault here must not cost their replies."""
    heading = f"? {query[:_LONGEST_TITLE]}"
    try:
        results = [workspace.runs.search(query, id=id, limit=_HITS_OF_A_BATCH_QUERY) for id in ids]
    except BrainError as error:
        return f"{heading}\n[{error}]"
    best = [result for result in results if result.hits and not result.partial] or results
    merged = SearchResult(
        hits=tuple(hit for result in best for hit in result.hits),
        more=any(result.more for result in best),
        partial=any(result.partial for result in best),
        cut_short=any(result.cut_short for result in results),
    )
    return (
        f"{heading}\n{_render(merged, budget, 'no hits in these runs' if ids else 'not searched: nothing was saved')}"
    )


def age(moment: float) -> str:
    seconds = max(time.time() - moment, 1)
    return next(f"{int(seconds // length)}{unit} ago" for length, unit in _AGE_UNITS if seconds >= length)


def _render(result: SearchResult, budget: int, nothing: str) -> str:
    hits = list(result.hits)
    while len(hits) > 1 and sum(len(row) + 1 for row in _rows(hits)) > budget - 150:
        del hits[-max(len(hits) // 8, 1) :]
    notes = []
    if hits and result.partial:
        notes.append("no line has all the words")
    if result.more or len(hits) < len(result.hits):
        notes.append(f"{plural(len(hits), 'hit')} shown, more exist")
    if result.cut_short:
        notes.append("not everything was searched; narrow it with id")
    return "\n".join([*(_rows(hits) if hits else [nothing]), *([f"[{' · '.join(notes)}]"] if notes else [])])


def _rows(hits: Sequence[Hit]) -> Iterator[str]:
    """As grep prints them: `12:` before a hit, `11-` before its context."""
    for of_entry in grouped(hits, lambda hit: hit.id):
        first = of_entry[0]
        title = " ".join(first.title.split())
        facts = [age(first.time)]
        if first.kind == "run":
            facts.append(first.ending.describe() if first.ending else "running")
        yield f"{first.id} {title[:_LONGEST_TITLE]}{'…' * (len(title) > _LONGEST_TITLE)} ({', '.join(facts)})"
        around = [(hit.line + step, text) for hit in of_entry for step, text in ((-1, hit.before), (1, hit.after))]
        rows = {number: f"{number}- {text}" for number, text in around if text and text.strip() and number > 0}
        rows |= {hit.line: f"{hit.line}: {hit.text}" for hit in of_entry if hit.line}
        yield from (row for _, row in sorted(rows.items()))
