"""Which of a project's files were written within a span of time.

File times need no snapshot at the first run, work without git, and write nothing into the repository.
"""

import os
import subprocess
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

_MOST_FILES = 200_000
_GIT_SECONDS = 20
# The kernel stamps files with a clock that can be a tick behind.
_CLOCK_SLACK_SECONDS = 0.01
_GENERATED = frozenset(
    ".git .hg .venv venv node_modules __pycache__ .pytest_cache .mypy_cache .ruff_cache .tox .hypothesis .next".split()
)


def changed_between(root: Path, start: float, end: float) -> list[str]:
    start -= _CLOCK_SLACK_SECONDS
    changed = []
    for name in islice(project_files(root), _MOST_FILES):
        path = root / name
        try:
            status = path.lstat()
        except OSError:
            # Git still knows a deleted file, and its folder tells whether that can have been in the span.
            if any(folder.stat().st_mtime >= start for folder in islice(filter(Path.exists, path.parents), 1)):
                changed.append(f"{name} (deleted)")
            continue
        if start <= status.st_mtime <= end or start <= status.st_ctime <= end:
            changed.append(name)
    return sorted(changed)


def project_files(root: Path) -> Iterator[str]:
    """What git tracks or would track or, outside git, all but the usual generated folders."""
    command = ["git", "--no-optional-locks", "-c", "core.fsmonitor=false", "ls-files", "-zco", "--exclude-standard"]
    try:
        listing = subprocess.run(
            command, cwd=root, stdin=subprocess.DEVNULL, capture_output=True, check=True, timeout=_GIT_SECONDS
        )
    except (OSError, subprocess.SubprocessError):
        yield from _walk(root)
    else:
        names = dict.fromkeys(filter(None, listing.stdout.decode(errors="replace").split("\0")))
        yield from (name for name in names if _GENERATED.isdisjoint(name.split("/")))


def _walk(root: Path) -> Iterator[str]:
    for folder, folders, files in os.walk(root):
        folders[:] = sorted(name for name in folders if name not in _GENERATED)
        yield from (Path(folder, name).relative_to(root).as_posix() for name in sorted(files))
