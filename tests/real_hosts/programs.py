"""The hosts' pinned CLIs. Run as a module, it installs those that are missing."""

import os
import subprocess
import venv
from pathlib import Path

from brainexec.hosts import copilot, opencode, pi
from brainexec.hosts.claude_code.setup import VERIFIED_VERSION as CLAUDE_CODE
from brainexec.hosts.codex.setup import VERIFIED_VERSION as CODEX
from brainexec.hosts.gemini.setup import VERIFIED_VERSION as GEMINI
from brainexec.hosts.others import setups
from brainexec.hosts.qwen.setup import VERIFIED_VERSION as QWEN

CACHE = Path(os.environ.get("HOSTS_CACHE") or Path(__file__).parents[2] / ".hosts").absolute()
PACKAGES = {
    "claude": ("@anthropic-ai/claude-code", CLAUDE_CODE),
    "codex": ("@openai/codex", CODEX),
    "gemini": ("@google/gemini-cli", GEMINI),
    "qwen": ("@qwen-code/qwen-code", QWEN),
    "opencode": ("opencode-ai", opencode.OPENCODE.verified_version),
    "kilo": ("@kilocode/cli", opencode.KILO.verified_version),
    "pi": ("@earendil-works/pi-coding-agent", pi.VERIFIED_VERSION),
    "copilot": ("@github/copilot", copilot.VERIFIED_VERSION),
    "cline": ("cline", setups.CLINE.verified_version),
    "openclaw": ("openclaw", setups.OPENCLAW.verified_version),
    "hermes": ("hermes-agent", setups.HERMES.verified_version),
}
_FROM_PYPI = ("hermes",)


def path_of(program):
    return _prefix(program) / ("bin" if program in _FROM_PYPI else "node_modules/.bin") / program


def _prefix(program):
    package, version = PACKAGES[program]
    return CACHE / f"{package.rpartition('/')[2]}-{version}"


def _pip_install(program, package, version):
    """The program gets a folder of its own, so that its Python stays off the PATH."""
    scripts = _prefix(program) / "venv" / "bin"
    venv.create(scripts.parent, symlinks=True, with_pip=True)
    subprocess.run([scripts / "pip", "install", "--quiet", f"{package}[mcp]=={version}"], check=True)
    path_of(program).parent.mkdir(exist_ok=True)
    path_of(program).symlink_to(scripts / program)


if __name__ == "__main__":
    for name, pin in PACKAGES.items():
        if path_of(name).exists():
            continue
        if name in _FROM_PYPI:
            _pip_install(name, *pin)
        else:
            options = ["--no-audit", "--no-fund", "--no-package-lock", "--prefix", _prefix(name)]
            subprocess.run(["npm", "install", *options, "@".join(pin)], check=True)
