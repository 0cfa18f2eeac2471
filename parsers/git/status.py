"""git status, long and short. Other commands print the long form too."""

import re
from collections.abc import Iterator, Sequence

from brainexec.parsing import Finding, Line, Noise, Note, Output, Paths, Rank, grouped, matching, sections, stretches

from ..files.names import unquoted

_LISTS = {
    "Changes to be committed:": "staged",
    "Changes not staged for commit:": "unstaged",
    "Unmerged paths:": "conflict,",
    "Untracked files:": "untracked",
    "Ignored files:": "ignored",
}
SIGNATURE = re.compile(f"(?:{'|'.join(_LISTS)})$")

_IN_LIST = re.compile(r"\t|  \(.*\)$")
_ENTRY = re.compile(
    r"\t(?:(?P<change>new file|modified|deleted|renamed|copied|typechange|both \w+|\w+ by (?:us|them)): +)?(?P<path>.+)"
)
_ADVICE = re.compile(
    r'  \(use "git (?:push|pull|branch --unset-upstream|commit --amend|[\w-]+ --(?:skip|edit-todo))"'
    r'|  \(use "git (?:rebase|cherry-pick|revert|am) --abort"|  \(fix conflicts and run "git commit"'
)
_REWORDED = {
    re.compile(r"On branch \S+$"): r"\g<0>",
    re.compile(r"Your branch is up.to.date with '(.+)'\.$"): r"up to date with \1",
    re.compile(r"Your branch is (ahead of|behind) '(.+)' by (\d+)\b.*"): r"\3 \1 \2",
    re.compile(r'  \(use "git merge --abort" to abort the merge\)$'): "merge in progress (git commit or merge --abort)",
    re.compile(r'(no changes added to commit|nothing added to commit|nothing to commit).* \(.*"git add".*'): r"\1",
}

_SHORT_FLAG = re.compile(r"--short$|-[bv]*s")
_SHORT_ENTRY = re.compile(r"(?P<code>[MTADRCU][ MTADRCUm?]| [MTADRCm?]|\?\?|!!) (?P<path>\S.*)")


def parse(output: Output) -> Iterator[Finding]:
    for section in sections(output.lines, SIGNATURE, within=_IN_LIST):
        entries = list(matching(section.body, _ENTRY))
        state = _LISTS[section.head.text]
        if entries:
            yield Noise([line for line in section.lines if not _ENTRY.match(line.text)])
        for alike in grouped(entries, lambda entry: entry[1]["change"]):
            change = (alike[0][1]["change"] or "").removesuffix(" file")
            yield _paths(alike, f"{state} {change}".rstrip())
    yield output.noise(_ADVICE)
    for pattern, wording in _REWORDED.items():
        yield from (
            Note([line], match.expand(wording), Rank.CONTEXT) for line, match in matching(output.lines, pattern)
        )
    if "status" in output.arguments and any(map(_SHORT_FLAG.match, output.arguments)):
        for run in stretches(output.lines, _SHORT_ENTRY.match):
            for alike in grouped(matching(run, _SHORT_ENTRY), lambda entry: entry[1]["code"]):
                yield _paths(alike, _short_label(alike[0][1]["code"]))


def _paths(entries: Sequence[tuple[Line, re.Match[str]]], label: str) -> Paths:
    paths = [" -> ".join(map(unquoted, match["path"].split(" -> "))) for _, match in entries]
    rank = Rank.FAILURE if label.startswith("conflict") else Rank.CONTEXT
    return Paths([line for line, _ in entries], paths, label, rank=rank)


def _short_label(code: str) -> str:
    if code in ("??", "!!"):
        return "untracked" if code == "??" else "ignored"
    if "U" in code or code in ("AA", "DD"):
        return f"conflict {code}"
    return ", ".join(f"{side} {sign}" for side, sign in zip(("staged", "unstaged"), code, strict=True) if sign != " ")
