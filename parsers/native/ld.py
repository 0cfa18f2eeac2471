"""Linkers: GNU ld, gold, lld, mold and Apple's."""

import re
from collections.abc import Iterator, Sequence

from brainexec.parsing import Diagnostic, Finding, Line, Output, diagnostic_totals, matching, sections

from .source import short_types

_LINKER = r"(?:\S*[/-])?(?:ld(?:64)?(?:\.\w+)?|mold): "
SIGNATURE = re.compile(
    rf"{_LINKER}|\S+(?: \S+)?: (?:error: )?undefined reference to |Undefined symbols for architecture"
)

_FUNCTION = re.compile(rf"(?:{_LINKER})?\S+: [Ii]n function [`'](?P<function>.+)':$")
_SYMBOL = re.compile(
    rf"(?:{_LINKER})?(?P<place>\S+?)(?::function \S+)?: (?:error: )?"
    r"(?P<message>(?:more )?undefined references? to [`'].*|multiple definition of `.*?')"
    r"(?:; (?P<first>\S+): first defined here)?$"
)
_PLACE = re.compile(r"(?:[^:]+\.o\)?:(?!\())?(?P<path>[^:]+)(?::(?P<line>\d+))?")
_MISSING = re.compile(rf"{_LINKER}(?:error: )?(?P<message>(?:cannot find|unable to find library|library ) ?.*)")
_LISTED = re.compile(
    rf'{_LINKER}error: (?P<message>(?:undefined|duplicate) symbol: .+)|  "(?P<symbol>.+)", referenced from:$'
)
_REFERRER = re.compile(r">>> | {6}\S.* in \S+\.o\)?$")
_AFTERMATH = re.compile(
    r"collect2(?:\.exe)?: error: ld returned 1 |\S*(?:clang|cc|c\+\+)\S*: error: linker command failed with exit code 1"
    rf"|{_LINKER}(?:\S+: )?warning: (?:relocation against|creating DT_TEXTREL)"
    r"|Undefined symbols for architecture|ld: symbol\(s\) not found"
)


def parse(output: Output) -> Iterator[Finding]:
    diagnostics = [*_symbols(output.lines), *_listed_symbols(output.lines)]
    diagnostics += [Diagnostic([line], match["message"]) for line, match in matching(output.lines, _MISSING)]
    if diagnostics:
        yield from diagnostics
        yield output.noise(_AFTERMATH)
        yield diagnostic_totals(diagnostics[0].lines, "linker", diagnostics, complete=False)


def _symbols(lines: Sequence[Line]) -> Iterator[Diagnostic]:
    heading: list[Line] = []
    function = ""
    for line in lines:
        if match := _FUNCTION.match(line.text):
            heading, function = [line], match["function"]
        elif (match := _SYMBOL.match(line.text)) and (place := _PLACE.match(match["place"])):
            notes = [f"in {short_types(function)}"] if function and not place["line"] else []
            if first := _PLACE.match(match["first"] or ""):
                notes.append("first defined in " + ":".join(filter(None, first.group("path", "line"))))
            number = int(place["line"]) if place["line"] else None
            yield Diagnostic([*heading, line], short_types(match["message"]), place["path"], number, notes=notes)
            heading = []
        else:
            heading, function = [], ""


def _listed_symbols(lines: Sequence[Line]) -> Iterator[Diagnostic]:
    """lld, mold and Apple's linker name a symbol, and then the places that use it."""
    for section in sections(lines, _LISTED, within=_REFERRER):
        message = section.match["message"] or f"undefined symbol: {section.match['symbol']}"
        notes = [short_types(line.text.lstrip("> ")) for line in section.body]
        yield Diagnostic(section.lines, short_types(message), notes=notes)
