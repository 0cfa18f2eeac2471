"""Records a case in `fixtures/`, or writes the replies anew: `python -m tests.fixture_tool --help`."""

import json
import re
import subprocess
from pathlib import Path

import click

from tests.cases import FIXTURES, all_cases, load


@click.group()
def main():
    pass


@main.command()
@click.argument("name")
@click.argument("command")
@click.option("--tool", required=True, help="The tool and its version.")
@click.option("--cwd", type=click.Path(exists=True, file_okay=False, path_type=Path), default=".")
@click.option("--fact", "facts", multiple=True, help="Text that the reply must keep.")
@click.option("--scrub", multiple=True, metavar="PATTERN=TEXT", help="Replace what must not be committed.")
def record(name, command, tool, cwd, facts, scrub):
    """Run COMMAND and keep its output as the case NAME, such as jest/two-failures."""
    cwd = cwd.resolve()
    done = subprocess.run(
        ["bash", "-c", command], cwd=cwd, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    rules = [
        (re.escape(str(cwd.parent)) + r"(?![\w-])", "/home/dev"),
        (re.escape(str(Path.home())) + r"(?![\w-])", "/home/dev"),
        *(rule.rsplit("=", 1) for rule in scrub),
    ]

    def scrubbed(text):
        for pattern, replacement in rules:
            text = re.sub(pattern.encode(), replacement.encode(), text)
        return text

    case = {
        "tool": tool,
        "command": scrubbed(command.encode()).decode(),
        "exit": done.returncode if done.returncode >= 0 else 128 - done.returncode,
        "cwd": f"/home/dev/{cwd.name}",
        "facts": facts,
    }
    folder = FIXTURES / name
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "output.txt").write_bytes(scrubbed(done.stdout))
    (folder / "case.json").write_text(json.dumps(case, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
    _write_reply(load(name))


@main.command()
@click.argument("prefixes", nargs=-1)
def refresh(prefixes):
    """Write the reply of every case, or of those whose names start with a prefix, and print the ones that changed."""
    for case in all_cases():
        if case.name.startswith(prefixes or ""):
            _write_reply(case)


def _write_reply(case):
    path = case.folder / "reply.txt"
    reply = (case.reply() + "\n").encode()
    if not path.exists() or path.read_bytes() != reply:
        path.write_bytes(reply)
        click.echo(f"=== {case.name}: {len(case.output)} -> {len(reply)} bytes\n{reply.decode()}")


if __name__ == "__main__":
    main()
