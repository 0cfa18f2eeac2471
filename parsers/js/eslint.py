"""ESLint's stylish, unix and compact reports. A crash or a bad configuration stays as it was printed."""

import re
from collections.abc import Iterator
from dataclasses import replace

from brainexec.parsing import PLACE, Finding, Output, Totals, matching, read_diagnostics

from .stylish import stylish, stylish_totals

_UNIX = re.compile(rf"{PLACE}: (?P<message>.+) \[(?P<severity>Error|Warning)(?:/(?P<code>\S+))?\]$")
_COMPACT = re.compile(
    r"(?P<path>\S.*?): line (?P<line>\d+), col (?P<column>\d+), (?P<severity>Error|Warning) - "
    r"(?P<message>.+?)(?: \((?P<code>[\w@/-]+)\))?$"
)
SIGNATURE = re.compile(
    r" +\d+:\d+ +(?:error|warning)  +\S|ESLint: \d|\S+ .* \[(?:Error|Warning)/\S+\]$|\S+: line \d+, col \d+, "
)

_STYLISH = stylish("error|warning")
_FORMAT = replace(_STYLISH, start=(*_STYLISH.start, _UNIX, _COMPACT))
_TOO_MANY = re.compile(r"ESLint found (?P<reason>too many warnings .*)\.$")
_CRASH = re.compile(r"Oops! Something went wrong! :\($")
_VERSION = re.compile(r"ESLint: (?P<version>\d\S+)$")


def parse(output: Output) -> Iterator[Finding]:
    # A row whose file is unknown stays beneath whatever names it.
    diagnostics = [each for each in read_diagnostics(output.lines, _FORMAT) if each.path]
    yield from diagnostics
    totals = list(stylish_totals(output.lines, "eslint", diagnostics))
    # Other linters, such as yamllint, print the same rows, but not the closing line.
    if not output.sniffed or any(each.complete for each in totals):
        yield from totals
    for line, match in matching(output.lines, _TOO_MANY):
        yield Totals([line], f"eslint: failed, {match['reason']}", failed=True, complete=True)
    for line, match in matching(output.lines, _VERSION):
        yield Totals([line], f"eslint {match['version']}: failed to run", failed=True)
        yield output.noise(_CRASH)
