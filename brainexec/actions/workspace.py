"""What the actions of one project share."""

import threading
from pathlib import Path

from brainexec.actions.parser_files import ParserFiles
from brainexec.archive import Runs
from brainexec.base.errors import BrainError
from brainexec.base.log import log_fault
from brainexec.base.project import find_project
from brainexec.base.settings import Settings, load_settings
from brainexec.base.tokens import estimate_tokens

# Calls come in bursts, and indexing between them would slow each one.
_INDEXING_DELAY_SECONDS = 1.0


class Workspace:
    def __init__(self, folder: Path, home: Path) -> None:
        self.folder = folder
        self.home = home
        self.host: str | None = None
        """Whose own cut of long output the ledger takes as its baseline."""
        self.project = find_project(folder)
        self.parser_files = ParserFiles(home, self.project)
        self._lock = threading.Lock()
        self._runs: Runs | None = None
        self._indexer: threading.Timer | None = None

    @property
    def settings(self) -> Settings:
        """Read anew each time, so that a rule holds as soon as it is written."""
        return load_settings(self.home)

    @property
    def runs(self) -> Runs:
        with self._lock:
            self._runs = self._runs or Runs(self.home / "projects" / self.project.id, self.settings.archive)
            return self._runs

    def resolve(self, cwd: str | Path | None) -> Path:
        try:
            return self.folder / Path(cwd).expanduser() if cwd else self.folder
        except RuntimeError as error:
            raise BrainError(f"cwd {cwd} names no user's home folder") from error

    def log_fault(self, what: str, error: Exception) -> None:
        log_fault(self.home, what, error)

    def charge(self, kind: str, text: str, id: str | None = None, role: str | None = None) -> None:
        self.runs.charge(kind, estimate_tokens(text), id, role)

    def index_soon(self) -> None:
        with self._lock:
            if self._indexer is None:
                self._indexer = threading.Timer(_INDEXING_DELAY_SECONDS, self._index)
                self._indexer.daemon = True
                self._indexer.start()

    def close(self) -> None:
        if indexer := self._indexer:
            indexer.cancel()
            self._index()
        if self._runs:
            self._runs.close()

    def _index(self) -> None:
        with self._lock:
            self._indexer = None
        self.runs.index_pending()
