"""Processes that crowd one store, are killed, or lose their host."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import psutil

from tests.faults import crowds
from tests.support import BRAINEXEC, eventually, is_alive, pid_in


def acknowledged_in(scenario, folder):
    done = subprocess.run([sys.executable, crowds.__file__, scenario, folder], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return [line.split(" ", 1) for line in done.stdout.splitlines()]


def assert_all_kept(acknowledged, brain, home):
    assert len(dict(acknowledged)) == len(acknowledged)
    assert {id[0] for id, _ in acknowledged} == {"r", "m"}
    for id, text in acknowledged:
        kept = brain.memory.library.get(id).content.text if id[0] == "m" else next(brain.runs.lines(id))[1]
        assert kept == text
    assert list(home.rglob("*.corrupt-*")) == []
    for path in [*home.rglob("*.db"), *home.rglob("*.backup")]:
        with closing(sqlite3.connect(path)) as connection:
            assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_sixteen_processes_save_runs_and_memories_from_the_first_open(folder, brain, home):
    acknowledged = acknowledged_in("together", folder)
    assert len(acknowledged) == crowds.PROCESSES * crowds.ROUNDS * 2
    assert_all_kept(acknowledged, brain, home)


def test_two_hundred_kills_lose_nothing_that_was_acknowledged(folder, brain, home):
    acknowledged = acknowledged_in("killed", folder)
    assert len(acknowledged) > crowds.KILLS / 3
    assert_all_kept(acknowledged, brain, home)
    last = next(each for each in reversed(acknowledged) if each[0][0] == "r")
    assert last[0] in [hit.id for hit in brain.runs.search(last[1]).hits]


def test_host_that_is_killed_leaves_no_process(folder):
    """The host alone holds the server's pipes, and has no chance to say goodbye."""
    greeting = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    call = {"name": "execute", "arguments": {"command": "sleep 600 | sh -c 'echo $$ > pid; exec sleep 600'"}}
    messages = [
        {"id": 1, "method": "initialize", "params": greeting},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": call},
    ]
    script = "".join(json.dumps({"jsonrpc": "2.0", **message}) + "\n" for message in messages)
    code = f"""if True:
        import subprocess
        server = subprocess.Popen({[*BRAINEXEC, "serve"]}, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        server.stdin.write({script.encode()})
        server.wait()
    """
    with subprocess.Popen([sys.executable, "-c", code], cwd=folder) as host:
        try:
            command = pid_in(folder / "pid")
            family = [each.pid for each in psutil.Process(host.pid).children(recursive=True)]
        finally:
            host.kill()
    assert command in family
    eventually(lambda: not any(map(is_alive, family)))
