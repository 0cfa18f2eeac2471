"""The AWS CLI: S3 transfers and listings, and the usage text before an error. JSON is left to the general folder."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from brainexec.parsing import Finding, Note, Output, Paths, Rank, Table, grouped, listed, matching

from .transfers import by_folder

SIGNATURE = re.compile(
    r"(?:Completed .*⏎ )?(?:\(dryrun\) )?(?:upload: .+ to s3://|(?:download|delete|copy): s3://|upload failed: )"
)

_NOISE = re.compile(
    r"Completed [\d.]+ .* remaining(?: \(calculating\.\.\.\))?$|usage: aws \[options\] <command>"
    r"|To see help text, you can run:$|  aws (?:<command> )?(?:<subcommand> )?help$"
)
_METER = re.compile(r"^(?:Completed [^⏎]*⏎ )+")
_TRANSFER = re.compile(r"(?P<action>(?:\(dryrun\) )?(?:upload|download|copy|move|delete)): (?P<target>.+)")
_FAILED = re.compile(
    r"(?P<action>upload|download|copy|move|delete) failed: (?P<what>.+?) "
    r"(?P<error>(?:An error occurred|Could not connect|Unable to locate|\[Errno).*)"
)
_OBJECT = re.compile(r"(?P<time>\d{4}-\d\d-\d\d \d\d:\d\d:\d\d) +(?P<size>[\d.]+(?: Bytes?| [KMGT]iB)?) (?P<key>.+)")
_MOST_NAMED = 40
_MOST_FAILED = 3


def parse(output: Output) -> Iterator[Finding]:
    output = replace(output, lines=[replace(line, text=_METER.sub("", line.text)) for line in output.lines])
    yield output.noise(_NOISE)
    transfers = [(line, match) for line, match in matching(output.lines, _TRANSFER) if "s3://" in line.text]
    for alike in grouped(transfers, lambda each: each[1]["action"]):
        action = alike[0][1]["action"]
        targets = sorted(_target(action, match["target"]) for _, match in alike)
        folder = _shared_folder(targets)
        names = [target.removeprefix(folder) for target in targets]
        label = f"{action} ×{len(names)} {'from' if action.endswith('delete') else 'to'} {folder or './'}"
        lines = [line for line, _ in alike]
        if len(names) > _MOST_NAMED and action in ("upload", "download", "copy"):
            yield Note(lines, f"{label}: {by_folder(names)}")
        else:
            yield Paths(lines, names, label)
    for alike in grouped(matching(output.lines, _FAILED), lambda each: (each[1]["action"], each[1]["error"])):
        first, failed = alike[0][1], listed([match["what"] for _, match in alike], _MOST_FAILED, "\n  ")
        text = f"{first['action']} failed ×{len(alike)}: {first['error']}\n  {failed}"
        yield Note([line for line, _ in alike], text, Rank.ERROR)
    if "ls" in output.arguments and (objects := list(matching(output.lines, _OBJECT))):
        rows = [[*match["time"].split(), match["size"], match["key"]] for _, match in objects]
        yield Table([line for line, _ in objects], ["date", "time", "size", "key"], rows)


def _target(action: str, text: str) -> str:
    """A name may hold ` to ` itself, and a deletion has no source."""
    if " to s3://" in text:
        return text[text.index(" to s3://") + len(" to ") :]
    parts = text.split(" to ")
    return text if action.endswith("delete") else " to ".join(parts[len(parts) // 2 :])


def _shared_folder(paths: Sequence[str]) -> str:
    levels = zip(*(path.split("/")[:-1] for path in paths), strict=False)
    return "".join(f"{names[0]}/" for names in takewhile(lambda names: len(set(names)) == 1, levels))
