"""The one facade: every front end calls it, and it is the Python API."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from brainexec.actions import reading, reporting, searching
from brainexec.actions.batch import Batch, run_batch
from brainexec.actions.jobs import Job, Jobs, check_allowed
from brainexec.actions.recording import Recording, Wishes
from brainexec.actions.reply import Reply
from brainexec.actions.workspace import Workspace
from brainexec.base.ending import Ending
from brainexec.base.errors import BrainError
from brainexec.base.home import default_home
from brainexec.base.secrets import mask
from brainexec.pipeline.explain import explain as explain_reply
from brainexec.shell import Cancel

if TYPE_CHECKING:
    from brainexec.archive import Runs

DEFAULT_TIMEOUT = 600
DEFAULT_JOB_WAIT = 10


class Brain:
    """Runs commands for one project and keeps their output. Threads may share it.

    Faulty requests raise `BrainError`. A command that fails is no error: its `Reply` has the exit code.
    """

    def __init__(self, folder: str | Path | None = None, *, home: str | Path | None = None) -> None:
        """`folder` (default: the current one) decides the project, and is where commands run unless told otherwise.

        `home` defaults to `$BRAINEXEC_HOME`, or `~/.brainexec`.
        """
        try:
            start = Path(folder or ".").expanduser().absolute()
        except FileNotFoundError as error:
            raise BrainError("the current folder no longer exists") from error
        self._workspace = Workspace(start, Path(home).expanduser().absolute() if home else default_home())
        self._jobs = Jobs(self._workspace)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def workspace(self) -> Workspace:
        """For brainexec's own front ends; no part of the public API."""
        return self._workspace

    @property
    def runs(self) -> "Runs":
        """For brainexec's own front ends; no part of the public API."""
        return self._workspace.runs

    def execute(
        self,
        command: str,
        *,
        cwd: str | Path | None = None,
        timeout: float = DEFAULT_TIMEOUT,
        wait: float | None = None,
        intent: str | None = None,
        role: str | None = None,
        raw: bool = False,
        tty: bool = False,
        cancel: Cancel | None = None,
    ) -> Reply:
        """Run a shell command. `timeout` (seconds, 0 for none) kills it.

        After `wait` seconds (default: no limit), or at a prompt of a `tty` run, it goes on as a job.
        """
        folder = self._workspace.resolve(cwd)
        _check_wait(wait)
        check_allowed(self._workspace, command, folder)
        job = Job(self._workspace, command, folder, timeout, tty, Wishes(intent or "", raw, role))
        return self._jobs.first_reply(job, wait, cancel)

    def batch_execute(
        self,
        commands: Sequence[str],
        *,
        queries: Sequence[str] = (),
        cwd: str | Path | None = None,
        timeout: float = DEFAULT_TIMEOUT,
        parallel: bool = False,
        stop_on_error: bool = False,
        role: str | None = None,
        cancel: Cancel | None = None,
    ) -> Reply:
        """Run each command, with `timeout` for each, then search their output. The exit code is the first failure's."""
        batch = Batch(commands, queries, self._workspace.resolve(cwd), timeout, parallel, stop_on_error, role)
        return run_batch(self._workspace, self._jobs, batch, cancel)

    def job(
        self,
        id: str,
        *,
        input: str | None = None,
        wait: float | None = DEFAULT_JOB_WAIT,
        kill: bool = False,
        cancel: Cancel | None = None,
    ) -> Reply:
        """What a job has printed since the last look, once it ends or prompts, or after `wait` seconds.

        `input` is typed into a `tty` run and entered.
        """
        _check_wait(wait)
        return self._jobs.next_reply(id, input, wait, kill, cancel)

    def compress(
        self,
        command: str,
        output: str | bytes | Iterable[bytes],
        *,
        exit_code: int = 0,
        cwd: str | Path | None = None,
        intent: str | None = None,
        role: str | None = None,
        explain: bool = False,
    ) -> Reply:
        """Store the output of a command that has already run, and answer as `execute` would have."""
        recording = Recording(self._workspace, command, self._workspace.resolve(cwd), Wishes(intent or "", role=role))
        if isinstance(output, str):
            output = output.encode(errors="replace")
        for piece in [output] if isinstance(output, bytes) else output:
            recording.feed(piece)
        recording.finish(Ending(exit_code))
        digest = recording.digest_whole()
        answer = digest.answer()
        reply = recording.book(digest, answer)
        return Reply(f"{reply}\n\n{explain_reply(digest, answer)}", reply.id, exit_code) if explain else reply

    def search(
        self,
        query: str,
        *,
        id: str | None = None,
        kind: str | None = None,
        role: str | None = None,
        regex: bool = False,
        limit: int = 10,
    ) -> Reply:
        """Search every stored run and document, or the one that `id` names."""
        return searching.search(self._workspace, query, id, kind, role, regex, limit)

    def read(self, id: str, lines: int | str | None = None, *, offset: int = 0) -> Reply:
        """Exact lines, such as `120` or `"120-180"`. `offset` skips characters of the first."""
        return reading.read(self._workspace, id, lines, offset)

    def index(self, content: str, *, kind: str = "document", roles: Sequence[str] = ()) -> Reply:
        """Store text for later searches. Its first line is its title."""
        if kind != "document":
            raise BrainError(f"unknown kind {kind!r} (known: document)")
        id = self.runs.add_document(mask(content, self._workspace.settings.secrets.patterns), roles)
        self._workspace.index_soon()
        return Reply(f"stored as {id}", id)

    def stats(self, since: str | None = None) -> dict[str, Any]:
        """The token report, as `brain-stats --json` prints it. `since` is a span such as `7d`, or a date."""
        return reporting.report(self._workspace, since)

    def close(self) -> None:
        """End the jobs, finish indexing, and close the store."""
        self._jobs.stop_all()
        self._workspace.close()


def _check_wait(wait: float | None) -> None:
    if wait is not None and not wait >= 0:
        raise BrainError(f"wait must be 0 or more seconds, not {wait}")
