"""`kubectl rollout status`: only the last state of a rollout that has not finished."""

import re
from collections.abc import Iterator

from brainexec.parsing import Finding, Noise, Output, Totals, grouped, matching

SIGNATURE = re.compile(r'Waiting for (?:deployment|daemon set) "(?P<name>[^"]+)" rollout to finish: ')

_FINISHED = re.compile(r'(?:deployment|daemon set) "(?P<name>[^"]+)" successfully rolled out$')
_OBSERVING = re.compile(r"Waiting for (?:deployment|daemon set|statefulset) spec update to be observed")


def parse(output: Output) -> Iterator[Finding]:
    finished = list(matching(output.lines, _FINISHED))
    ends = {match["name"]: line.number for line, match in finished}
    waits = list(matching(output.lines, SIGNATURE))
    if waits or finished:
        yield output.noise(_OBSERVING)
    for states in grouped(waits, lambda each: each[1]["name"]):
        last, match = states[-1]
        yield Noise([line for line, _ in states])
        if ends.get(match["name"], 0) < last.number:
            yield Totals([last], last.text)
    yield from (Totals([line], line.text, failed=False) for line, _ in finished)
