"""`ansible-playbook` with the default callback: failures, what changed, what was printed, and the recap."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from brainexec.parsing import (
    Failure,
    Finding,
    Frame,
    Line,
    Noise,
    Note,
    Output,
    Section,
    Totals,
    grouped,
    listed,
    matching,
    plural,
    sections,
)

SIGNATURE = re.compile(r"(?:PLAY|TASK) \[.*\] \*{3}|PLAY RECAP \*{3}")

_TASK = re.compile(r"(?:TASK|RUNNING HANDLER) \[(?P<name>.*)\] \*{3,}$")
_PLAY = re.compile(r"PLAY (?:\[.*\]|RECAP) \*{3,}$|NO MORE HOSTS LEFT \*{3}")
_RESULT = re.compile(
    r"(?P<state>ok|changed|skipping|fatal|failed): \[(?P<host>[^\]]+)\](?:: (?P<kind>FAILED|UNREACHABLE)!)?"
    r"(?:(?: =>)? \(item=(?P<item>.*?)\))?(?: => (?P<json>\{.*))?$"
)
_ROUTINE = re.compile(r"included: \S+ for |FAILED - RETRYING: .*\((?!1 )\d+ retries left\)")
_ERROR = re.compile(r"\[ERROR\]: Task failed: (?:(?:Module|Action) failed: )?(?P<message>.*)")
_ORIGIN = re.compile(r"(?:Origin|task path): (?P<path>.+?):(?P<line>\d+)(?::\d+)?$")
_EXCERPT = re.compile(r" *\d+(?: |$)| +\^ column \d+$")
_RECAP = re.compile(r"(?P<host>\S+) +: (?P<counts>ok=\d+ +changed=\d+ +unreachable=\d+ +failed=\d+.*)")
_BOOKKEEPING = frozenset(
    "ansible_facts ansible_index_var ansible_loop_var changed cmd delta end failed invocation item msg rc start stderr "
    "stderr_lines stdout stdout_lines unreachable".split()
)
_IGNORING = "...ignoring"
_MOST_HOSTS = 8


@dataclass(slots=True)
class _Result:
    lines: list[Line]
    match: re.Match[str]
    values: Mapping[str, Any] = field(default_factory=dict)

    @property
    def failed(self) -> bool:
        return self.match["state"] in ("fatal", "failed")


def parse(output: Output) -> Iterator[Finding]:
    yield output.noise(_PLAY)
    changes = []
    for task in sections(output.lines, _TASK, until=_PLAY):
        results = list(_results(task.body))
        findings = [*_failures(task, results), *_printed(task, results)]
        findings.append(Noise([line for line, _ in matching(task.body, _ROUTINE)]))
        findings += [Noise(result.lines) for result in results]
        yield from findings
        claimed = {line.number for finding in findings for line in finding.lines}
        more = any(line.text and line.number not in claimed for line in task.body)
        unfinished = not any(line.text for line in task.body) and task.lines[-1] is output.lines[-1]
        yield Note([task.head], f"TASK [{task.match['name']}]" if more or unfinished else "")
        if changed := [result for result in results if result.match["state"] == "changed"]:
            changes.append((changed[0].lines[0], task.match["name"], _hosts(changed)))
    for alike in grouped(changes, lambda change: change[2]):
        names = listed([name for _, name, _ in alike], 25, "; ")
        yield Note([line for line, _, _ in alike], f"changed on {alike[0][2]}: {names}")
    yield from _recap(output)


def _results(lines: Sequence[Line]) -> Iterator[_Result]:
    """A result whose JSON cannot be read is left as it was printed."""
    for section in sections(lines, _RESULT):
        result = _Result([section.head], section.match)
        if section.match["json"]:
            if section.match["json"] == "{":
                length = next((index for index, line in enumerate(section.body, 1) if line.text == "}"), 0)
                result.lines += section.body[:length]
            try:
                result.values = json.loads("".join(line.whole for line in result.lines)[section.match.start("json") :])
            except ValueError:
                continue
        result.lines += [line for line in section.body if line.text == _IGNORING]
        yield result


def _failures(task: Section, results: Sequence[_Result]) -> Iterator[Finding]:
    failed = [result for result in results if result.failed]
    if not failed:
        return
    frames = [Frame(origin["path"], int(origin["line"])) for _, origin in matching(task.body, _ORIGIN)][:1]
    for origin in sections(task.body, _ORIGIN, within=re.compile(rf"$|{_EXCERPT.pattern}")):
        yield Noise(origin.lines)
    said = {str(result.values.get("msg", "")).rstrip(".") for result in failed}
    yield Noise([line for line, error in matching(task.body, _ERROR) if error["message"].rstrip(".") in said])
    # In a loop, only a host's last item is followed by the mark.
    ignored = {result.match["host"] for result in results if result.lines[-1].text == _IGNORING}
    for alike in grouped(
        failed, lambda each: (each.match["host"] in ignored, each.match["item"], *_message(each.values))
    ):
        first = alike[0]
        item = f" (item={first.match['item']})" if first.match["item"] else ""
        name = f"{task.match['name']} [{_hosts(alike)}]{item}"
        lines = [line for result in alike for line in result.lines]
        if first.match["host"] in ignored:
            yield Note(lines, "\n  ".join([f"failed, ignored: {name}", *_message(first.values)]))
        else:
            label = "UNREACHABLE" if first.match["kind"] == "UNREACHABLE" else "FAIL"
            yield Failure(lines, name, _message(first.values), frames, label=label)


def _message(values: Mapping[str, Any]) -> list[str]:
    command = values.get("cmd", "")
    command = " ".join(map(str, command)) if isinstance(command, list) else command
    parts = [f"{command}: rc {values['rc']}".lstrip(": ") if "rc" in values else command]
    parts += [values.get(key) for key in ("msg", "stderr", "stdout")]
    parts += [f"{key}: {_text(value)}" for key, value in values.items() if key not in _BOOKKEEPING and value != ""]
    texts = (text for part in parts if part for text in _text(part).splitlines())
    return [text for text in texts if text.strip() and not text.endswith("non-zero return code")]


def _printed(task: Section, results: Sequence[_Result]) -> Iterator[Finding]:
    printing = [result for result in results if result.values and not result.failed]
    for alike in grouped(printing, lambda result: (result.match["item"], _text(result.values))):
        values, item = alike[0].values, alike[0].match["item"]
        text = _text(values["msg"] if set(values) == {"msg"} else values)
        heading = f"{task.match['name']} [{_hosts(alike)}]" + (f" (item={item})" if item else "")
        yield Note([line for result in alike for line in result.lines], f"{heading}: {text}")


def _recap(output: Output) -> Iterator[Finding]:
    rows = [
        (line, match["host"], " ".join(count for count in match["counts"].split() if not count.endswith("=0")))
        for line, match in matching(output.lines, _RECAP)
    ]
    for alike in grouped(rows, lambda row: row[2]):
        hosts = listed([host for _, host, _ in alike], _MOST_HOSTS)
        yield Note([line for line, _, _ in alike], f"{hosts}: {alike[0][2] or 'nothing ran'}")
    if failed := [host for _, host, counts in rows if "failed=" in counts or "unreachable=" in counts]:
        yield Totals([rows[0][0]], f"ansible: failed on {listed(failed, _MOST_HOSTS)}", failed=True)
    elif rows and not output.partial:
        mode = " (check mode)" if output.has_flag("--check", "-C") else ""
        hosts = plural(len({host for _, host, _ in rows}), "host")
        yield Totals([rows[0][0]], f"ansible: {hosts} ok{mode}", failed=False)


def _hosts(results: Sequence[_Result]) -> str:
    return listed(sorted({result.match["host"] for result in results}), _MOST_HOSTS)


def _text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
