"""Memory's part in a run: what rides along with its reply, and what is noted afterwards."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from brainexec.actions.caller import Caller
from brainexec.actions.workspace import Workspace
from brainexec.memory import recall
from brainexec.memory.changed_files import changed_between
from brainexec.memory.observations import Check, OpenFailure, failure_lines, subjects_of
from brainexec.memory.recall import Item
from brainexec.memory.sessions import EDIT
from brainexec.memory.wording import OPENING
from brainexec.parsing import grouped
from brainexec.pipeline.compare import changes_between, dump_outcome, load_outcome
from brainexec.pipeline.digest import Digest
from brainexec.pipeline.recall import Cues, Sighting

_MOST_RIDING = 3
_SETTLE_SECONDS = 0.5


@dataclass(frozen=True, slots=True)
class Observed:
    workspace: Workspace
    caller: Caller
    digest: Digest
    cues: Cues
    started: float
    ended: float

    def riding_along(self) -> list[str]:
        """Up to three lines that this agent has not had."""
        memory, caller = self.workspace.memory, self.caller
        if self.cues.failures:
            self.workspace.settle(_SETTLE_SECONDS)
        if memory.is_empty:
            return []
        items = list({item.key: item for item in self._candidates()}.values())
        told = memory.sessions.told(caller.session.id, caller.agent) if items else set()
        chosen = [item for item in items if item.key not in told][:_MOST_RIDING]
        new = memory.sessions.tell(caller.session.id, caller.agent, [item.key for item in chosen]) if chosen else set()
        return [f"{OPENING} {item.line}]" for item in chosen if item.key in new]

    def note(self) -> None:
        memory, request = self.workspace.memory, self.digest.request
        failing = [self._open(each, with_subjects=True) for each in self.cues.failures]
        fixed, gone = self._no_longer_failing()
        if failing or gone or self.cues.verdict:
            memory.observations.record(self.caller.session, self._check(), failing, gone)
        for alike in grouped(fixed, lambda failure: failure.run):
            files = changed_between(self.workspace.project.root, alike[0].time, self.started)
            memory.observations.record_fix(alike, request.run_id or "", files)
        root = self.workspace.project.root
        written = [path for path in self._paths(self.cues.written_files) if not Path(path).is_absolute()]
        if edited := [path for path in written if _was_written(root / path, self.started)]:
            memory.sessions.add_deeds(self.caller.session, self.caller.role, EDIT, edited)

    def _candidates(self) -> list[Item]:
        memory, role, failures = self.workspace.memory, self.caller.role, self.cues.failures
        seen = [self._open(each, with_subjects=False) for each in failures]
        fixes = [recall.item_of(entry, role) for entry in memory.observations.earlier_fixes(seen)]
        ours = {each.tag for each in seen}
        others = (
            [each for each in memory.observations.failures_for(role, others_only=True) if each.tag not in ours]
            if role
            else []
        )
        files = [*(path for each in seen for path in each.files), *self._paths(self.cues.named_files)]
        words = " ".join(f"{each.name} {each.message}" for each in failures[:3])
        entries = recall.for_run(memory.library, self.cues.programs, files, words, role)
        # A run that may have just mended a failure is no time to report it.
        open_elsewhere = [] if self.cues.verdict else [Item(*line) for line in failure_lines(others)[:1]]
        return [*fixes[:1], *open_elsewhere, *(recall.item_of(entry, role) for entry in entries)]

    def _no_longer_failing(self) -> tuple[list[OpenFailure], list[OpenFailure]]:
        """Those that are fixed, and all that are gone, which includes tests that were skipped or deleted."""
        digest, request = self.digest, self.digest.request
        earlier = self.workspace.memory.observations.failures_of(
            request.cwd, None if digest.outcome else request.command
        )
        fixed, gone = [], []
        for failure in earlier:
            same = failure.command == request.command
            if same or _covers(request.command, failure.command):
                changes = changes_between(digest.outcome, load_outcome(failure.outcome), same and digest.succeeded)
                fixed += [failure] * bool(changes["fixed"])
                gone += [failure] * bool(changes["fixed"] or changes["gone"])
        return fixed, gone

    def _check(self) -> Check | None:
        request, caller = self.digest.request, self.caller
        if not (request.ending and (self.cues.verdict or self.digest.changes)):
            return None
        result = ", ".join(filter(None, (request.ending.describe(), self.cues.verdict[:200])))
        return Check(
            caller.session.id, request.command, request.cwd, request.run_id or "", caller.role or "", self.ended, result
        )

    def _open(self, sighting: Sighting, with_subjects: bool) -> OpenFailure:
        request, files = self.digest.request, self._paths(sighting.files)
        return OpenFailure(
            cwd=request.cwd,
            command=request.command,
            tool=sighting.tool,
            name=sighting.name,
            message=sighting.message,
            files=files,
            subjects=subjects_of(files, self.workspace.project.root) if with_subjects else (),
            outcome=dump_outcome(sighting.outcome),
            run=request.run_id or "",
            session=self.caller.session.id,
            role=self.caller.role or "",
            time=self.ended,
        )

    def _paths(self, names: Sequence[str]) -> list[str]:
        return [self.workspace.memory.library.path(name, Path(self.digest.request.cwd)) for name in names[:20]]


def _covers(command: str, earlier: str) -> bool:
    """`pytest` runs all that `pytest tests/unit -x` did."""
    return {word for word in command.split() if not word.startswith("-")} <= set(earlier.split())


def _was_written(path: Path, since: float) -> bool:
    """A hook hears of a command only when it has ended, so a minute before that counts too."""
    try:
        return (
            path.is_file()
            and path.suffix not in (".log", ".out")
            and path.stat().st_mtime >= min(since, time.time() - 60)
        )
    except (OSError, ValueError):
        return False
