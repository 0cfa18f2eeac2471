"""gh pr view, list and checks."""

import re
from collections import Counter
from collections.abc import Iterator

from brainexec.parsing import Finding, Noise, Note, Output, Rank, Totals, grouped, in_turn, listed, matching, stretches

from .gh_text import read_list, read_view

_ROW = re.compile(r"\d+\t[^\t]+\t\S+\t(?:OPEN|CLOSED|MERGED|DRAFT)\b")
_CHECK = re.compile(r"(?P<name>[^\t]+)\t(?P<state>pass|fail|pending|skipping|cancel)\t\w+(?:\t(?P<details>.*))?$")
_REFRESHING = re.compile(r"Refreshing checks status every ")
_MOST_NAMES = 12


def parse(output: Output) -> Iterator[Finding]:
    return in_turn(output, read_view, _read_checks, lambda rest: read_list(rest, _ROW))


def _read_checks(output: Output) -> Iterator[Finding]:
    checks = list(matching(output.lines, _CHECK))
    if not checks:
        return
    yield output.noise(_REFRESHING)
    if output.has_flag("--watch"):
        # The last table may follow the one before it without a gap.
        *_, last = stretches(output.lines, _CHECK.match)
        latest = {(check["name"], check["details"]): (line, check) for line, check in matching(last, _CHECK)}
        yield Noise([line for line, _ in checks])
        checks = list(latest.values())
    counts = Counter(check["state"] for _, check in checks)
    passed = not output.partial and counts["pass"] > 0 and counts.keys() <= {"pass", "skipping"}
    text = "checks: " + ", ".join(f"{count} {state}" for state, count in counts.items())
    failed = counts["fail"] > 0
    yield Totals([checks[0][0]], text, failed=failed if failed or passed else None)
    for alike in grouped(checks, lambda pair: pair[1]["state"]):
        state = alike[0][1]["state"]
        if state in ("fail", "cancel"):
            for line, check in alike:
                yield Note([line], " ".join([state, check["name"], *(check["details"] or "").split()]), Rank.FAILURE)
        else:
            names = listed([check["name"] for _, check in alike], _MOST_NAMES, "; ")
            yield Note([line for line, _ in alike], f"{state}: {names}")
