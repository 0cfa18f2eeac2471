"""Helpers for tests that start real processes."""

import shlex
import subprocess
import sys
import time
from pathlib import Path

import psutil

PYTHON = shlex.quote(sys.executable)
PYTEST = f"{PYTHON} -m pytest -p no:cacheprovider -p no:hypothesispytest"
BRAINEXEC = [sys.executable, "-m", "brainexec"]


def cli(*arguments, cwd, stdin=""):
    return subprocess.run([*BRAINEXEC, *arguments], cwd=cwd, input=stdin, capture_output=True, text=True, timeout=120)


def shell(command, cwd):
    return subprocess.run(["bash", "-ec", command], cwd=cwd, capture_output=True, text=True, check=True).stdout


def home_snapshot():
    """Every file and folder of the user's, without our own store."""
    paths = [path for path in Path.home().rglob("*") if ".brainexec" not in path.parts]
    return {path: path.is_file() and path.read_bytes() for path in paths}


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.02)
    return result


def pid_in(path):
    return int(eventually(lambda: path.exists() and path.read_text().strip()))


def is_alive(pid):
    try:
        return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
