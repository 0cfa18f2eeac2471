"""gcc and clang. An error inside a system header is reported at the user's line that led to it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from brainexec.parsing import Diagnostic, Finding, Line, Output, diagnostic_totals, grouped, plural, severity_named

from .source import is_system, short_types

_SUFFIX = r"\.(?:[chm]|cc|hh|[chi]pp|[ch]xx|[ch]\+\+|cuh?|mm|in[clo]|tcc|def|[CHS])"
_PATH = rf"(?P<path>(?:[A-Za-z]:)?[^\s:][^:]*{_SUFFIX}|[^\s:]*/include/[^\s:]+|<[a-z -]+>)"
_PLACE = rf"{_PATH}:(?P<line>\d+)(?::(?P<column>\d+))?"
SIGNATURE = re.compile(rf"{_PLACE}: (?P<severity>(?:fatal )?error|warning|note): (?P<message>.*)")

_SCOPE = re.compile(
    rf"(?:{_PATH}: )?(?:At (?:top level|global scope):$"
    r"|In (?:(?:static |member |lambda |copy )*(?:function|constructor|destructor)|instantiation of|substitution of)"
    r"(?::$| [‘'].*[:,]$))"
)
_LEADING_TO = re.compile(rf"{_PLACE}:   (?:recursively )?(?:required |in [‘']constexpr|\[ skipping)")
_INLINED = re.compile(rf" +inlined from .*[’'] at {_PLACE}[:,]$")
_INCLUDED = re.compile(r"(?:In file included| {16}) from \S.*:\d+[:,]$")
_GUTTER = re.compile(r" *(?:(?P<number>\d+)|(?P<added>\+\+\+)|\.{3,}| {4}) \|(?P<text>.*)")
_CARETS = re.compile(r"[\s~]*\^[\s~^]*$")
_CLOSING = re.compile(r"compilation terminated\.$|\d+ (?:warnings?|errors?)(?: and \d+ errors?)? generated\.$")
_FLAG = re.compile(r"(?P<message>.*) \[(?P<code>-[Wf][^\]\s]+)\]$")
_INSTANTIATED = re.compile(r"in instantiation of |while substituting |\(skipping \d+ ")
_MACRO = re.compile(r"expanded from macro|in (?:definition|expansion) of macro")
_ADVICE = re.compile(r"each undeclared identifier|\s*template argument deduction/substitution failed")
_QUOTES = re.compile("[‘’']")


@dataclass
class _Remark:
    """An error, a warning or a note, with the excerpt under it."""

    match: re.Match[str]
    source: str = ""
    hints: list[str] = field(default_factory=list)


@dataclass
class _Report:
    lines: list[Line]
    remarks: list[_Remark]
    origin: re.Match[str] | None
    """The user's line that instantiated or inlined the code in question."""


def parse(output: Output) -> Iterator[Finding]:
    found = [(report, _diagnostic(report)) for report in _reports(output.lines)]
    if not found:
        return
    for alike in grouped(found, lambda pair: _library_call(*pair) or id(pair[0])):
        first, *rest = (diagnostic for _, diagnostic in alike)
        more = [f"and {plural(len(rest), 'more ' + first.severity)} in system headers"] if rest else []
        yield replace(first, lines=[line for _, each in alike for line in each.lines], notes=[*first.notes, *more])
    diagnostics = [diagnostic for _, diagnostic in found]
    # An incremental build says nothing of the files that it does not compile again.
    yield diagnostic_totals(diagnostics[0].lines, "compiler", diagnostics, complete=False)


