"""Ninja's progress and failed steps. What the steps print is left to the compiler's and the linker's parsers."""

import re
from collections.abc import Iterator
from itertools import pairwise

from brainexec.parsing import Finding, Noise, Note, Output, Rank, Totals, listed, matching

_STEP = r"\[(?P<done>\d+)/(?P<total>\d+)\] "
_ACTION = r"(?:Building \w+ object|Compiling \S+ object|Linking (?:\w+ (?:executable|\w+ (?:library|module))|target))"
SIGNATURE = re.compile(rf"ninja: (?:Entering directory|build stopped)|{_STEP}{_ACTION} ")

_ANY_STEP = re.compile(_STEP)
_KNOWN_STEP = re.compile(rf"{_STEP}(?:{_ACTION}|Generating|Scanning|Automatic|CC|CXX|AR|LINK|STAMP|ACTION) ")
_LINKED = re.compile(rf"{_STEP}Linking .* (?P<target>\S+)$")
_FAILED = re.compile(r"FAILED: (?:\[code=\d+\] )?(?P<target>\S.*)")
_COMPILE = re.compile(r"\S*(?:cc|\+\+|clang|ccache)[\d-]* .* -c \S")
_STOPPED = re.compile(r"ninja: build stopped: (?:subcommand|cannot make progress due to previous errors)")
_ENTERING = re.compile(r"ninja: Entering directory ")
_MOST_NAMED = 8


def parse(output: Output) -> Iterator[Finding]:
    if output.has_flag("-n", "-t"):
        return
    only_known = output.sniffed or output.has_flag("-v", "--verbose")
    steps = list(matching(output.lines, _KNOWN_STEP if only_known else _ANY_STEP))
    stopped = output.noise(_STOPPED).lines
    yield output.noise(_ENTERING)
    if stopped:
        failed = list(matching(output.lines, _FAILED))
        targets = listed([match["target"] for _, match in failed], _MOST_NAMED)
        yield Totals([*stopped, *(line for line, _ in failed)], f"ninja: FAILED {targets}".rstrip(), failed=True)
        # The command of any other step stays: a link's libraries, or a script's arguments, may be the fault.
        commands = [command for line, command in pairwise(output.lines) if _FAILED.match(line.text)]
        yield Noise([line for line, _ in [*steps, *matching(commands, _COMPILE)]])
    elif steps:
        linked = list(dict.fromkeys(match["target"] for _, match in matching(output.lines, _LINKED)))
        text = f"ninja: step {steps[-1][1]['done']} of {steps[-1][1]['total']}"
        text += f"; linked {listed(linked, _MOST_NAMED)}" if linked else ""
        yield Note([line for line, _ in steps], text, Rank.CONTEXT)
