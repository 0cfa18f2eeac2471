"""tox 3 and 4. The commands that it announces stay, since they say whose output follows."""

import re
from collections.abc import Iterator

from brainexec.parsing import Finding, Note, Output, Rank, matching

from .environments import Outcome, Result, environment_totals

_NAME = r"(?P<name>[\w.-]+)"
_CLOSING = re.compile(r"  (?:congratulations :\)|(?P<failed>evaluation failed :\())(?: \([\d.]+ seconds\))?$")
SIGNATURE = re.compile(rf"{_CLOSING.pattern}|[\w.-]+: commands\[\d+\]> |_+ summary _+$")

_TIMES = r"\([\d.]+(?:=setup| seconds)"
_RESULTS = (
    re.compile(rf"{_NAME}: (?P<word>OK|FAIL|SKIP) [✔✖⚠] in [\d.]+ (?:second|minute)"),
    re.compile(rf"  {_NAME}: (?P<word>OK|SKIP|(?:IGNORED )?FAIL)(?: code -?\d+)? {_TIMES}"),
    re.compile(rf"(?:ERROR: )?  {_NAME}: commands (?P<word>succeeded|failed)$"),
)
_OUTCOMES: dict[str, Outcome] = {"OK": "passed", "succeeded": "passed", "SKIP": "skipped"}
_SETTING_UP = re.compile(
    r"[\w.-]+: (?:install_\w+|_optional_hooks|get_requires_for_\w+|prepare_metadata_for_\w+"
    r"|build_(?:sdist|wheel|editable)"
    r"|_exit|freeze|venv|uv-sync)> |[\w.-]+: remove tox env folder |_+ summary _+$"
    r"|[\w.-]+ (?:(?:re)?create|inst(?:alldeps|alled|-nodeps)?|develop-inst\S*|run-test-pre): |GLOB sdist-make: "
)
_COMMAND = re.compile(r"[\w.-]+: commands\w*\[\d+\]> (?P<command>.+)")
_EXIT = re.compile(rf"{_NAME}: exit (?P<code>-?\d+) \([\d.]+ seconds\) [^>]*> (?P<command>.+?)(?: pid=\d+)?$")


def parse(output: Output) -> Iterator[Finding]:
    yield output.noise(_SETTING_UP)
    announced = {match["command"] for _, match in matching(output.lines, _COMMAND)}
    for line, ended in matching(output.lines, _EXIT):
        command = "" if ended["command"] in announced else f" from {ended['command']}"
        yield Note([line], f"{ended['name']}: exit {ended['code']}{command}", Rank.CONTEXT)
    results = [
        Result(
            line, match["name"], _OUTCOMES.get(match["word"], "failed"), "ignored" if "IGNORED" in match["word"] else ""
        )
        for pattern in _RESULTS
        for line, match in matching(output.lines, pattern)
    ]
    if results:
        closing = list(matching(output.lines, _CLOSING))
        failed = any(match["failed"] for _, match in closing) if closing else None
        yield environment_totals("tox", results, [line for line, _ in closing], failed=failed)
