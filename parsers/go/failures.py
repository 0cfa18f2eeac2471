"""A failed Go test's log, with testify's reports and panics reduced to what they say."""

import re
from collections.abc import Sequence

from brainexec.parsing import Failure, Frame, Line, Thrown, sections, texts

from .transcript import Test

_ENTRY = re.compile(r" +(?P<path>[^\s:]+\.go):(?P<line>\d+):(?: (?P<text>.*))?$")
_CONTINUED = re.compile(r" {4,}\s|$")
_FIELD = re.compile(r" +\t(?:(?P<label>[A-Z][\w ]+):)? *(?:\t(?P<text>.*))?$")
_TRACE = re.compile(r"\s*(?P<path>.+):(?P<line>\d+)$")
_DIFF_HEADING = re.compile(r"--- Expected$|\+\+\+ Actual$|@@ ")
_RECOVERED = re.compile(r" \[recovered.*\]$")
_SHORT_VALUES = 160


def read_test_failure(test: Test, name: str, crash: Sequence[Line] = (), chain: Sequence[Thrown] = ()) -> Failure:
    entries = list(sections(test.body, _ENTRY, within=_CONTINUED))
    logged = {line.number for entry in entries for line in entry.lines}
    printed = texts(line for line in test.body if line.number not in logged)
    message: list[str] = []
    frames: list[Frame] = []
    for entry in entries:
        said, trace = _testify(entry.body) if not entry.match["text"] else ([], [])
        said = said or list(filter(None, [entry.match["text"], *texts(entry.body)])) or [""]
        # The log does not tell t.Log from t.Error, so only a lone entry is taken for the failure's place.
        if len(entries) == 1 and not chain:
            frames = trace or [Frame(entry.match["path"], int(entry.match["line"]))]
            message += said
        else:
            message += [f"{entry.match['path']}:{entry.match['line']}: {said[0]}", *(f"  {text}" for text in said[1:])]
    if chain:
        frames = list(chain[0].frames)
        message += dict.fromkeys(_RECOVERED.sub("", text.strip()) for thrown in chain for text in thrown.message)
    if not message:
        message, printed = printed, []
    return Failure([*test.markers, *test.body, *crash], name, message, frames, output=printed)


def _testify(body: Sequence[Line]) -> tuple[list[str], list[Frame]]:
    fields: dict[str, list[str]] = {}
    values: list[str] = []
    for line in body:
        if not (row := _FIELD.match(line.text)):
            values.append(line.text.strip())
            continue
        if row["label"]:
            values = fields.setdefault(row["label"], [])
        values.append(row["text"] or "")
    if "Error" not in fields:
        return [], []
    places = [match for text in fields.pop("Error Trace", []) if (match := _TRACE.match(text))]
    error = [text for text in fields.pop("Error") if text and not _DIFF_HEADING.match(text)]
    if "Diff:" in error:
        start = error.index("Diff:")
        adds_nothing = sum(map(len, error[:start])) <= _SHORT_VALUES
        error[start:] = [] if adds_nothing else ["Diff (-expected +actual):", *error[start + 1 :]]
    fields["Test"] = fields.get("Test", [])[1:]
    others = [text for rows in fields.values() for text in rows if text]
    return [*error, *others], [Frame(match["path"], int(match["line"])) for match in places]
