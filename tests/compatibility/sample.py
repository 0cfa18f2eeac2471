"""Opens a copy of a stored sample as the user's home, on the day on which it was made."""

import json
import os
import shutil
import time
from pathlib import Path

from click.testing import CliRunner

from brainexec.cli.app import app

SAMPLES = Path(__file__).with_name("samples")


def open_sample(name, user, monkeypatch):
    """`user` takes the place of /home/dev. Returns what the sample says of itself."""
    shutil.copytree(SAMPLES / name, user)
    for path in (user / ".brainexec").rglob("*.json"):
        path.write_text(path.read_text().replace("/home/dev", user.as_posix()))
    facts = json.loads((user / "facts.json").read_text())
    # Or runs would be pruned and memories would decay as the sample ages.
    shift, real_time = facts["made"] + 60 - time.time(), time.time
    monkeypatch.setattr(time, "time", lambda: real_time() + shift)
    for variable in [each for each in os.environ if each.startswith(("BRAINEXEC_", "CLAUDE", "GEMINI_", "GIT_"))]:
        monkeypatch.delenv(variable)
    monkeypatch.setenv("HOME", str(user))
    monkeypatch.setenv("BRAINEXEC_BACKGROUND", "0")
    monkeypatch.chdir(user / "shop")
    return facts


def run(*arguments, exit_codes=(0,)):
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code in exit_codes, result.output
    return result.stdout
