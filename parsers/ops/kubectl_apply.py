"""`kubectl apply`, `create` and `delete`: resources by outcome, and errors without the patch that was sent."""

import re
from collections.abc import Iterator

from brainexec.parsing import Finding, Noise, Note, Output, Rank, grouped, listed, matching, sections

SIGNATURE = re.compile(r"(?:deployment\.apps|service|configmap)/\S+ (?:created|configured|unchanged)\b")

_OUTCOME = re.compile(
    r'(?P<kind>[a-z][a-z\d.]+)(?:/| ")(?P<name>[^\s"]+)"? '
    r"(?P<outcome>(?:created|configured|unchanged|deleted|pruned|replaced|serverside-applied)"
    r"(?: from \S+ namespace)?(?: \((?:server )?dry run\))?)$"
)
_PATCH_ERROR = re.compile(r"(?P<error>Error from server(?: \(\w+\))?): error when applying patch:$")
_PATCH = re.compile(r'\{".*|to:$|Resource: "|Name: "|for: "')
_CAUSE = re.compile(r'for: (?P<file>"[^"]*"): (?:error when patching "[^"]*": )?(?P<cause>.*)')
_MOST_NAMED = 40
_MOST_UNCHANGED = 4


def parse(output: Output) -> Iterator[Finding]:
    for alike in grouped(matching(output.lines, _OUTCOME), lambda each: each[1]["outcome"]):
        outcome = alike[0][1]["outcome"]
        names = [f"{match['kind']}/{match['name']}" for _, match in alike]
        if outcome.startswith("unchanged") and len(names) > _MOST_UNCHANGED:
            text = f"{len(names)} {outcome}"
        else:
            text = f"{outcome}: {listed(names, _MOST_NAMED)}"
        yield Note([line for line, _ in alike], text)
    for error in sections(output.lines, _PATCH_ERROR, within=_PATCH):
        for line, cause in matching(error.body, _CAUSE):
            yield Noise(error.lines)
            yield Note([line], f"{error.match['error']}: {cause['file']}: {cause['cause']}", Rank.ERROR)
