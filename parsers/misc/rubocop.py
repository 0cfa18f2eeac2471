"""RuboCop's progress, clang, emacs and simple reports."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from brainexec.parsing import (
    PLACE,
    SOURCE,
    Diagnostic,
    DiagnosticFormat,
    Finding,
    Noise,
    Note,
    Output,
    listed,
    read_diagnostics,
    read_totals,
    sections,
)

SIGNATURE = re.compile(r"\d+ files? inspected, \w+ offenses? detected|\S+:\d+:\d+: [CRWEF]: (?:\[\w+\] )?\w+/\w+")

_OFFENSE = r"(?:(?P<fixable>\[Correctable\] )|\[Corrected\] )?(?:(?P<code>\w+(?:/\w+)+): )?(?P<message>.+)"
_FORMAT = DiagnosticFormat(
    start=(
        re.compile(rf"{PLACE}: (?P<severity>[ICRWEF]): {_OFFENSE}"),
        re.compile(rf"(?P<severity>[ICRWEF]): *(?P<line>\d+): *(?P<column>\d+): {_OFFENSE}"),
    ),
    heading=re.compile(r"== (?P<path>.+) ==$"),
    underlined=SOURCE,
    more=(re.compile(r"(?P<note>\(Using Ruby .*\))$"), re.compile(r" *\^+$")),
    after_blank=(),
)
_INSPECTING = re.compile(r"Inspecting \d+ files?$")
_PROGRESS = re.compile(r"[.ICRWEF]*$|Offenses:$")
_SUMMARY = re.compile(
    r"(?P<passed>\d+ files? inspected, "
    r"(?:no offenses detected|(?P<all>\d+) offenses? detected, (?P=all) \w+ corrected))$"
    r"|(?P<neither>\d+ files? inspected, \d+ offenses? detected.*)"
)


def parse(output: Output) -> Iterator[Finding]:
    yield from (Noise(progress.lines) for progress in sections(output.lines, _INSPECTING, within=_PROGRESS))
    offenses = read_diagnostics(output.lines, _FORMAT)
    corrected = [each for each in offenses if _is_corrected(each)]
    left = [each for each in offenses if not _is_corrected(each)]
    yield from left
    cops = [f"{cop} ×{count}" for cop, count in Counter(each.code for each in corrected).most_common()]
    files = list(dict.fromkeys(each.path for each in corrected))
    text = f"corrected: {listed(cops, 12)}\n  in {listed(files, 12)}"
    yield Note([line for each in corrected for line in each.lines], text)
    marked = any(each.fixable for each in left)
    for totals in read_totals(output.lines, "rubocop", _SUMMARY, left):
        yield replace(totals, text=f"{totals.text} [*]") if marked and totals.complete else totals


def _is_corrected(offense: Diagnostic) -> bool:
    return any(": [Corrected] " in line.text for line in offense.lines[:2])
