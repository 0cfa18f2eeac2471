"""Asking git about a repository without taking its locks or starting its file monitor."""

import subprocess
from pathlib import Path

READING_GIT = ("git", "--no-optional-locks", "-c", "core.fsmonitor=false")


def ask_git(root: Path, *arguments: str, timeout: float) -> subprocess.CompletedProcess[bytes] | None:
    """None if git is missing or took too long."""
    try:
        return subprocess.run(
            [*READING_GIT, *arguments], cwd=root, stdin=subprocess.DEVNULL, capture_output=True, timeout=timeout
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
