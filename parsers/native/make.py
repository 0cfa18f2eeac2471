"""make's own lines. Its errors stay as they are, and so do echoed commands other than those that compile."""

import re
from collections.abc import Iterator

from brainexec.parsing import Finding, Line, Noise, Note, Output, Rank, matching, plural, relative_path

_MAKE = r"(?:g|mingw32-)?make(?:\[(?P<depth>\d+)\])?: "
SIGNATURE = re.compile(rf"{_MAKE}(?:Entering|Leaving|\*\*\*)")

_DIRECTORY = re.compile(rf"{_MAKE}(?P<verb>Entering|Leaving) directory [`'](?P<path>.+)'$")
_COMPILE = re.compile(
    r"(?:libtool: compile: +|s?ccache )?(?:\S*[/-])?(?:cc|gcc|[cg]\+\+|clang(?:\+\+)?|gfortran|nvcc)(?:-\d+)?"
    r"(?: .*)? -c(?: |$)|  (?:CC|CXX|AS) {2,}\S+$"
)
_CHATTER = re.compile(
    r"(?:\S*/)?g?make +-C +\S+(?: [\w-]+)?$|ar -?[crsuv]+ \S+\.a |ranlib \S+$"
    r"|g?make\[\d+\]: (?:Nothing to be done for|'.+' is up to date\.$)"
)
_CMAKE_STEP = re.compile(
    r"(?:cd \S+ && )?\S*cmake (?:-E cmake_(?:progress|depends|link_script)|-S\S+ -B\S+ --check-build-system|-P CMakeF)"
    r"|\S*make +-f CMakeFiles/"
)
"""What CMake's makefiles echo only when they are asked to be verbose."""
_DRY_RUN = ("-n", "--dry-run", "--just-print")
_ERROR = re.compile(rf"{_MAKE}\*\*\* \[")
_AFTERMATH = re.compile(
    rf"{_MAKE}(?:\*\*\* Waiting for unfinished jobs|Target .* not remade because of errors"
    r"|\*\*\* \[CMakeFiles/Makefile2:\d+: .*\] Error 2$)"
)


def parse(output: Output) -> Iterator[Finding]:
    if output.has_flag(*_DRY_RUN):
        return
    shows_commands = output.has_flag("V", "VERBOSE") or output.noise(_CMAKE_STEP).lines
    compiling = [] if shows_commands else output.noise(_COMPILE).lines
    yield output.noise(_CMAKE_STEP)
    yield output.noise(_CHATTER)
    if any(not _AFTERMATH.match(line.text) for line, _ in matching(output.lines, _ERROR)):
        yield output.noise(_AFTERMATH)
        # The flags of a lone command may be what is wrong with it.
        yield Noise(compiling if len(compiling) > 1 else [])
    elif len(compiling) > 1:
        yield Note(compiling, f"make ran {plural(len(compiling), 'compile command')}")
    yield from _directories(output)


def _directories(output: Output) -> Iterator[Finding]:
    """A folder is named if something was reported while make was in it, since paths are then relative to it."""
    entered: dict[str, Line] = {}
    known = {output.cwd}
    dropped = []
    previous = 0
    for line in output.lines:
        directory = _DIRECTORY.match(line.text)
        routine = directory or not line.text or _COMPILE.match(line.text) or _CHATTER.match(line.text)
        # Numbers jump where another parser has claimed lines.
        if entered and (not routine or line.number > previous + 1):
            folders = [relative_path(path, output.cwd) + "/" for path in entered]
            yield Note(list(entered.values()), f"make: in {' '.join(folders)}", Rank.CONTEXT)
            known.update(entered)
            entered.clear()
        previous = line.number
        if not directory:
            continue
        dropped.append(line)
        if directory["verb"] == "Leaving":
            entered.pop(directory["path"], None)
        elif not directory["depth"]:
            known.add(directory["path"])
        elif directory["path"] not in known:
            entered[directory["path"]] = line
    yield Noise(dropped)
