"""A user's machine for one test: a home, a small project, and an environment with nothing of the real one."""

import json
import shutil
import subprocess
from pathlib import Path

from tests.real_hosts import programs
from tests.support import BRAINEXEC, shell

_TESTS = """\
const { test } = require('node:test');
const assert = require('node:assert');
for (let n = 1; n <= 2500; n++) {
  const broken = n === 1700 && process.env.npm_lifecycle_event === 'test';
  test(`cart adds the price of item number ${n} to its total`, () => assert.strictEqual(broken ? 41 : 42, 42));
}
"""
_SCRIPTS = {
    "test": "node --test --test-reporter=spec cart.test.js",
    "test:green": "node --test --test-reporter=spec cart.test.js",
    "deploy": "touch deployed",
}


class Machine:
    def __init__(self, root):
        self.home, self.project, temporary = root / "home", root / "app", root / "tmp"
        for folder in (self.home, self.project / "sub", temporary):
            folder.mkdir(parents=True)
        (self.project / "package.json").write_text(json.dumps({"name": "cart", "scripts": _SCRIPTS}))
        (self.project / "cart.test.js").write_text(_TESTS)
        shell("git init -q; git add .; git commit -qm 'Count prices in cents'", self.project)
        folders = [*(programs.path_of(name).parent for name in programs.PACKAGES), Path(shutil.which("node")).parent]
        self.environment = {
            "HOME": str(self.home),
            "TMPDIR": str(temporary),
            "PATH": ":".join([*map(str, folders), "/usr/local/bin", "/usr/bin", "/bin"]),
            "SHELL": "/bin/bash",
            "LANG": "C.UTF-8",
            "npm_config_update_notifier": "false",
        }

    def start(self, *command, **environment):
        pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
        return subprocess.Popen(command, cwd=self.project, env=self.environment | environment, text=True, **pipes)

    def run(self, *command, **environment):
        done = subprocess.run(
            command,
            cwd=self.project,
            env=self.environment | environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=240,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def brainexec(self, *arguments):
        return self.run(*BRAINEXEC, *arguments)

    def write(self, name, content):
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content))

    @property
    def faults(self):
        log = self.home / ".brainexec" / "brainexec.log"
        return log.read_text() if log.exists() else ""
