"""npm's closing error, under `npm error` or the older `npm ERR!`, whichever command it ends."""

import re
from collections.abc import Iterator, Sequence

from brainexec.parsing import Finding, Note, Output, Rank, is_library, read_frame

from .npm_log import ERROR, conflict, messages

SIGNATURE = ERROR

_FIELD = re.compile(
    r" *(?:in |at )?(?P<name>code|path|workspace|location|errno|syscall):? (?P<value>\S+|(?:/|[A-Z]:\\).*)$"
)
_SCRIPT = re.compile(r"Lifecycle script `(?P<name>.+)` failed")
_COMMAND = re.compile(r"command (?:sh -c|\S*cmd\.exe /d /s /c) (?P<command>.*)")
_TOPIC = re.compile(r"(?:notarget|enoent|404|403|network|notsup|engine|need auth|JSON\.parse)(?: +|$)")
_BOILERPLATE = re.compile(
    r"A complete log of this run|\s*\S*[/\\]_logs[/\\]\S+$|For a full report see:|See \S+ for a full report"
    r"|(?:Error: )?command failed$|To see a list of scripts, run:|  npm run(?: --workspace\S+)?$"
    r"|In most cases,? you|a package version that|This is related to npm not being able|Note that you can also install"
    r"|tarball, folder, http url|This is probably not a problem with npm|Failed at the \S+ \S+ script|Exit status \d+$"
    r"|(?:gyp|node-pre-gyp|prebuild-install) (?:info|http|verb)\b|make(?:\[\d\])?: (?:Entering|Leaving) directory"
    r"|(?:gyp|node-pre-gyp) ERR! (?:stack +at |System |command |cwd |\S*gyp -v |\$npm_|not ok|\w+ error$)"
    r"| +(?:CC|CXX|AR|COPY|TOUCH|ACTION|SOLINK\w*)(?:\(target\))? \S+$|[\s|^~]*$|compilation terminated"
)


def parse(output: Output) -> Iterator[Finding]:
    for lines in messages(output.lines, ERROR):
        rows = _rows([line.text for line in lines])
        # The reply shortens paths under the working folder, and here the folder is what went wrong.
        if output.cwd and any("ENOENT" in row and f"{output.cwd}/package.json" in row for row in rows):
            rows.append(f"in {output.cwd}")
        yield Note(lines, "npm error " + "\n".join(rows) if rows else "", Rank.ERROR)


def _rows(texts: Sequence[str]) -> list[str]:
    fields: dict[str, str] = {}
    rows = []
    for text in _without_usage(texts):
        if (field := _FIELD.match(text)) and fields.setdefault(field["name"], field["value"]) == field["value"]:
            continue
        topic = _TOPIC.match(text)
        message = text[topic.end() :] if topic else text
        frame = read_frame(message)
        if not _BOILERPLATE.match(message) and not (frame and is_library(frame)):
            rows.append(message)
    if any(row.startswith("ERESOLVE") for row in rows):
        return conflict(rows)
    return _with_fields(rows, fields)


def _with_fields(rows: Sequence[str], fields: dict[str, str]) -> list[str]:
    """The code and the place are added to the message if it does not hold them."""
    code = fields.get("code", "")
    place = fields.get("workspace") or fields.get("path", "")
    scripts = [f"script `{match['name']}`" for match in map(_SCRIPT.match, rows) if match]
    commands = [f"`{match['command']}`" for match in map(_COMMAND.match, rows) if match]
    if failed := ", ".join(scripts or commands):
        heading = f"{failed} failed" + (f" in {place}" if place else "") + (f" (code {code})" if code else "")
        return [heading, *(row for row in rows if not _SCRIPT.match(row) and not _COMMAND.match(row))]
    first, *rest = rows or [""]
    if code not in first:
        first = f"{code} {first}".rstrip()
    if place and not any(place in row for row in rows):
        rest.append(f"in {place}")
    return [row for row in (first, *rest) if row]


def _without_usage(texts: Sequence[str]) -> Sequence[str]:
    """A usage error ends with the manual of every option. That of `npm ci` has no use for the synopsis."""
    if "Options:" not in texts or "code EUSAGE" not in texts:
        return texts
    end = "Clean install a project" if "Clean install a project" in texts else "Options:"
    return texts[: texts.index(end)]
