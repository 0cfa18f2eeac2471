"""The text behind pytest's `E` marks, without its advice and what it says twice."""

import re
from collections.abc import Sequence

_ADVICE = re.compile(
    r"\s*(?:Use -v+ to get (?:more|the full) diff|Omitting \d+ identical items|Full diff:$|\^+$"
    r"|\(Background on this error at: |use 'pytest --fixtures|comparison failed$)"
)
_WHERE = re.compile(r" *\+(?P<depth> +)(?:where|and) +(?P<value>.+?) = (?P<expression>.+)")
_CALLABLE = re.compile(r"<(?:function|bound method|built-in|class) ")
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+(?=>)")
_AGREEING = re.compile(r"\s*(?:Common items|Matching attributes):$")
_DISAGREEING = re.compile(r"\s*(?:Differing \w+:|(?:Left|Right) contains |Full diff:|\.\.\.Full output)")
_POINTERS = re.compile(r"\s*\? [\s^+-]*$")
_ONE_LINE_DIFF = re.compile(r" *- (?P<right>.*)\n *\+ (?P<left>.*)")
_BUILT_IN_FIXTURE = re.compile(
    r" (?:cache|cap(?:fd|log|sys|teesys)\w*|doctest_namespace|monkeypatch|pytestconfig|record_\w+|recwarn|subtests"
    r"|tmp_?(?:path|dir)\w*)(?:,|$)"
)
_TOP_DEPTH = 2
_SHORT_VALUE = 40
_SHORT_LINE = 120


def tidy_message(message: Sequence[str], source: str) -> list[str]:
    explanations = [match for text in message if (match := _WHERE.match(text))]
    kept = [text for text in _differences(message) if text.strip() and not _ADVICE.match(text)]
    kept = [_own_fixtures(text) for text in kept if not _WHERE.match(text)]
    # Pointers to the characters that differ earn their room only under a long line.
    kept = [text for text in kept if not _POINTERS.match(text) or len(text) > _SHORT_VALUE]
    if not kept:
        return []
    if kept[0].startswith("AssertionError: assert "):
        kept[0] = kept[0].removeprefix("AssertionError: ")
    if _diff_repeats_values(kept):
        kept = kept[:1]
    clauses = _clauses(explanations, "\n".join(kept), source)
    if len(kept) == 1 and clauses and len(joined := f"{kept[0]}, where {', '.join(clauses)}") <= _SHORT_LINE:
        return [joined]
    return [*kept, *(f"  where {clause}" for clause in clauses)]


def _differences(message: Sequence[str]) -> list[str]:
    """Without the items that agree, or a full diff that only repeats the items that differ."""
    kept: list[str] = []
    agreeing = False
    for text in message:
        agreeing = bool(_AGREEING.match(text)) or (agreeing and not _DISAGREEING.match(text))
        if not agreeing:
            kept.append(text)
    bare = [text.strip() for text in kept]
    diff = next((index for index, text in enumerate(bare) if text.startswith("Full diff:")), 0)
    if "Differing items:" in bare[:diff]:
        items = bare.index("Differing items:")
        if all("..." not in text and len(text) <= _SHORT_LINE for text in bare[items:diff]):
            return [*kept[:diff], *(text for text in kept[diff:] if not text.startswith(" "))]
    return kept


def _diff_repeats_values(message: Sequence[str]) -> bool:
    """Two strings that the assertion shows whole, and then again as a diff."""
    diff = _ONE_LINE_DIFF.fullmatch("\n".join(message[1:]))
    return diff is not None and message[0] == f"assert {diff['left']!r} == {diff['right']!r}"


def _clauses(explanations: Sequence[re.Match[str]], said: str, source: str) -> list[str]:
    """Deeper explanations only derive values that the top ones show, except those that name a function."""
    names = {each["value"]: each["expression"] for each in explanations if _CALLABLE.match(each["value"])}
    clauses = []
    for each in explanations:
        if len(each["depth"]) > _TOP_DEPTH:
            continue
        value, expression = each["value"], each["expression"]
        callee, bracket, arguments = expression.partition(">(")
        if bracket and f"{callee}>" in names:
            expression = f"{names[f'{callee}>']}({arguments}"
        in_source = expression.replace('"', "'") in source.replace('"', "'")
        repeats = value.endswith(expression) or (len(value) > _SHORT_VALUE and value in said)
        if not in_source and not repeats:
            clauses.append(_ADDRESS.sub("", f"{value} = {expression}"))
    return clauses


def _own_fixtures(text: str) -> str:
    if not text.startswith("available fixtures:"):
        return text
    return _BUILT_IN_FIXTURE.sub("", text).rstrip(",").replace(":", " (besides pytest's):", 1)
