"""The report of `npm audit`: a few lines for each vulnerable package."""

import re
from collections.abc import Iterator

from brainexec.parsing import Finding, Note, Output, Rank, Section, Totals, listed, matching, sections

SIGNATURE = re.compile(r"# npm audit report$")
_PACKAGE = re.compile(r"(?P<name>@?[\w./-]+)  (?P<range>[\d<>=*].*)$")
_PART = re.compile(
    r"Severity: (?P<severity>\w+)$"
    r"|(?P<title>\S.*) - (?:https://github\.com/advisories/(?P<id>\S+)|(?P<url>https://\S+))$"
    r"|fix available via `(?P<fix>.+)`$|(?P<unfixed>No fix available)$|Will install (?P<consequence>.+)"
    r"| +(?P<dependent>@?[\w./-]+)  [\d<>=*]| *Depends on vulnerable versions of "
    r"|(?P<path>\S*node_modules/\S+)$| +\S*node_modules/\S+$"
)
_COUNT = re.compile(r"\d+ (?:\w+ severity )?vulnerabilit(?:y|ies)(?: \(.*\))?$")
_SAID_IN_ENTRIES = re.compile(
    rf"{SIGNATURE.pattern}|To address (?:all )?issues\b.*, run:$|  npm audit fix(?: --force)?$"
    r"|Some issues need review, and may require choosing$|a different dependency\.$"
)
_MOST_ADVISORIES = 5
_MOST_DEPENDENTS = 6


def parse(output: Output) -> Iterator[Finding]:
    entries = [entry for entry in sections(output.lines, _PACKAGE, within=_PART) if entry.body]
    yield from map(_entry, entries)
    yield output.noise(_SAID_IN_ENTRIES if entries else SIGNATURE)
    for line, _ in matching(output.lines, _COUNT):
        yield Totals([line], f"npm audit: {line.text}")


def _entry(entry: Section) -> Note:
    parts = [match for _, match in matching(entry.body, _PART)]

    def every(field: str) -> list[str]:
        return list(dict.fromkeys(part[field] for part in parts if part[field]))

    heading = " ".join([*every("severity"), entry.match["name"], entry.match["range"]])
    if dependents := every("dependent"):
        heading += f" (used by {listed(dependents, _MOST_DEPENDENTS)})"
    rows = [heading]
    advisories = [f"{part['title']} {part['id'] or part['url']}" for part in parts if part["title"]]
    rows += [listed(advisories, _MOST_ADVISORIES, "\n  ")] if advisories else []
    if nested := [path for path in every("path") if path != f"node_modules/{entry.match['name']}"]:
        lead = "at" if nested == every("path") else "also at"
        rows.append(f"{lead} {listed(nested, _MOST_DEPENDENTS)}")
    fix = [*(f"fix: {each}" for each in every("fix")), *(f"installs {each}" for each in every("consequence"))]
    rows += [", ".join(fix)] if fix else every("unfixed")
    is_grave = {"high", "critical"} & set(every("severity"))
    return Note(entry.lines, "\n  ".join(rows), Rank.FAILURE if is_grave else Rank.WARNING)
