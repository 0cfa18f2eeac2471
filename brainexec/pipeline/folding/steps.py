"""The steps of a CI log. The one that failed gets the budget, and the others are only named."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from brainexec.parsing import Line, Rank, listed, matching
from brainexec.pipeline.blocks import Block, Room

_LONGEST_TITLE = 40
_MOST_SCRIPT_LINES = 12
_MOST_ELSEWHERE = 4
_ORDER_ELSEWHERE = 10
_SETUP, _CLEANUP = "set-up", "clean-up"


@dataclass(frozen=True, slots=True)
class _Dialect:
    signature: re.Pattern[str]
    start: re.Pattern[str]
    cleanup: re.Pattern[str]
    failure: re.Pattern[str]
    """A group `title` names the step, if that need not be the one that holds the line."""
    reports_late: bool = False
    """The failure is reported after the clean-up."""


_DIALECTS = (
    _Dialect(  # Azure Pipelines
        signature=re.compile(r"##\[section\]Starting: "),
        start=re.compile(r"##\[section\]Starting: (?P<title>.*)"),
        cleanup=re.compile(r"##\[section\]Starting: Finalize Job"),
        failure=re.compile(r"##\[error\]"),
    ),
    _Dialect(  # GitHub Actions
        signature=re.compile(r"##\[group\]Run |##\[error\]Process completed"),
        start=re.compile(r"##\[group\]Run (?P<title>.*)"),
        cleanup=re.compile(r"Post job cleanup\.$|Cleaning up orphan processes$"),
        failure=re.compile(r"##\[error\]"),
    ),
    _Dialect(  # Travis CI
        signature=re.compile(r'The command ".*" (?:failed and )?exited with \d|Done\. Your build exited with'),
        start=re.compile(r"\$ (?P<title>.*)"),
        cleanup=re.compile(r"store build cache$"),
        failure=re.compile(
            r'The command "(?P<title>.*)" (?:failed and )?exited with [1-9]|.*" (?:failed and )?exited with [1-9]'
            r"|No output has been received in the last|The job exceeded the maximum"
        ),
    ),
    _Dialect(  # GitLab
        signature=re.compile(r"Running with gitlab-runner "),
        start=re.compile(r"\$ (?P<title>.*)"),
        cleanup=re.compile(r"Running after[_ ]script|Uploading artifacts|Saving cache|Cleaning up (?:project|file)"),
        failure=re.compile(r"ERROR: Job failed"),
        reports_late=True,
    ),
)
_CUES = ("##[", "The command ", "Done. Your build", "Running with gitlab-runner")
_FURNITURE = re.compile(r"##\[(?:endgroup|debug|section|(?:start|end)-action[^\]]*)\]")
_JOB = re.compile(r"Complete job name: (?P<name>.{1,150})")
_END_OF_SCRIPT = re.compile(r"(?:shell: |with:$|env:$)")


@dataclass(slots=True)
class Step:
    title: str
    lines: list[Line] = field(default_factory=list)
    failed: bool = False

    @property
    def span(self) -> tuple[int, int]:
        return self.lines[0].number, self.lines[-1].number

    @property
    def preamble(self) -> list[Line]:
        """The script and the environment, which GitHub prints before it runs them."""
        if not self.lines[0].text.startswith("##[group]Run "):
            return []
        end = next((index for index, line in enumerate(self.lines) if line.text == "##[endgroup]"), 0)
        return self.lines[: end + 1]


class Steps:
    """Empty for output that is no CI log."""

    def __init__(self, lines: Sequence[Line]) -> None:
        marked = [line for line in lines if line.text.startswith(_CUES)]
        dialect = next((each for each in _DIALECTS if any(each.signature.match(line.text) for line in marked)), None)
        self._steps = _split(lines, dialect) if dialect else []
        self._starts = [step.span[0] for step in self._steps]
        self._job = next((f"{found['name']} " for _, found in matching(lines[:200], _JOB)), "") if dialect else ""
        self.failed = [step for step in self._steps if step.failed]

    def __bool__(self) -> bool:
        return bool(self._steps)

    def is_in_focus(self, number: int) -> bool:
        return not self.failed or self._steps[max(bisect_right(self._starts, number) - 1, 0)].failed

    def without_furniture(self, lines: Sequence[Line]) -> Sequence[Line]:
        if not self:
            return lines
        preambles = {line.number for step in self._steps for line in step.preamble}
        return [line for line in lines if line.number not in preambles and not _FURNITURE.match(line.text)]

    def focus(self, blocks: Sequence[Block], room: Room) -> list[Block]:
        if not self:
            return list(blocks)
        if not self.failed:
            kept = (each if each.rank < Rank.CONTEXT or each.alarming else _hidden(each) for each in blocks)
            return [*self._outline(room), *kept]
        inside: list[Block] = []
        outside: list[Block] = []
        for block in blocks:
            in_focus = self.is_in_focus(block.numbers[0]) or self.is_in_focus(block.numbers[-1])
            (inside if in_focus else outside).append(block)
        return [*self._outline(room), *inside, *self._demoted(outside, inside)]

    def _outline(self, room: Room) -> Iterator[Block]:
        if self.failed:
            titles = listed(list(dict.fromkeys(step.title[: 4 * _LONGEST_TITLE] for step in self.failed)), 4, "; ")
            yield Block([self.failed[0].span[0]], f"CI job {self._job}failed at: {titles}", Rank.VERDICT, order=-1)
        for step in self._steps:
            if not step.failed:
                yield Block(step.span, "", Rank.HIDDEN, label=step.title[:_LONGEST_TITLE].partition("@")[0])
            elif step.preamble:
                yield _script(step.preamble, room)

    def _demoted(self, outside: Sequence[Block], inside: Sequence[Block]) -> Iterator[Block]:
        """An error in another step can be the cause: some steps may fail, and a later one only reports that."""
        only_reports = sum(block.rank in (Rank.FAILURE, Rank.ERROR) for block in inside) <= len(self.failed)
        rank, most = (Rank.CONTEXT, 4 * _MOST_ELSEWHERE) if only_reports else (Rank.DETAIL, _MOST_ELSEWHERE)
        failed_at = self.failed[0].span[0]
        suspects = [block for block in outside if block.alarming or block.rank in (Rank.FAILURE, Rank.ERROR)]
        suspects.sort(key=lambda block: (block.rank > Rank.ERROR, abs(block.numbers[0] - failed_at)))
        kept = {id(block) for block in suspects[:most]}
        for block in outside:
            yield replace(block, rank=rank, order=_ORDER_ELSEWHERE) if id(block) in kept else _hidden(block)


def _hidden(block: Block) -> Block:
    return replace(block, rank=Rank.HIDDEN, noun=block.noun if block.rank in (Rank.FAILURE, Rank.ERROR) else "")


def _split(lines: Sequence[Line], dialect: _Dialect) -> list[Step]:
    steps = [Step(_SETUP)]
    for line in lines:
        cleaning_up = steps[-1].title == _CLEANUP
        if dialect.cleanup.match(line.text):
            steps += [] if cleaning_up else [Step(_CLEANUP)]
        elif (start := dialect.start.match(line.text)) and not (cleaning_up and dialect.reports_late):
            steps.append(Step(start["title"]))
        steps[-1].lines.append(line)
        if failure := dialect.failure.match(line.text):
            _mark_failed(steps, failure.groupdict().get("title"), dialect.reports_late and cleaning_up)
    return [step for step in steps if step.lines]


def _mark_failed(steps: list[Step], title: str | None, in_late_cleanup: bool) -> None:
    """A package script echoes its own commands as the runner does, so what seemed several steps can be one."""
    recent = range(len(steps) - 1, max(len(steps) - 50, -1), -1)
    first = next((index for index in recent if steps[index].title == title), len(steps) - 1)
    for step in steps[first + 1 :]:
        steps[first].lines += step.lines
    del steps[first + 1 :]
    steps[-2 if in_late_cleanup and len(steps) > 1 else -1].failed = True


def _script(preamble: Sequence[Line], room: Room) -> Block:
    end = next((index for index, line in enumerate(preamble) if _END_OF_SCRIPT.match(line.text)), len(preamble) - 1)
    script = [room.clip(line.text, line.number, 200) for line in preamble[1:end] if line.text]
    rows = script[:_MOST_SCRIPT_LINES] if len(script) > 1 else []
    mark = room.mark(preamble[0].number, preamble[-1].number, "its script and environment")
    return Block([preamble[0].number], "\n".join([*rows, mark]), Rank.WARNING, order=-2_000)
