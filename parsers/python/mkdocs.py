"""`mkdocs build`: its warnings and its verdict."""

import re
from collections.abc import Iterator

from brainexec.parsing import (
    Diagnostic,
    Finding,
    Note,
    Output,
    Rank,
    matching,
    read_totals,
    relative_path,
    sections,
    severity_named,
)

SIGNATURE = re.compile(r"INFO +- +Building documentation to directory: |Aborted with \d+ .* in strict mode!")

_LINK = re.compile(
    r"(?P<severity>INFO|WARNING|ERROR) +- +Doc(?:umentation)? file '(?P<path>[^']+)' contains (?P<link>.+)"
)
_NOT_FOUND = re.compile(r", but the target(?P<target> '[^']+')? is not found among documentation files\.")
_NOT_IN_NAV = re.compile(r"INFO +- +The following pages exist in the docs directory, but are not included in the ")
_PAGE = re.compile(r" +- \S")
_MISSING_IN_NAV = re.compile(
    r"(?P<severity>INFO|WARNING) +- +A (?:reference|relative path) to (?P<page>'.+') is included in the 'nav' "
    r"configuration, which is not found"
)
_DIRECTORY = re.compile(r"INFO +- +Building documentation to directory: (?P<path>.+)")
_CLEANING = re.compile(r"INFO +- +Cleaning site directory$")
_SUMMARY = re.compile(r"INFO +- +(?P<passed>Documentation built) in |(?P<failed>Aborted with .* in strict mode)!$")


def parse(output: Output) -> Iterator[Finding]:
    yield output.noise(_CLEANING)
    for line, match in matching(output.lines, _DIRECTORY):
        yield Note([line], f"output: {relative_path(match['path'], output.cwd)}")
    for line, match in matching(output.lines, _LINK):
        message = _NOT_FOUND.sub(r": target\g<target> not found.", match["link"]).removeprefix("a ")
        yield Diagnostic([line], message, match["path"], severity=severity_named(match["severity"]))
    for line, match in matching(output.lines, _MISSING_IN_NAV):
        yield Diagnostic([line], f"nav entry {match['page']} not found", severity=severity_named(match["severity"]))
    for pages in sections(output.lines, _NOT_IN_NAV, within=_PAGE):
        names = " ".join(line.text.strip().removeprefix("- ") for line in pages.body)
        yield Note(pages.lines, f"not in nav: {names}", Rank.DETAIL)
    yield from read_totals(output.lines, "mkdocs", _SUMMARY)
