"""AVA's default reporter."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from brainexec.parsing import Failure, Finding, Frame, Line, Noise, Output, count_totals, matching, sections

from .assertions import read_error
from .runners import COMMAND_ECHO, runs

_COUNTS = (
    r"  (?P<count>\d+) (?:tests? (?P<outcome>passed|failed|skipped|todo)"
    r"|(?P<problem>hooks? failed|uncaught exceptions?|unhandled rejections?|tests? remained pending.*))$"
)
SIGNATURE = re.compile(r"  \d+ tests? (?:passed|failed)$")

_COUNT = re.compile(_COUNTS)
_RULE = re.compile(r"  ─$")
_PASSED = re.compile(r"  (?:✔|- \[(?:skip|todo)\]) ")
_FAILED = re.compile(r"  ✘ \[fail\]: (?P<text>.+)")
_PLACE = re.compile(r"  (?:› (?:.* \()?)?(?:file://)?(?P<path>\S+?):(?P<line>\d+)(?::\d+\)?)?$")
_CODE = re.compile(r"   +(?P<line>\d+):(?P<code> .*)?$")
_FILLER = re.compile(r"  › |  Error thrown in test:$")
_BARE_DUMP = re.compile(r"^(?P<kind>\w+) \{\n  message: .*\n\}\n(?=(?P=kind): )")
"""An error's fields, when there is only the message that the next line gives."""
_GAP = 3


def parse(output: Output) -> Iterator[Finding]:
    for run in runs(output.lines, COMMAND_ECHO, SIGNATURE):
        yield Noise([line for line in run if _PASSED.match(line.text) or _RULE.match(line.text)])
        listed = list(matching(run, _FAILED))
        for part in sections(run, _RULE, until=_COUNT):
            for title, *body in _reports(part.body):
                name = title.text.strip()
                entry = next((each for each in listed if f"{each[1]['text']} ".startswith(f"{name} ")), None)
                if entry:
                    listed.remove(entry)
                    yield _failure([entry[0], title, *body], name, body)
    for closing in sections(output.lines, SIGNATURE, within=_COUNT):
        rows = list(matching(closing.lines, _COUNT))
        counts = {found["outcome"]: int(found["count"]) for _, found in rows if found["outcome"]}
        problem = ", ".join(line.text.strip() for line, found in rows if found["problem"])
        # After a failure AVA does not say how many passed, nor whether it went on.
        yield count_totals(closing.lines, "ava", counts, problem=problem, complete=not problem and "passed" in counts)


def _reports(lines: Sequence[Line]) -> list[list[Line]]:
    """Reports are set apart by three blank lines."""
    reports: list[list[Line]] = []
    blanks = _GAP
    for line in lines:
        if line.text and blanks >= _GAP:
            reports.append([])
        if line.text:
            reports[-1].append(line)
        blanks = 0 if line.text else blanks + 1
    return reports


def _failure(lines: Sequence[Line], name: str, body: Sequence[Line]) -> Failure:
    places = [Frame(found["path"], int(found["line"])) for _, found in matching(body, _PLACE)]
    code = {int(found["line"]): (found["code"] or "").strip() for _, found in matching(body, _CODE)}
    rest = [line for line in body if not any(each.match(line.text) for each in (_PLACE, _CODE, _FILLER))]
    failure = read_error(lines, name, rest, frames=places)
    message = _BARE_DUMP.sub("", "\n".join(failure.message)).splitlines()
    return replace(failure, message=message, source=code.get(places[0].line or 0, "") if places else "")
