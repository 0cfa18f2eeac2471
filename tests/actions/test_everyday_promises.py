"""Promises that span several parts, checked with real programs."""

from pathlib import Path

import pytest

from brainexec import Brain, BrainError
from tests.support import shell


def snapshot(*folders):
    return {path: path.read_bytes() for folder in folders for path in folder.rglob("*") if path.is_file()}


def test_detached_status_shows_the_commit(brain, folder):
    commit = shell("git init -q; git commit -q --allow-empty -m One; git switch -qd; git rev-parse HEAD", folder)
    assert f"detached at {commit[:7]}" in brain.execute("git status").text


def test_program_with_a_parser_gets_its_arguments_as_typed(brain, folder):
    (folder / "git").write_text('#!/bin/sh\nprintf "%s\\n" "$@" > arguments\n')
    (folder / "git").chmod(0o755)
    brain.execute("PATH=.:$PATH git log -3 --unknown '*.py'")
    assert (folder / "arguments").read_text() == "log\n-3\n--unknown\n*.py\n"


def test_normal_use_changes_neither_the_repository_nor_the_shells_files(folder, home):
    (Path.home() / ".bashrc").write_text("alias l=ls\n")
    shell("git init -q; echo 'RATE = 1' > rates.py; git add .; git commit -qm Start; touch rates.py", folder)
    before = snapshot(folder, Path.home())
    with Brain(folder) as brain:
        brain.conversation().start()
        brain.execute("sh -c 'echo error: no; exit 1' rates.py")
        brain.index("Rates are whole numbers", kind="decision", files=["rates.py"])
        brain.index("goal: mend the rates", kind="handoff")
        brain.learn()
    after = snapshot(folder, Path.home())
    assert {path: data for path, data in after.items() if home not in path.parents} == before


def test_index_takes_a_path_as_text_and_reads_no_file(brain, folder):
    (folder / ".env").write_text("HIDDEN=marmalade\n")
    brain.index(str(folder / ".env"), files=[".env"])
    assert brain.search("marmalade").text == "no hits"
    with pytest.raises(BrainError, match="id"):
        brain.read(str(folder / ".env"))


def test_time_limit_can_be_raised_or_lifted(brain):
    assert "timed out" in brain.execute("sleep 600", timeout=0.05).text
    assert [brain.execute("sleep 0.1; echo done", timeout=limit).text for limit in (3600, 0)] == ["done", "done"]
