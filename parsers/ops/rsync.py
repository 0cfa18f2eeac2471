"""`rsync -v`, `-i`, `--progress` and `--stats`. Deletions and dry runs name every file."""

import re
from collections.abc import Iterator

from brainexec.parsing import Finding, Noise, Note, Output, Paths, Rank, matching, plural, quiet, sections

from .transfers import by_folder

SIGNATURE = re.compile(r"(?:sending|receiving) incremental file list$|(?:building|receiving) file list \.\.\.")

_SENT = re.compile(r"sent [\d,.]+[KMGT]? bytes +received ")
_END = re.compile(rf"$|{_SENT.pattern}")
_NOISE = re.compile(
    rf"{_SENT.pattern}|total size is \S+ +speedup is [\d,.]+$| +[\d,.]+[KMGT]? +\d+% +[\d,.]+[kMG]?B/s "
    r"|(?:Literal data|Matched data|File list (?:size|\w+ time)|Total bytes (?:sent|received)): [\d,.]"
)
_DRY_RUN = re.compile(r"total size is .*\(DRY RUN\)$")
_DELETED = re.compile(r"\*?deleting +(?P<path>.+)")
_FILE = re.compile(r"(?:(?P<changes>[<>ch.][fdLDS][\w.+? ]{7,9}) )?(?P<path>[^\s:]+(?: -> \S+)?|[^\s:]+/[^:]+)$")
_MOST_NAMED = 60


def parse(output: Output) -> Iterator[Finding]:
    yield output.noise(_NOISE)
    dry_runs = [line for line, _ in matching(output.lines, _DRY_RUN)]
    yield Note(dry_runs, "DRY RUN: nothing was changed", Rank.CONTEXT)
    for run in sections(output.lines, SIGNATURE, until=_END):
        deleted = list(matching(run.body, _DELETED))
        yield Paths(
            [line for line, _ in deleted], [match["path"] for _, match in deleted], "deleting", rank=Rank.CONTEXT
        )
        entries = [(line, match) for line, match in matching(run.body, _FILE) if "/" in line.text or quiet([line])]
        files = [match for _, match in entries if not match["path"].endswith("/")]
        if not files:
            continue
        yield Noise([run.head])
        lines, paths = [line for line, _ in entries], [match["path"] for match in files]
        changes = {match["path"]: match["changes"].strip() for match in files if match["changes"]}
        if len(files) > _MOST_NAMED and not dry_runs and not changes:
            yield Note(lines, f"{plural(len(files), 'file')}: {by_folder(paths)}")
        else:
            yield Paths(lines, paths, "files", changes)
