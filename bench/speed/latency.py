"""What a small command and a hook cost."""

import json
import os
import shutil
import sys
from contextlib import ExitStack
from itertools import count
from pathlib import Path

from bench.speed.measuring import Row, Server, medians, ratio_row, run
from brainexec import Brain

CHECKOUT = Path(__file__).parents[2]
# Taken before a part gets its own home, since pip finds its index through the real one.
USERS_VARIABLES = dict(os.environ)


def clone(folder):
    """This repository, with one changed and one new file."""
    run("git", "clone", "--quiet", "--no-hardlinks", str(CHECKOUT), str(folder))
    (folder / "README.md").write_text("changed\n")
    (folder / "notes.txt").write_text("new\n")
    # Until the index is newer than the files, git reads each of them again.
    run("sh", "-c", "sleep 1.1; git update-index -q --refresh; git status", cwd=folder)
    return folder


def small_command(scratch, home):
    project = clone(scratch / "repository")
    with ExitStack() as stack:
        server = stack.enter_context(Server(project))
        works = {
            "bare": lambda: run("bash", "-c", "git status", cwd=project),
            "execute": lambda: server.call("execute", command="git status"),
        }
        if shutil.which("rtk"):
            payload = json.dumps({"tool_name": "Bash", "tool_input": {"command": "git status"}}).encode()
            works["rtk with its hook"] = lambda: (
                run("rtk", "hook", "claude", cwd=project, stdin=payload),
                run("bash", "-c", "rtk git status", cwd=project),
            )
        if shutil.which("context-mode"):
            peer = stack.enter_context(Server(project, ["context-mode"]))
            works["context-mode"] = lambda: peer.call("ctx_execute", language="shell", code="git status")
        times = dict(zip(works, medians(works.values(), 150), strict=True))
    bare = times.pop("bare")
    yield ratio_row("`git status` through `execute`, against `bash -c`", times.pop("execute"), bare, 1.8)
    yield from (ratio_row(f"the same through {name}", seconds, bare) for name, seconds in times.items())
    yield from (
        Row(f"the same through {name}", "not installed") for name in ("rtk", "context-mode") if not shutil.which(name)
    )


def installed_as_by_a_user(scratch):
    """The folder of its programs. An editable install slows the start of every Python, which flatters a ratio to it."""
    source, environment = scratch / "source", scratch / "environment"
    shutil.copytree(CHECKOUT, source, ignore=shutil.ignore_patterns(".*", "__pycache__", "fixtures", "build"))
    run(sys.executable, "-m", "venv", "--without-pip", environment)
    run(sys.executable, "-m", "pip", "--python", environment / "bin" / "python", "install", source, env=USERS_VARIABLES)
    return environment / "bin"


def cold_hooks(scratch, home):
    project, programs = clone(scratch / "repository"), installed_as_by_a_user(scratch)
    with Brain(project) as brain:
        brain.index("Access tokens expire after 15 minutes", kind="decision")
    status, calls = run("git", "status", cwd=project).decode(), count()

    def hook(event, **fields):
        payload = {"session_id": "bench", "cwd": str(project), "hook_event_name": event, **fields}

        def call():
            text = json.dumps({**payload, "tool_use_id": f"call-{next(calls)}"})
            run(programs / "brainexec", "hook", "claude-code", event, cwd=project, stdin=text.encode())

        return call

    bash = {"tool_name": "Bash", "tool_input": {"command": "git status"}}
    hooks = {
        "before `git status`": hook("PreToolUse", **bash),
        "after `git status`": hook(
            "PostToolUse", **bash, tool_response={"stdout": status, "stderr": "", "interrupted": False}
        ),
        "on a prompt": hook("UserPromptSubmit", prompt="why do access tokens expire?"),
    }
    bare, *times = medians([lambda: run(programs / "python", "-c", "pass"), *hooks.values()], 20)
    for when, seconds in zip(hooks, times, strict=True):
        yield ratio_row(f"a command hook from cold, {when}, against `python -c pass`", seconds, bare, 5)
