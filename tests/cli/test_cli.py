import json
import signal
import subprocess
import sys

import pytest

from brainexec.cli.app import app
from tests.cases import FIXTURES
from tests.support import BRAINEXEC, cli, is_alive, pid_in

ERRORS = "".join(f"src/a.ts({line},1): error TS2304: Cannot find name 'x'.\n" for line in range(1, 40)) + "stray\n"


def test_run_exits_with_the_commands_code(folder):
    done = cli("run", "echo 界; exit 7", cwd=folder)
    assert (done.returncode, done.stdout) == (7, "界\n[exit 7]\n")


def test_run_that_is_refused_exits_125(folder, configure):
    configure('[shell]\ndeny = ["echo *"]\n')
    done = cli("run", "echo no", cwd=folder)
    assert (done.returncode, done.stdout) == (125, "")
    assert "echo *" in done.stderr


def test_run_of_an_unquoted_command_exits_125_and_says_what_to_do(folder):
    done = cli("run", "ls", "-la", cwd=folder)
    assert done.returncode == 125
    assert "Quote the command" in done.stderr


@pytest.mark.parametrize("redirection", [">&-", "1< /dev/null", "| true"])
def test_run_keeps_the_exit_code_when_nobody_takes_the_reply(folder, redirection):
    script = f'set -o pipefail; "$@" {redirection}'
    command = ["bash", "-c", script, "bash", *BRAINEXEC, "run", "echo lost; exit 7"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 7
    assert "Traceback" not in done.stderr


def test_report_is_printed_in_an_encoding_without_bars(folder, brain, monkeypatch):
    brain.execute("seq -f 'step %g finished' 1000", role="界")
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    done = cli("stats", cwd=folder)
    assert done.returncode == 0
    assert "####" in done.stdout


def test_prune_on_a_full_disk_says_what_to_do(folder, brain):
    brain.execute("seq 1000")
    brain.close()
    command = ["bash", "-c", 'ulimit -f 0; exec "$@"', "bash", *BRAINEXEC, "prune", "--max-days", "0"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 1
    assert "needs a few MB" in done.stderr


def test_interrupt_stops_the_command_and_prints_its_output(folder):
    command = [*BRAINEXEC, "run", "echo begun; echo $$ > pid; exec sleep 600"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as running:
        pid = pid_in(folder / "pid")
        running.send_signal(signal.SIGINT)
        assert running.stdout.read().startswith("begun\n[cancelled")
    assert not is_alive(pid)


def test_compressed_output_can_be_searched_read_reported_and_pruned(folder):
    compressed = cli(
        "compress", "--command", "tsc", "--exit-code", "2", "--cwd", "/elsewhere", cwd=folder, stdin=ERRORS
    )
    assert (compressed.returncode, compressed.stdout.splitlines()[0]) == (0, "tsc: 39 errors")
    assert "40: stray" in cli("search", "stray", cwd=folder).stdout
    assert json.loads(cli("search", "stray", "--json", cwd=folder).stdout)["hits"][0]["line"] == 40
    assert cli("read", "r1", "--lines", "40", cwd=folder).stdout == "stray\n[line 40 of 40 in r1]\n"
    report = cli("stats", "--since", "7d", cwd=folder).stdout
    assert all(text in report for text in ("estimated", "Net saved", "tsc", "█"))
    assert "…" not in report
    assert json.loads(cli("prune", "--max-days", "0", "--json", cwd=folder).stdout)["runs"] == 1
    assert "pruned" in cli("read", "r1", cwd=folder).stderr


def test_explain_shows_claims_and_what_each_stage_saved(folder):
    text = cli("compress", "--command", "tsc", "--exit-code", "2", "--explain", cwd=folder, stdin=ERRORS).stdout
    assert "parser tsc:\n  diagnostic: lines 1-39\n" in text
    assert "unclaimed: lines 40\n" in text
    assert [row.split()[0] for row in text.splitlines()[-6:]] == ["archive", "clean", "parse", "fold", "compare", "fit"]


def test_faulty_settings_are_named_and_compress_passes_the_output_on(folder, configure):
    configure("[reply]\nbudgt = 1\n")
    done = cli("compress", "--command", "make", cwd=folder, stdin="precious\n")
    assert (done.returncode, done.stdout) == (1, "precious\n")
    assert "unknown setting reply.budgt" in done.stderr


def test_parsers_are_listed(folder):
    assert "tsc" in {row["name"] for row in json.loads(cli("parsers", "--json", cwd=folder).stdout)}
    assert "vue-tsc" in cli("parsers", cwd=folder).stdout


@pytest.mark.parametrize("name", sorted(app.commands))
def test_command_has_help_and_is_in_the_reference(name):
    assert app.commands[name].help
    assert f"`brainexec {name}" in (FIXTURES.parent / "docs" / "reference.md").read_text(encoding="utf-8")


def test_start_up_and_the_pipe_path_import_nothing_that_only_unix_has(folder):
    script = (
        "import sys, subprocess, psutil\n"
        "sys.modules.update(dict.fromkeys(['pexpect', 'ptyprocess', 'pty', 'termios', 'tty', 'fcntl', 'resource']))\n"
        "from brainexec.cli.app import app\n"
        "del sys.modules['fcntl']  # The store's lock takes it on Unix, and msvcrt on Windows.\n"
        "app()"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, "run", "echo piped"], cwd=folder, capture_output=True, text=True
    )
    assert (done.stdout, done.stderr) == ("piped\n", "")


def test_run_on_a_terminal_ends_at_a_prompt(folder):
    done = cli("run", "--tty", "read -p 'Name? ' name", cwd=folder)
    assert done.stdout.startswith("Name? \n[nobody can answer this prompt]\n[killed, exit ")
    assert done.returncode > 128
