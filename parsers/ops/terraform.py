"""Terraform and OpenTofu: `init`, `validate`, `plan`, `apply` and `destroy`."""

import re
from collections.abc import Iterator, Sequence

from brainexec.parsing import Finding, Line, Noise, Note, Output, Rank, Totals, grouped, listed, matching, plural, quiet

from .terraform_errors import read_errors
from .terraform_plan import read_plan

_TOOL = "(?:Terraform|OpenTofu)"
SIGNATURE = re.compile(
    rf"{_TOOL} (?:will perform the|used the selected|has been successfully)|Initializing the backend\.\.\."
    r"|Plan: \d+ to |(?:Apply|Destroy) complete! Resources|No changes\. Your infra|(?:│ )?  on \S+\.tf line \d"
)

_ADDRESS = r"(?P<address>[\w-]+\.(?:[\w.-]|\[[^\]]*\])+)(?: \(deposed object \w+\))?"
_NOISE = re.compile(
    rf"{_ADDRESS}(?:: (?:Refreshing state\.\.\.|Reading\.\.\.|Read complete after|Still \w+\.\.\.|Provisioning with ')"
    r"| \(local-exec\): Executing: )|[╷╵]$|─{70,}$|(?:Acquiring|Releasing) state lock\."
    r"|Initializing (?:the backend|provider plugins|modules)\.\.\.$|- (?:Finding .*|Installing \S+ v\S+)\.\.\.$"
    r"|- Reusing previous version of |- \S+ is built in to "
    r"| *(?:[-+~]|-/\+|\+/-|<=) (?:create|destroy|update in-place|read \(data)"
    r"(?: and then \w+.*| replacement and .*| \(current -> planned\)| resources\))?$"
)
# Advice is wrapped to the terminal's width, so a paragraph is known by its first and last words.
_ADVICE = re.compile(
    rf"{_TOOL} (?:used the selected providers|has compared your real|has created a lock file)"
    rf"|Note: You didn't use the -out|You may now begin working with|If you ever set or change modules"
    r"|To perform exactly these actions|You can apply this plan to save|Providers are signed by their"
)
_ADVICE_END = re.compile(
    r'.*(?:symbols:|needed\.|future\.|" now\.|now work\.|necessary\.|apply ".*"|infrastructure\.|signing\S*)$|now\.$'
)
_LONGEST_ADVICE = 4
_STARTED = re.compile(rf"{_ADDRESS}: (?:Creating|Modifying|Destroying|Importing)\.\.\.")
_DONE = re.compile(
    rf"{_ADDRESS}: (?P<action>Creation|Modifications|Destruction|Import) complete(?: after \w+)?"
    r"(?: \[id=(?P<id>.*)\])?$"
)
_ONLY_IN_STATE = re.compile(r"\b(?:terraform_data|null_resource)\.")
"""Resources whose id is a random value that names nothing."""
_PAST = {"Destruction": "destroyed", "Creation": "created", "Modifications": "updated", "Import": "imported"}
_PLAN = re.compile(r"Plan: \d+ to .*")
_APPLIED = re.compile(r"(?:Apply|Destroy) complete! Resources: ")
_SUCCESS = re.compile(
    rf"{_APPLIED.pattern}|No changes\. .*|{_TOOL} has been successfully initialized!"
    r"|Success! The configuration is valid.*"
)
_MOST_NAMED = 20


def parse(output: Output) -> Iterator[Finding]:
    diagnostics = list(read_errors(output.lines))
    yield from diagnostics
    yield output.noise(_NOISE)
    yield from _advice(output.lines)
    started, done = list(matching(output.lines, _STARTED)), list(matching(output.lines, _DONE))
    if errors := [each for each in diagnostics if each.severity == "error"]:
        outcome = "failed while applying" if started or done else "failed"
        yield Totals(errors[0].lines[:1], f"{outcome}: {plural(len(errors), 'error')}", failed=True)
    yield from read_plan(output.lines, begun={match["address"] for _, match in started})
    for alike in grouped(done, lambda each: each[1]["action"]):
        names = [_with_id(match) for _, match in alike]
        yield Note([line for line, _ in alike], f"{_PAST[alike[0][1]['action']]}: {listed(names, _MOST_NAMED)}")
    ended = {match["address"]: line.number for line, match in done}
    unfinished = [match["address"] for line, match in started if ended.get(match["address"], 0) < line.number]
    text = f"started, not finished: {listed(unfinished, _MOST_NAMED)}" if unfinished else ""
    yield Note([line for line, _ in started], text, Rank.CONTEXT)
    applied = max((line.number for line, _ in matching(output.lines, _APPLIED)), default=0)
    for line, _ in matching(output.lines, _PLAN):
        if started and line.number < applied:
            yield Noise([line])
        elif not started:
            yield Totals([line], line.text)
    yield from (Totals([line], line.text, failed=False) for line, _ in matching(output.lines, _SUCCESS))


def _with_id(done: re.Match[str]) -> str:
    wanted = done["id"] and not _ONLY_IN_STATE.search(done["address"])
    return f"{done['address']} ({done['id']})" if wanted else done["address"]


def _advice(lines: Sequence[Line]) -> Iterator[Noise]:
    for start, line in enumerate(lines):
        if _ADVICE.match(line.text):
            paragraph = []
            for each in lines[start : start + _LONGEST_ADVICE]:
                paragraph.append(each)
                if _ADVICE_END.match(each.text):
                    yield Noise([line, *quiet(paragraph)])
                    break
