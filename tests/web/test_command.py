import json
import re
import shlex
import signal
import socket
import subprocess

import httpx2
import pytest

from brainexec.hosts.claude_code.commands import COMMANDS
from tests.support import BRAINEXEC, cli, eventually, is_alive


def address_in(text):
    return re.search(r"http://\S+", text)[0]


def page_at(address):
    return httpx2.get(address, follow_redirects=True, trust_env=False).text


@pytest.fixture
def opened(tmp_path, monkeypatch):
    """The file in which the browser notes each address that it is given."""
    browser = tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho "$1" | tee -a {tmp_path}/opened\n')
    browser.chmod(0o700)
    monkeypatch.setenv("BROWSER", str(browser))
    return tmp_path / "opened"


def test_it_serves_until_it_is_interrupted(folder, home):
    command = [*BRAINEXEC, "dashboard", "--no-open", "--port=0"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert "First steps" in page_at(address_in(process.stdout.readline()))
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0
    assert list((home / "dashboards").iterdir()) == []


def test_the_slash_command_reuses_one_dashboard_and_shows_the_agent_only_a_viewing_address(folder, home, opened):
    prompt = next(each.prompt for each in COMMANDS if "brain-standup" in each.names)
    _, *arguments = shlex.split(re.search(r"!`(?P<line>.*)`", prompt)["line"])
    try:
        first = cli("dashboard", "--background", "--no-open", "--port=0", cwd=folder)
        (record,) = (home / "dashboards").iterdir()
        stored = json.loads(record.read_text())
        assert record.stat().st_mode & 0o077 == 0
        second = cli(*arguments, cwd=folder)
        assert address_in(second.stdout) == address_in(first.stdout).replace("/?", "/standup?")
        assert stored["tokens"]["change"] not in first.stdout + second.stdout + second.stderr
        assert "for viewing" in page_at(address_in(second.stdout))
        in_browser = page_at(eventually(lambda: opened.exists() and opened.read_text().strip()))
        assert "<h1>Standup" in in_browser and "for viewing" not in in_browser
    finally:
        stopped = cli("dashboard", "--stop", cwd=folder)
    assert stopped.stdout == "stopped\n" and not is_alive(stored["pid"]) and not record.exists()


def test_a_background_start_that_fails_says_why(folder):
    with socket.create_server(("127.0.0.1", 0)) as holder:
        done = cli("dashboard", "--background", "--no-open", f"--port={holder.getsockname()[1]}", cwd=folder)
    assert done.returncode == 1 and "did not start: cannot listen on port" in done.stderr
