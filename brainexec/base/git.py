"""Asking git about a repository without taking its locks or starting its file monitor."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from subprocess import CompletedProcess

READING_GIT = ("git", "--no-optional-locks", "-c", "core.fsmonitor=false")


def ask_git(root: Path, *arguments: str, timeout: float) -> "CompletedProcess[bytes] | None":
    """None if git is missing or took too long."""
    import subprocess  # Most hooks ask git nothing.

    try:
        return subprocess.run(
            [*READING_GIT, *arguments], cwd=root, stdin=subprocess.DEVNULL, capture_output=True, timeout=timeout
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
