"""What is said after the one event that stands for its template."""

from collections import Counter
from collections.abc import Iterator, Sequence

from brainexec.parsing import Level, listed
from brainexec.pipeline.folding.templates import Template

_FEW_VALUES = 5
_MOST_PLACES = 3
_MOST_IDS = 8
_LONGEST_VALUE = 80


def describe_repeats(template: Template, slots: Sequence[Sequence[str]]) -> str:
    count = f"×{len(template.events)}" + (" like this" if slots else "")
    if template.level == Level.PLAIN:
        return f"[{count}]"
    last = template.events[-1]
    when = ", ".join(filter(None, [f"last at line {last.line.number}", last.reading.time]))
    # A log's warnings differ in values that no one acts on.
    values = _values(slots) if template.level >= Level.TROUBLE or not last.reading.time else ()
    return "[" + "; ".join([f"{count}, {when}", *values]) + "]"


def _values(slots: Sequence[Sequence[str]]) -> Iterator[str]:
    """Places with a few values first, since those tell causes apart; then the one that most looks like an id."""
    counted = sorted((Counter(value.strip().rstrip(":")[:_LONGEST_VALUE] for value in slot) for slot in slots), key=len)
    for counts in list(filter(_has_few_values, counted))[:_MOST_PLACES]:
        yield ", ".join(f"{value} ×{count}" for value, count in counts.most_common())
    ids = max((counts for counts in counted if not _has_few_values(counts)), key=len, default=())
    if len(ids) > 1:
        yield "also " + listed(list(ids)[1:], _MOST_IDS)


def _has_few_values(counts: Counter[str]) -> bool:
    return len(counts) <= _FEW_VALUES and len(counts) * 2 <= counts.total()
