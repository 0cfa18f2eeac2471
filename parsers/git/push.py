"""git push: which refs went, which were refused, and why."""

import re
from collections.abc import Iterator, Sequence

from brainexec.parsing import Finding, Line, Noise, Note, Output, Rank, Totals, listed, matching

from .transfer import PROGRESS, hints, ref_lists

SIGNATURE = re.compile(r" ! \[(?:remote )?rejected\] |error: failed to push some refs|Writing objects: ")

_FAILED = re.compile(r"error: failed to push some refs to ")
_WHY = re.compile(r"Updates were rejected because")
_REMOTE = re.compile(r"remote: +(?P<text>\S.*)")
_INVITATION = re.compile(r"(?:Create a|To create a) (?P<what>(?:pull|merge) request) for .*:$")
_TRACKING = re.compile(r"[Bb]ranch '.+' set up to track (?P<upstream>.+)\.$")
_MOST_REFS = 30


def parse(output: Output) -> Iterator[Finding]:
    yield output.noise(PROGRESS)
    pushes = ref_lists(output.lines, "To")
    refused = any(ref["flag"] == "!" for _, refs in pushes for _, ref in refs)
    # A dry run prints what a real push does, and a script may have made one.
    is_real = not output.sniffed and not output.has_flag("--dry-run", "-n")
    closing = [line for line, _ in matching(output.lines, _FAILED)]
    for head, refs in pushes:
        lines = [head, *(line for line, _ in refs)]
        failed = any(ref["flag"] == "!" for _, ref in refs)
        if not failed and not is_real:
            continue
        text = _outcome(head, [ref for _, ref in refs], is_real)
        # Several pushes are told in order, since a later one may have mended an earlier one.
        if len(pushes) > 1 or output.sniffed or (closing and not failed):
            yield Note(lines, text, Rank.ERROR if failed else Rank.CONTEXT)
        else:
            yield Totals(lines, text, failed=failed)
    if refused and len(closing) <= len(pushes):
        yield Noise(closing)
    for lines, text in hints(output.lines, _WHY):
        yield Note(lines, text.partition(". ")[0].replace("Updates were rejected because", "because"), Rank.ERROR)
    for line, match in matching(output.lines, _TRACKING):
        yield Note([line], "tracks " + match["upstream"].replace("'", ""))
    for line, match in matching(output.lines, _REMOTE):
        if invitation := _INVITATION.match(match["text"]):
            yield Note([line], f"to open a {invitation['what']}:")
        elif not PROGRESS.match(line.text):
            text = match["text"] if match["text"].startswith("http") else f"remote: {match['text']}"
            yield Note([line], text, Rank.ERROR if refused else Rank.DETAIL)


def _outcome(head: Line, refs: Sequence[re.Match[str]], is_real: bool) -> str:
    remote = head.text.removeprefix("To ")
    refused = [_described(ref) for ref in refs if ref["flag"] == "!"]
    accepted = listed([_described(ref) for ref in refs if ref["flag"] != "!"], _MOST_REFS, "; ")
    if not refused:
        return f"{'nothing to push' if all(ref['flag'] == '=' for ref in refs) else 'pushed'} to {remote}: {accepted}"
    others = f"\n{'the other refs went through' if is_real else 'not refused'}: {accepted}" if accepted else ""
    return f"push to {remote} failed: {listed(refused, _MOST_REFS, '; ')}{others}"


def _described(ref: re.Match[str]) -> str:
    name = ref["target"] if ref["source"] in (None, ref["target"]) else f"{ref['source']} -> {ref['target']}"
    return f"{name} {ref['summary'].strip('[]')}" + (f" ({ref['reason']})" if ref["reason"] else "")