def _reports(lines: Sequence[Line]) -> list[_Report]:
    reports: list[_Report] = []
    leading: list[Line] = []
    origin: re.Match[str] | None = None
    remark: _Remark | None = None
    underlined = {line.number for line, below in pairwise(lines) if _CARETS.match(below.text)}
    for line in lines:
        match = SIGNATURE.match(line.text)
        if match and (match["severity"] != "note" or reports):
            remark = _Remark(match)
            if match["severity"] != "note":
                reports.append(_Report([], [], origin))
            reports[-1].remarks.append(remark)
            reports[-1].lines += [*leading, line]
            leading = []
        elif step := _LEADING_TO.match(line.text) or _INLINED.match(line.text):
            origin = origin or (None if is_system(step["path"]) else step)
            leading.append(line)
            remark = None
        elif _SCOPE.match(line.text):
            origin = remark = None
            leading.append(line)
        elif _INCLUDED.match(line.text) or (leading and _GUTTER.match(line.text)):
            leading.append(line)
        elif remark and _read_excerpt(line, remark, line.number in underlined):
            reports[-1].lines.append(line)
        else:
            remark = None
            if reports and _CLOSING.match(line.text):
                reports[-1].lines.append(line)
    return reports


def _read_excerpt(line: Line, remark: _Remark, underlined: bool) -> bool:
    if gutter := _GUTTER.match(line.text):
        if gutter["number"] == remark.match["line"]:
            remark.source = gutter["text"].strip()
        elif not gutter["number"] and not gutter["added"]:
            remark.hints += filter(None, (hint.strip(" |^~") for hint in gutter["text"].split("  ")))
        return True
    # Before version 17, clang prints the code with no gutter.
    if underlined and not remark.source and line.text:
        remark.source = line.text.strip()
        return True
    return bool(_CARETS.match(line.text))


def _diagnostic(report: _Report) -> Diagnostic:
    main, *notes = report.remarks
    place, source = main.match, main.source
    flagged = _FLAG.match(place["message"])
    message = flagged["message"] if flagged else place["message"]
    severity = severity_named(place["severity"])
    said = _QUOTES.sub("", message)
    details = [f"hint: {hint}" for hint in main.hints if hint not in said]
    callers = [note for note in notes if _INSTANTIATED.match(note.match["message"]) or _is_expansion(note)]
    caller = next((note for note in callers if not is_system(note.match["path"])), None)
    origin = caller.match if caller else report.origin
    if origin and is_system(place["path"]):
        details.append(f"inside {place['path'].rpartition('/')[2]}:{place['line']}")
        place, source = origin, caller.source if caller else ""
    elif origin:
        details.append(f"used at {origin['path']}:{origin['line']}")
    details += _notes(notes, place)
    return Diagnostic(
        report.lines,
        short_types(message),
        place["path"],
        int(place["line"]),
        int(place["column"]) if place["column"] else None,
        severity,
        flagged["code"] if flagged else "",
        # A warning that names its subject needs no excerpt.
        source if severity == "error" or (len(source) > 1 and not _QUOTES.search(message)) else "",
        list(dict.fromkeys(details)),
    )


def _notes(notes: Sequence[_Remark], place: re.Match[str]) -> list[str]:
    kept: list[str] = []
    library_candidates = 0
    explains_library = False
    for note in notes:
        path, text = note.match["path"], note.match["message"]
        if not text.startswith(" "):
            explains_library = is_system(path) and text.startswith("candidate")
            library_candidates += explains_library
        if explains_library or _ADVICE.match(text) or _INSTANTIATED.match(text) or _is_expansion(note):
            continue
        if is_system(path) and _MACRO.match(text):
            continue
        text = short_types(text)
        if text.startswith(" ") and kept:
            kept[-1] += f"; {text.strip()}"
        elif is_system(path) or "include" in text or note.match.group("path", "line") == place.group("path", "line"):
            kept.append(text)
        else:
            shows_code = note.source and (text.endswith("here") or "not viable" in text or _MACRO.match(text))
            kept.append(f"{path}:{note.match['line']} {text}" + (f": {note.source}" if shows_code else ""))
    return [*kept, f"{plural(library_candidates, 'candidate')} in system headers"] if library_candidates else kept


def _is_expansion(note: _Remark) -> bool:
    return note.match["message"].startswith("in expansion of macro")


def _library_call(report: _Report, diagnostic: Diagnostic) -> tuple[object, ...]:
    """The user's line, for a diagnostic that was moved there from a system header."""
    moved = report.remarks[0].match["path"] != diagnostic.path
    return (diagnostic.path, diagnostic.line, diagnostic.column, diagnostic.severity) if moved else ()
