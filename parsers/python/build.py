"""`python -m build`, and what setuptools says while it builds for build, pip, uv or Poetry."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from brainexec.parsing import Finding, Line, Noise, Note, Output, Rank, Section, Totals, grouped, matching, sections

_MARGIN = r" *(?:[|│] )?"
_COMMANDS = r"egg_info|dist_info|sdist|bdist_\w+|editable_wheel|build_(?:py|ext|scripts|clib)|install_\w+"
_START = re.compile(rf"{_MARGIN}running (?:{_COMMANDS})$|\* (?:Creating|Getting) .*(?:isolated env|dependencies for)")
_BANNER_EDGE = re.compile(rf"{_MARGIN}!!$")
SIGNATURE = re.compile(rf"{_START.pattern}|{_BANNER_EDGE.pattern}")

_CHATTER = re.compile(
    rf"{_MARGIN}(?:running (?:{_COMMANDS}|build|check|install|develop)$"
    r"|(?:[cC]opying|hard linking) \S+ (?:->|to) \S+$|(?:copying files to|making hard links in) \S+$"
    r"|(?:creating|[wW]riting|removing|installing to) \S+$|Creating tar archive$|(?:adding|creating|removing) '"
    r"|writing (?:[\w -]+ to \S+$|manifest file ')|reading manifest (?:file|template) '|adding license file '"
    r"|building '[\w.]+' extension$|warning: \w+: byte-compiling is disabled|changing mode of \S+ "
    r"|\S*(?:gcc|g\+\+|cc|c\+\+|clang|clang\+\+) -.* -o \S+|compilation terminated\.$)"
    r"|(?: {10}| +\|) *\| *[~^]+$"
)
_FRONT_END = re.compile(
    r"\* (?:(?:Creating|Installing|Installed|Getting) .*(?:isolated env|dependenc)|Building (?:sdist|wheel)\b)"
    r"|TIP pass --env-dir "
)
_REQUIREMENT = re.compile(r"  - \S")
_BUILT = re.compile(r"Successfully built (?P<files>\S+\.(?:whl|tar\.gz)(?: and \S+)?)$")
_COMPILER_FAILED = re.compile(
    rf"{_MARGIN}error: Command '\['(?P<program>[^']+)', .*\]' (?P<ending>returned .*|died .*)"
)
_BANNER = re.compile(rf"{_MARGIN}(?:WARNING |\S+:\d+: \w+: )(?P<title>.*)")
_BANNER_BODY = re.compile(rf"{_MARGIN}(?:!!)?$|{_MARGIN}  ")
_PADDING = re.compile(r" and remove deprecated calls or your builds will no longer be supported| See \S+ for details\.")
_REACH = 40
"""How many other lines may stand between two lines of one build."""


def parse(output: Output) -> Iterator[Finding]:
    yield Noise(_chatter(output))
    yield from (Noise(step.lines) for step in sections(output.lines, _FRONT_END, within=_REQUIREMENT))
    yield from _deprecations(output.lines)
    for line, failed in matching(output.lines, _COMPILER_FAILED):
        yield Note([line], f"error: {failed['program']} {failed['ending']}", Rank.ERROR)
    for line, built in matching(output.lines, _BUILT):
        yield Totals([line], f"built {built['files']}", failed=False)


def _chatter(output: Output) -> list[Line]:
    """Words as common as `copying` and `creating` count only within a build."""
    chatter = []
    reach = _REACH if output.partial else 0
    for line in output.lines:
        if _START.match(line.text):
            reach = _REACH
        if reach > 0 and _CHATTER.match(line.text):
            chatter.append(line)
            reach = _REACH
        reach -= 1
    return chatter


def _deprecations(lines: Sequence[Line]) -> Iterator[Note]:
    """setuptools frames each warning in `!!` and stars, and repeats it for every step of the build."""
    for alike in grouped(_banners(lines), lambda banner: banner.match["title"]):
        framed = takewhile(lambda line: not _BANNER_EDGE.match(line.text), alike[0].body[1:])
        advice = " ".join(word for line in framed for word in line.text.split() if word.strip("*|│#"))
        text = f"warning: {alike[0].match['title']}\n  {_PADDING.sub('', advice)}".rstrip()
        yield Note([line for banner in alike for line in banner.lines], text, Rank.WARNING)


def _banners(lines: Sequence[Line]) -> Iterator[Section]:
    for banner in sections(lines, _BANNER, within=_BANNER_BODY):
        edges = [index for index, line in enumerate(banner.body) if _BANNER_EDGE.match(line.text)]
        if edges[1:] and edges[0] == 0:
            # Python's warnings end with the line of setuptools that raised them.
            raising = [line for line in banner.body[edges[1] + 1 : edges[1] + 2] if line.indent > banner.head.indent]
            yield replace(banner, body=[*banner.body[: edges[1] + 1], *raising])
