"""Helpers for the tests of memory."""

import sqlite3
import time
from contextlib import closing, contextmanager

from brainexec.memory.entries import DAY
from tests.support import PYTHON, shell

# Without bytecode, since a module that is rewritten within a second at the same size would not be compiled again.
TESTS = f"PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 {PYTHON} -B -m pytest -p no:cacheprovider"
BREAK = "echo 'LIFETIME = 60' > auth.py"
MEND = "echo 'LIFETIME = 900' > auth.py"


def make_shop(folder):
    """A repository with one test, which passes."""
    (folder / "test_login.py").write_text("import auth\n\n\ndef test_lifetime():\n    assert auth.LIFETIME == 900\n")
    (folder / "README.md").write_text("A shop\n")
    shell(f"{MEND}; git init -q; git add .; git commit -qm 'Start'", folder)
    time.sleep(0.03)  # File times are coarse.
    return folder


def riding(reply):
    return [line for line in str(reply).splitlines() if line.startswith("[brainexec memory")]


def files_holding(home, text):
    return [path.name for path in home.rglob("*") if path.is_file() and text.encode() in path.read_bytes().lower()]


def pass_days(monkeypatch, days):
    """For this process."""
    clock = time.time
    monkeypatch.setattr(time, "time", lambda: clock() + days * DAY)


@contextmanager
def locked(path):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute("BEGIN IMMEDIATE")
        yield
