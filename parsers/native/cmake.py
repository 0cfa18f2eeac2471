"""CMake's configure step, and the progress lines of the makefiles that it writes."""

import re
from collections.abc import Iterator
from itertools import groupby

from brainexec.parsing import (
    INDENTED,
    Diagnostic,
    Finding,
    Noise,
    Note,
    Output,
    Rank,
    Section,
    Totals,
    listed,
    matching,
    plural,
    relative_path,
    sections,
    severity_named,
)

SIGNATURE = re.compile(
    r"-- (?:The \w+ compiler identification|Configuring (?:done|incomplete))|CMake (?:Error|Warning)"
    r"|\[ *\d+%\] (?:Building|Built target) "
)

_PROBE = re.compile(
    r"-- (?:Detecting \w+ compile(?:r ABI info| features)(?: - done)?$|Check for working .*(?:skipped|works|\S+/\S+)$"
    r"|Looking for |Performing Test |Check size of |Checking (?:for modules? |whether )|Configuring done"
    r"|Generating done)|This warning is for project developers|Consolidate compiler generated |Scanning dependencies "
)
_LACKING = re.compile(r" - (?:not found|[Ff]ailed|no)$")
_FOUND = re.compile(
    r"-- (?:The \w+ compiler identification is (?P<compiler>.+)"
    r"|Found (?P<package>[\w+-]+): (?:.*?found (?:suitable )?version \"(?P<version>[^\"]+))?)"
)
_WRITTEN = re.compile(r"-- Build files have been written to: (?P<folder>.+)")
_INCOMPLETE = re.compile(r"-- Configuring incomplete, errors occurred!")
_MESSAGE = re.compile(
    r"CMake (?:Deprecation )?(?P<severity>Error|Warning)(?: \(dev\))?"
    r"(?: (?:at|in) (?P<path>.+?)(?::(?P<line>\d+))?(?: \(\w+\))?)?:$"
)
_MESSAGE_BODY = re.compile(rf"{INDENTED.pattern}|Call Stack \(most recent call first\):")
_PROGRESS = re.compile(
    r"\[ *\d+%\] (?:(?P<object>Building \w+ object )|Built target (?P<target>\S+)$|Linking \w+ |Generating |Automatic )"
)
_MOST_NAMED = 12


def parse(output: Output) -> Iterator[Finding]:
    incomplete = output.noise(_INCOMPLETE).lines
    yield Noise([line for line in output.noise(_PROBE).lines if not (incomplete and _LACKING.search(line.text))])
    if found := list(matching(output.lines, _FOUND)):
        names = [" ".join(filter(None, match.groups())) for _, match in found]
        yield Note([line for line, _ in found], f"found: {', '.join(dict.fromkeys(names))}")
    for line, match in matching(output.lines, _WRITTEN):
        yield Note([line], f"cmake: configured {relative_path(match['folder'], output.cwd)}", Rank.CONTEXT)
    yield Totals(incomplete, "cmake: configuring failed", failed=True)
    yield from map(_diagnostic, sections(output.lines, _MESSAGE, within=_MESSAGE_BODY))
    if progress := list(matching(output.lines, _PROGRESS)):
        targets = list(dict.fromkeys(match["target"] for _, match in progress if match["target"]))
        objects = sum(bool(match["object"]) for _, match in progress)
        parts = [f"built {listed(targets, _MOST_NAMED)}"] if targets else []
        parts += [plural(objects, "compile step")] if objects and not output.exit_code else []
        yield Note([line for line, _ in progress], f"cmake: {'; '.join(parts)}" if parts else "", Rank.CONTEXT)


def _diagnostic(section: Section) -> Diagnostic:
    """CMake wraps its messages, so each paragraph is put back on one line."""
    paragraphs = [
        " ".join(line.text.strip() for line in lines)
        for filled, lines in groupby(section.body, lambda line: bool(line.text))
        if filled
    ]
    message, *notes = paragraphs or [""]
    path, line, severity = section.match.group("path", "line", "severity")
    number = int(line) if line else None
    return Diagnostic(section.lines, message, path or "", number, severity=severity_named(severity), notes=notes)
