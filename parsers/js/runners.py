"""What the JavaScript test runners have in common: runs among other text, and trees of test names."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from brainexec.parsing import Line, Noise, Output, Totals, count_totals

COMMAND_ECHO = re.compile(r"> \S|\$ \S|##\[|\+ \S")
"""Where a run may start, for runners that print no banner."""
_MOST_PASSING_RUNS = 3
_STEP = 2
_EXCERPT = re.compile(r" +(?:> +)?(?:\d+ )?\|(?: |$)")


def runs(lines: Sequence[Line], start: re.Pattern[str], end: re.Pattern[str]) -> Iterator[list[Line]]:
    """The lines up to each `end`, from the last `start` before it."""
    run: list[Line] = []
    for line in lines:
        if start.match(line.text):
            run = []
        run.append(line)
        if end.match(line.text):
            yield run
            run = []


def with_titles(lines: Sequence[Line], is_test: Callable[[str], object]) -> list[Line]:
    """The tests of an indented tree, and the titles of the groups that hold them."""
    tree: list[Line] = []
    for line in reversed(lines):
        if is_test(line.text) or (tree and line.indent >= _STEP and line.indent == tree[-1].indent - _STEP):
            tree.append(line)
    return tree[::-1]


def cut_excerpt(output: Output) -> Noise:
    """The code around a failing line, where `| tail` begins in the middle of a report."""
    opening = takewhile(lambda line: not line.text or _EXCERPT.match(line.text), output.lines if output.partial else ())
    return Noise([line for line in opening if not line.text.lstrip().startswith(">")])


def summed(totals: Sequence[Totals], tool: str) -> list[Totals]:
    """The passing runs of a workspace's many packages share a line."""
    passing = [each for each in totals if each.failed is False]
    if len(passing) <= _MOST_PASSING_RUNS:
        return list(totals)
    counts = sum((Counter(each.counts) for each in passing), Counter[str]())
    text = f"{count_totals((), tool, counts).text} in {len(passing)} passing runs"
    silent = [replace(each, text="") for each in passing[1:]]
    return [*(each for each in totals if each.failed is not False), replace(passing[0], text=text), *silent]


def suites_out_of_sight(failed: int, shown: int) -> list[str]:
    """A suite that did not load counts no test, so once its report is cut off, only the count of suites tells of it."""
    return [f"{failed} suites failed"] if failed > max(shown, 1) else []
