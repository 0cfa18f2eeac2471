"""Whatever is wrong with both stores, a command's result comes back."""

import os
import random
import resource
import sqlite3
import subprocess
from contextlib import closing, suppress

import pytest

from brainexec import Brain, BrainError
from tests.support import BRAINEXEC

FAILING = "sh -c 'echo error: no; exit 3'"
DECISION = "Prices are in cents"


@pytest.fixture
def stores(folder, home):
    with Brain(folder) as brain:
        brain.execute("echo needle")
        brain.index(DECISION, kind="decision")
    return [next(home.rglob(name)) for name in ("runs.db", "memory.db")]


def on_a_full_disk(folder, *arguments):
    """No file can be written past its first byte."""
    return subprocess.run(
        [*BRAINEXEC, *arguments],
        cwd=folder,
        capture_output=True,
        text=True,
        env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1, 1)),
    )


def test_full_disk_costs_no_result_refuses_a_memory_and_harms_nothing(stores, folder, brain):
    ran = on_a_full_disk(folder, "run", FAILING)
    assert (ran.returncode, ran.stdout) == (3, "error: no\n[exit 3 · not saved: disk is full or failing]\n")
    refused = on_a_full_disk(folder, "remember", "Never round")
    assert refused.returncode == 1 and refused.stderr.startswith("Error: disk is full")
    assert "needle" in on_a_full_disk(folder, "search", "needle").stdout
    assert DECISION in brain.resume().text
    assert brain.execute("echo again").id == "r2"


def test_restore_that_meets_a_full_disk_is_finished_later(stores, folder, brain):
    stores[1].write_bytes(b"not a database" * 500)
    assert on_a_full_disk(folder, "run", FAILING).returncode == 3
    assert DECISION in brain.resume().text
    assert len(brain.memory.library.project.backup.damaged_files()) == 1


def test_stores_from_a_newer_version_are_refused_and_untouched(stores, folder):
    for path in stores:
        with closing(sqlite3.connect(path)) as connection:
            connection.execute("PRAGMA user_version = 99")
    before = {path: path.read_bytes() for path in stores[0].parent.iterdir()}
    with Brain(folder) as brain:
        reply = brain.execute(FAILING)
        assert reply.text == "error: no\n[exit 3 · not saved: store is from a newer version of brainexec]"
        refused = (lambda: brain.read("r1"), lambda: brain.remember("Never round"), lambda: brain.forget(DECISION))
        for call in (*refused, brain.resume):
            with pytest.raises(BrainError, match="newer version"):
                call()
    assert {path: path.read_bytes() for path in stores[0].parent.iterdir()} == before


@pytest.mark.parametrize("seed", range(12))
def test_damage_anywhere_costs_no_result_and_no_memory(stores, folder, seed):
    chance = random.Random(seed)
    for path in stores:
        with path.open("r+b") as file:
            for _ in range(4):
                file.seek(chance.randrange(path.stat().st_size // 4096) * 4096)
                file.write(chance.randbytes(4096))
    with Brain(folder) as brain:
        reply = brain.execute(FAILING)
        assert reply.text.startswith("error: no\n") and reply.exit_code == 3
        with suppress(BrainError):  # The call that meets the damage reports it.
            brain.search("cents", kind="memory")
        assert DECISION in brain.search("cents", kind="memory").text
