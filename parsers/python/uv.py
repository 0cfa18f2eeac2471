"""uv's resolving and installing, also where `uv run` does it before another program."""

import re
from collections.abc import Iterator
from itertools import groupby

from brainexec.parsing import Finding, Line, Noise, Note, Output, Rank, matching

from .installs import packages

_STEP = re.compile(
    r"(?P<summary>(?P<verb>Resolved|Prepared|Installed|Uninstalled|Audited|Checked) \d+ packages?)"
    r" in (?:\d+m )?[\d.]+m?s$"
)
_BUILDING = re.compile(r" {3,}(?:Building|Built) [\w.-]+(?: @ \S+|==\S+)$")
SIGNATURE = re.compile(rf"{_STEP.pattern}|{_BUILDING.pattern}")

_NOISE = re.compile(
    rf"{_BUILDING.pattern}|Downloading [\w.-]+ \([\d.]+[KMG]iB\)$| Download(?:ing|ed) [\w.-]+$"
    r"|warning: Failed to hardlink files; falling back to full copy| +If the cache and target directories are on diff"
    r"| +If this is intentional, set `export UV_LINK_MODE=copy`|Bytecode compiled \d+ files"
)
_INTERPRETER = re.compile(r"(?P<summary>Using \w+ [\d.]+) interpreter at: ")
_CHANGE = re.compile(r" (?P<sign>[-+~]) (?P<name>[\w.-]+)==(?P<version>\S+)(?P<origin> \(from .*\))?$")


def parse(output: Output) -> Iterator[Finding]:
    yield output.noise(_NOISE)
    yield from (Note([line], match["summary"]) for line, match in matching(output.lines, _INTERPRETER))
    steps = list(matching(output.lines, _STEP))
    installs = any(match["verb"] == "Installed" for _, match in steps)
    for line, step in steps:
        is_preparation = installs and step["verb"] in ("Resolved", "Prepared")
        yield Noise([line]) if is_preparation else Note([line], step["summary"], Rank.CONTEXT)
    for _, run in groupby(output.lines, lambda line: bool(_CHANGE.match(line.text))):
        if changes := list(matching(run, _CHANGE)):
            yield _changes(changes, output)


def _changes(changes: list[tuple[Line, re.Match[str]]], output: Output) -> Note:
    before = {match["name"]: match["version"] for _, match in changes if match["sign"] == "-"}
    entries: dict[str, list[str]] = {"+": [], "changed": [], "~": [], "-": []}
    for _, match in changes:
        name, after = match["name"], match["version"] + (match["origin"] or "")
        if match["sign"] == "+" and name in before:
            entries["changed"].append(f"{name}=={before.pop(name)} -> {after}")
        elif match["sign"] != "-":
            entries[match["sign"]].append(f"{name}=={after}")
    entries["-"] = [f"{name}=={version}" for name, version in before.items()]
    rows = [f"{sign} {packages(names, output.arguments)}" for sign, names in entries.items() if names]
    return Note([line for line, _ in changes], "\n".join(rows))
