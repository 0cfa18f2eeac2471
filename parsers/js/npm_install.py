"""`npm install`, `ci`, `update` and `uninstall`."""

import re
from collections.abc import Iterator, Sequence

from brainexec.parsing import Finding, Line, Note, Output, Rank, grouped, listed, matching, sections

from .installs import MOST_NAMED, deprecations
from .npm_log import WARNING, conflict, messages

_SUMMARY = re.compile(
    r"(?P<changes>(?:added|removed|changed|updated) \d+ packages?.*?|up to date)(?:,? (?:and )?audited \d+ packages?)?"
    r" in [\d.]+(?:ms|s|m|h)$"
)
SIGNATURE = re.compile(rf"{_SUMMARY.pattern}|npm (?:warn|WARN) (?:deprecated|ERESOLVE|EBADENGINE)|npm notice New ")

_NOISE = re.compile(
    r"\d+ packages? (?:is|are) looking for funding$|  run `npm fund` for details$|Run `npm audit` for details\.$"
    r"|npm notice(?:$| New \w+ version of npm| Changelog: | To update run: | Run npm install -g npm@)"
)
_FIX = re.compile(r"To address (?:all )?issues\b.*, run:$")
_FIX_COMMAND = re.compile(r"  npm audit fix")
_DEPRECATED = re.compile(r"deprecated (?P<package>\S+): (?P<advice>.*)")
_SCRIPTS = re.compile(r"(?:install|allow)-scripts(?:$| \d+ packages? ha| Run `|   (?P<package>\S+) \()")
_ENGINE = re.compile(r"EBADENGINE Unsupported engine \{$")
_ENGINE_FIELD = re.compile(r"EBADENGINE +(?:(?P<name>package|required|current): (?P<value>.*?),?|\})$")
_CONFLICT = re.compile(r"ERESOLVE overriding peer dependency")
_CONFLICT_BODY = re.compile(r"\s|$|While resolving|Found:|Could not resolve|Conflicting|peer|\S*node_modules/")


def parse(output: Output) -> Iterator[Finding]:
    yield output.noise(_NOISE)
    for line, summary in matching(output.lines, _SUMMARY):
        remark = " (dry run)" if output.has_flag("--dry-run") else ""
        yield Note([line], summary["changes"] + remark, Rank.CONTEXT)
    for advice in sections(output.lines, _FIX, within=_FIX_COMMAND):
        if advice.body:
            breaking = " (breaking changes)" if "including breaking" in advice.head.text else ""
            yield Note(advice.lines, f"fix: {advice.body[0].text.strip()}{breaking}", Rank.WARNING)
    warnings = [line for run in messages(output.lines, WARNING) for line in run]
    yield from deprecations(output, list(matching(warnings, _DEPRECATED)))
    yield from _install_scripts(warnings)
    yield from _engines(warnings)
    yield from _conflicts(warnings)


def _install_scripts(warnings: Sequence[Line]) -> Iterator[Note]:
    found = list(matching(warnings, _SCRIPTS))
    if names := listed([match["package"] for _, match in found if match["package"]], MOST_NAMED):
        commands = re.findall(r"`[^`]*approve[^`]*<pkg>`", " ".join(line.text for line, _ in found))
        advice = f" ({commands[0]})" if commands else ""
        text = f"install scripts not yet covered by allowScripts: {names}{advice}"
        yield Note([line for line, _ in found], text, Rank.WARNING)


def _engines(warnings: Sequence[Line]) -> Iterator[Note]:
    reports = []
    for report in sections(warnings, _ENGINE, within=_ENGINE_FIELD):
        fields = {match["name"]: match["value"] for _, match in matching(report.body, _ENGINE_FIELD) if match["name"]}
        if len(fields) == len(("package", "required", "current")):
            reports.append((report.lines, fields))
    for alike in grouped(reports, lambda report: (report[1]["required"], report[1]["current"])):
        names = listed([fields["package"].strip("'") for _, fields in alike], MOST_NAMED)
        text = f"EBADENGINE {names}: required {alike[0][1]['required']}, current {alike[0][1]['current']}"
        yield Note([line for lines, _ in alike for line in lines], text, Rank.WARNING)


def _conflicts(warnings: Sequence[Line]) -> Iterator[Finding]:
    reports = list(sections(warnings, _CONFLICT, within=_CONFLICT_BODY))
    for report in reports:
        rows = conflict([line.text for line in report.lines])
        if len(reports) > 1:
            unresolved = [row.partition(": ")[2] for row in rows if row.startswith("Could not resolve")]
            found = [row.partition(" (")[0] for row in rows if row.startswith("Found")]
            rows = [f"ERESOLVE overriding {'; '.join([*unresolved, *found]) or 'peer dependency'}"]
        yield Note(report.lines, "npm warn " + "\n  ".join(rows), Rank.WARNING)
