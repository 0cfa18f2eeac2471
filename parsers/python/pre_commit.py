"""pre-commit and prek. What the hooks print is left to their own parsers."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from brainexec.parsing import Failure, Finding, Noise, Output, Section, count_totals, sections

SIGNATURE = re.compile(r"(?P<title>\S.*?)(?<!\.)\.{3,}(?:\([a-z ]+\))?(?P<outcome>Passed|Failed|Skipped)$")

_DETAIL = re.compile(r"- (?:hook id: (?P<id>.+)|exit code: .*|duration: .*|files were modified by this hook)$")
_LEAST_WIDTH = 79
_USUAL = ("- hook id: ", "- duration: ")
_SETTING_UP = re.compile(
    r"\[INFO\] (?:(?:Initializing|Installing) environment for |Once installed this environment|This may take a few)"
)


def parse(output: Output) -> Iterator[Finding]:
    hooks = list(sections(output.lines, SIGNATURE, within=_DETAIL))
    # Scripts draw such dots too, but seldom as wide and never with a hook's id.
    if not hooks or (output.sniffed and not any(each.body or len(each.head.text) >= _LEAST_WIDTH for each in hooks)):
        return
    yield output.noise(_SETTING_UP)
    for hook in hooks:
        if hook.match["outcome"] == "Failed":
            yield _failure(hook)
        elif not hook.body or hook.match["outcome"] == "Skipped":  # A verbose hook's line introduces its output.
            yield Noise(hook.lines)
    counts = Counter(hook.match["outcome"].lower() for hook in hooks)
    totals = count_totals([hooks[0].head], "pre-commit", counts)
    if output.partial:
        totals = replace(totals, text=f"{totals.text} in the lines shown", failed=totals.failed or None)
    yield totals


def _failure(hook: Section) -> Failure:
    title = hook.match["title"]
    hook_id = next((match["id"] for line in hook.body if (match := _DETAIL.match(line.text)) and match["id"]), title)
    details = [
        line.text[2:] for line in hook.body if not line.text.startswith(_USUAL) and line.text != "- exit code: 1"
    ]
    # The id keeps two hooks that both modified files from being folded into one entry, away from their output.
    message = [f"{hook_id}: {', '.join(details)}"] if details else []
    return Failure(hook.lines, title if hook_id == title else f"{title} ({hook_id})", message, label="Failed")
