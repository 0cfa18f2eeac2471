"""The stages in their order, from a run's output to its reply."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import TypeVar

from brainexec.base.ending import Ending
from brainexec.base.errors import BrainError
from brainexec.base.settings import ReplySettings
from brainexec.base.tokens import estimate_tokens
from brainexec.parsing import Level, Line, Output, Rank, level_of, plural
from brainexec.pipeline.blocks import Block, Room
from brainexec.pipeline.clean import Cleaned, Numbered, clean, exact_lines, split_lines
from brainexec.pipeline.compare import Outcome, compare, load_outcome, outcome_of
from brainexec.pipeline.fit import Fitted, fit, fit_page
from brainexec.pipeline.fold import fold
from brainexec.pipeline.folding.kinds import is_log_or_dump, is_source
from brainexec.pipeline.identify import Identity, identify
from brainexec.pipeline.intent import promote
from brainexec.pipeline.parse import OnFault, Parsed, parse
from brainexec.pipeline.registry import Entry, built_in_parsers
from brainexec.pipeline.sample import Sample

_SMALL_OUTPUT = 2_000
_LEAST_SHARE_SAVED = 0.1
_LEAST_TOKENS_SAVED = 20
_OUR_TRAILER = re.compile(r"\[(?:(?P<status>[^]·]*exit [^]·]+)(?: · |(?=\])))?(?:\d+ lines? in r\d+)?(?<!\[)\]")

_Result = TypeVar("_Result")


def _raise(stage: str, error: Exception) -> None:
    raise RuntimeError(f"{stage} failed") from error


@dataclass(frozen=True, slots=True)
class Request:
    command: str
    cwd: str
    ending: Ending | None
    """None while the command runs."""
    run_id: str | None
    """None if the output was not saved."""
    remarks: Sequence[str] = ()
    """What else the trailer must say."""
    intent: str = ""
    raw: bool = False
    always_state_exit: bool = False
    earlier: tuple[str, str] | None = None
    """The id and the stored outcome of the last run of this command."""
    settings: ReplySettings = field(default_factory=ReplySettings)
    parsers: Sequence[Entry] = field(default_factory=built_in_parsers)
    on_fault: OnFault = _raise


@dataclass(frozen=True, slots=True)
class Answer:
    text: str
    shown: Sequence[int] | None = None
    """The lines that the text accounts for, or None if nothing was left out."""


class Digest:
    """Runs each stage once, when it is first needed. A stage that fails is reported and skipped."""

    def __init__(self, sample: Sample, request: Request) -> None:
        self.sample = sample
        self.request = request
        ending = request.ending
        self._status = ending.describe() if ending and (ending.exit_code != 0 or ending.stop) else ""
        # What cannot be read later has to be in the reply.
        budget = request.settings.budget if request.run_id else request.settings.content_budget
        where = f"in {request.run_id}" if request.run_id else "not saved"
        self.complaints: dict[str, None] = {}
        last_line = sample.last_line if request.run_id else 0
        self._room = Room(budget, where, request.cwd, failed=bool(self._status), last_line=last_line)

    @cached_property
    def identity(self) -> Identity:
        return self._stage("identify", lambda: identify(self.request.command), Identity)

    @cached_property
    def cleaned(self) -> Cleaned:
        def as_it_is() -> Cleaned:
            numbered = split_lines(self.sample)
            return Cleaned(numbered, [Line(number, text[:_SMALL_OUTPUT], text) for number, text in numbered])

        return self._stage("clean", lambda: clean(self.sample, self.identity), as_it_is)

    @cached_property
    def is_content(self) -> bool:
        return self.request.raw or self._stage("identify", self._is_content, bool)

    @cached_property
    def parsed(self) -> Parsed:
        if self.is_content or self.sample.binary:
            return Parsed([], [])
        request, lines = self.request, self.cleaned.lines
        exit_code = request.ending.exit_code if request.ending else None
        output = Output(
            lines,
            exit_code=exit_code,
            partial=self._partial,
            cwd=request.cwd,
            budget=self._room.budget,
            content_budget=max(request.settings.content_budget, self._room.budget),
        )
        return self._stage(
            "parse",
            lambda: parse(output, self.identity.programs, request.parsers, self._on_fault),
            lambda: Parsed([], lines),
        )

    @cached_property
    def blocks(self) -> Sequence[Block] | None:
        """None if there is no summary to offer."""
        small = self.sample.size < min(_SMALL_OUTPUT, self._room.budget // 2)
        if self.is_content or (small and not self.parsed.claims):
            return None
        return self.folded

    @cached_property
    def folded(self) -> Sequence[Block] | None:
        return self._stage("fold", self._fold, lambda: None)

    @cached_property
    def outcome(self) -> Outcome:
        return self._stage("compare", lambda: outcome_of(self.parsed.claims, self._partial), dict)

    @cached_property
    def changes(self) -> Sequence[str]:
        if not self.request.earlier or self.is_content:
            return []
        earlier_id, stored = self.request.earlier
        return self._stage(
            "compare", lambda: compare(self.outcome, load_outcome(stored), earlier_id, self.succeeded), list
        )

    @property
    def succeeded(self) -> bool:
        calm = all(level_of(line.text) < Level.TROUBLE for line in self.parsed.unclaimed[-100:])
        return calm and not self._status and not self._partial

    @property
    def budget(self) -> int:
        exact = self.is_content or any(block.exact for block in self.blocks or ())
        return max(self.request.settings.content_budget, self._room.budget) if exact else self._room.budget

    def stating_exit(self) -> "Digest":
        self.request = replace(self.request, always_state_exit=True)
        return self

    def answer(self, budget: int | None = None) -> Answer:
        budget = budget or self.budget
        if self.sample.binary:
            return Answer(self._with_trailer(f"[{self.sample.binary}]", cut=False), [])
        blocks = self.blocks
        plain = exact_lines(self.sample, self.identity) if self.is_content else self.cleaned.plain
        whole = self._whole(plain) if self.sample.whole else None
        if whole is not None and len(whole) <= budget and (blocks is None or self._is_reply(plain)):
            return Answer(whole)
        room = replace(self._room, budget=max(budget - len(self._with_trailer("", cut=True)) - 1, 200))
        fitted = self._fit(plain, room)
        summary = self._with_trailer(fitted.text, cut=True)
        if whole is not None and len(whole) <= budget and not self._is_worth_it(summary, whole, fitted):
            return Answer(whole)
        return Answer(summary, fitted.shown)

    @property
    def _partial(self) -> bool:
        ending = self.request.ending
        ended_by_itself = ending is not None and ending.stop is None and ending.signal is None
        return self.identity.partial or not self.sample.whole or not ended_by_itself or self.sample.first_line > 1

    def _is_content(self) -> bool:
        identity, size = self.identity, self.sample.size
        if not identity.content:
            return (
                size >= _SMALL_OUTPUT and self.sample.whole and is_source(self.cleaned.lines) and not self._has_parser()
            )
        if size <= self._room.budget or (identity.reads_source and identity.reads_files):
            return True
        over_a_page = size > self.request.settings.content_budget
        if identity.reads_source and not over_a_page:
            return True
        if identity.reads_logs or is_log_or_dump(self.cleaned.lines):
            return False
        return identity.reads_files or not over_a_page or is_source(self.cleaned.lines)

    def _has_parser(self) -> bool:
        request = self.request
        return bool(parse(Output(self.cleaned.lines), self.identity.programs, request.parsers, self._on_fault).claims)

    def _fold(self) -> Sequence[Block]:
        blocks = fold(self.cleaned.lines, self.parsed, self._room, self._status)
        if not self.sample.whole:
            blocks += self._unsampled()
        if self.request.intent:
            blocks = promote(blocks, self.cleaned.lines, self.request.intent, self._room)
        return blocks

    def _unsampled(self) -> list[Block]:
        numbers = [line.number for line in self.cleaned.lines]
        gaps = [(before + 1, after - 1) for before, after in pairwise(numbers) if after - before > 1]
        note = f"huge output: counts cover the {len(numbers)} lines sampled from its ends and around what stood out"
        return [Block([0], note, Rank.VERDICT, order=1e9), *(Block(gap, "", Rank.HIDDEN) for gap in gaps)]

    def _fit(self, plain: Numbered, room: Room) -> Fitted:
        def page() -> Fitted:
            return fit_page(plain, self.sample.last_line, room) if plain else Fitted("", [], cut=False)

        blocks = self.blocks
        return page() if blocks is None else self._stage("fit", lambda: fit(blocks, room), page)

    def _is_worth_it(self, summary: str, whole: str, fitted: Fitted) -> bool:
        if not self.parsed.claims and not self.request.run_id:
            return False
        before, after = estimate_tokens(whole), estimate_tokens(summary)
        left_out = self.parsed.claims or fitted.cut or len(summary) < len(whole) * 0.7
        return bool(left_out) and before - after >= max(before * _LEAST_SHARE_SAVED, _LEAST_TOKENS_SAVED)

    def _is_reply(self, plain: Numbered) -> bool:
        return bool(plain and _OUR_TRAILER.fullmatch(plain[-1][1]))

    def _whole(self, plain: Numbered) -> str:
        text = "\n".join(text for _, text in plain)
        trailer = _OUR_TRAILER.fullmatch(plain[-1][1]) if plain else None
        if trailer and (trailer["status"] or "") == self._status and not self.request.remarks and not self.changes:
            return text
        return self._with_trailer(text, cut=False)

    def _with_trailer(self, text: str, *, cut: bool) -> str:
        ending = self.request.ending
        states_success = ending and (self.request.always_state_exit or not text.strip())
        parts = [self._status or ("exit 0" if states_success else ""), *self.request.remarks, *self.complaints]
        if cut and self.request.run_id:
            parts.append(f"{plural(self.sample.last_line, 'line')} {self._room.where}")
        trailer = " · ".join(filter(None, parts))
        return "\n".join(filter(None, [text, *self.changes, trailer and f"[{trailer}]"]))

    def _on_fault(self, what: str, error: Exception) -> None:
        """A fault that the user can mend goes into the reply; any other is ours, and goes to the log."""
        if isinstance(error, BrainError):
            self.complaints[str(error)] = None
        else:
            self.request.on_fault(what, error)

    def _stage(self, name: str, run: Callable[[], _Result], fallback: Callable[[], _Result]) -> _Result:
        try:
            return run()
        except Exception as error:
            self.request.on_fault(f"stage {name}", error)
            return fallback()
