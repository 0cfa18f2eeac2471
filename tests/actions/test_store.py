"""Faults of the store never cost the result, and secrets never reach it."""

import os
import sqlite3
import stat

import pytest

from brainexec import Brain, BrainError

TOKEN = "ghp_" + "Zk81Lq0PwXv7Rt3YbNc5Md2HsJ9fGa4UeK6o"
STEPS = "seq -f 'step %g finished' 1000"


def stored_bytes(home):
    return b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())


def test_locked_store_costs_no_line_of_the_result(brain, home):
    brain.execute("true")
    brain.close()
    holder = sqlite3.connect(next(home.rglob("runs.db")), isolation_level=None)
    holder.execute("BEGIN EXCLUSIVE")
    reply = brain.execute(f"{STEPS}; exit 3")
    holder.close()
    assert reply.text.count("finished") == 1000
    assert reply.text.endswith("[exit 3 · not saved: store is locked]")
    assert (reply.id, reply.exit_code) == (None, 3)


def test_corrupt_store_is_set_aside_and_work_goes_on(brain, home):
    brain.execute("echo before")
    brain.close()
    next(home.rglob("runs.db")).write_bytes(b"not a database" * 1000)
    reply = brain.execute("echo after")
    assert reply.text == "after"
    assert reply.id != "r1"
    assert brain.read(reply.id).text.startswith("after\n")


def test_store_that_cannot_be_written_says_so_and_names_no_run(folder, tmp_path):
    (tmp_path / "file").touch()
    with Brain(folder, home=tmp_path / "file" / "home") as brain:
        text = brain.execute("seq -f 'step %g finished' 9000; echo 'error: it broke'").text
    assert "error: it broke" in text
    assert "not saved: " in text
    assert " in r" not in text


def test_secret_is_absent_from_every_stored_byte_and_visibly_masked(brain, home, folder):
    reply = brain.execute(f"echo token is {TOKEN} | tee kept.txt")
    brain.index(f"Notes\nthe token is {TOKEN}")
    brain.search(TOKEN)
    assert reply.text == "token is [masked:github]"
    assert brain.read("r1").text == "token is [masked:github]\n[line 1 of 1 in r1 · 1 secret masked]"
    assert (folder / "kept.txt").read_text() == f"token is {TOKEN}\n"
    brain.runs.index_pending()
    assert TOKEN[4:].lower().encode() not in stored_bytes(home).lower()
    assert TOKEN[4:] not in str([brain.runs.get("r1"), *brain.runs.lines("r1"), *brain.runs.lines("d1")])


def test_secret_in_a_folder_or_a_role_is_not_stored(brain, home, folder):
    (folder / TOKEN).mkdir()
    brain.batch_execute(["echo hello"], cwd=TOKEN, role=TOKEN)
    assert TOKEN[4:].lower().encode() not in stored_bytes(home).lower()


def test_search_that_finds_the_store_corrupt_says_so(brain, home):
    brain.execute("echo needle")
    brain.close()
    next(home.rglob("runs.db")).write_bytes(b"no database" * 1000)
    with pytest.raises(BrainError, match=r"corrupt.*set aside"):
        brain.search("needle", kind="run")


def test_new_store_is_owner_only_under_a_loose_umask(brain, home):
    previous = os.umask(0)
    try:
        brain.execute("echo hello")
    finally:
        os.umask(previous)
    paths = [home, *home.rglob("*")]
    assert any(path.name == "runs.db-wal" for path in paths)
    assert [path for path in paths if stat.S_IMODE(path.stat().st_mode) & 0o077] == []


def test_nothing_is_written_into_the_project(brain, folder):
    brain.execute(STEPS)
    brain.close()
    assert list(folder.iterdir()) == []
