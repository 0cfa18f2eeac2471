"""Drives OpenCode, Kilo Code, pi and Copilot CLI, which all speak chat completions."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from tests.real_hosts.dialects import ChatCompletions
from tests.real_hosts.scripted_model import Call, ScriptedModel


@dataclass(frozen=True)
class Driver:
    name: str
    launch: Callable
    """From the machine and the model's address to a command that lacks only its prompt, and an environment."""
    tool_prefix: str
    write_tool: tuple[str, str, str]
    """Its name, and those of its path and its text."""
    impatience: dict
    """The arguments with which the shell tool does not wait for the end."""
    agent_type: dict | None
    """The arguments that choose a general sub-agent."""

    def bash(self, command, **options):
        return Call("bash", {"command": command, "description": "Run it", **options})

    def write(self, path, text):
        tool, path_key, text_key = self.write_tool
        return Call(tool, {path_key: str(path), text_key: text})

    def delegate(self, task):
        """No step for a host that has no sub-agents."""
        return [Call("task", {"description": "Review", "prompt": task, **self.agent_type})] if self.agent_type else []

    def ours(self, tool, **arguments):
        return Call(self.tool_prefix + tool, arguments)

    def converse(self, machine, script, prompt="go on", may_fail=False):
        """One run of the CLI, which plays the first script. Returns the model."""
        with ScriptedModel(ChatCompletions(), script) as model:
            command, wiring = self.launch(machine, f"{model.url}/v1")
            command = ["sh", "-c", '"$@" || true', "-", *command] if may_fail else command
            machine.run(*command, f"<<{next(iter(script))}>> {prompt}", **wiring)
        return model


def _opencode(program, machine, url):
    options = {"baseURL": url, "apiKey": "dummy"}
    provider = {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {"mock": {}}}
    config = {"model": "mock/mock", "provider": {"mock": provider}, "autoupdate": False, "share": "disabled"}
    config |= {"snapshot": False, "permission": {"bash": {"*": "allow", "npm publish*": "deny"}}}
    switches = {"CONFIG_CONTENT": json.dumps(config), "DISABLE_MODELS_FETCH": "1", "DISABLE_DEFAULT_PLUGINS": "1"}
    wiring = {f"{program.upper()}_{name}": value for name, value in switches.items()}
    return [program, "run"], {**wiring, "npm_config_offline": "true"}


def _pi(machine, url):
    provider = {"baseUrl": url, "api": "openai-completions", "apiKey": "dummy", "models": [{"id": "mock"}]}
    machine.write(".pi/agent/models.json", {"providers": {"mock": provider}})
    return ["pi", "--provider", "mock", "--model", "mock", "-p"], {"PI_OFFLINE": "1"}


def _copilot(machine, url):
    wiring = {"COPILOT_OFFLINE": "true", "COPILOT_PROVIDER_BASE_URL": url, "COPILOT_MODEL": "mock"}
    return ["copilot", "--allow-all-tools", "-p"], wiring


OPENCODE = Driver(
    "opencode",
    partial(_opencode, "opencode"),
    "brainexec_",
    ("write", "filePath", "content"),
    {"timeout": 2000},
    {"subagent_type": "general"},
)
KILO = replace(OPENCODE, name="kilo", launch=partial(_opencode, "kilo"))
PI = Driver("pi", _pi, "mcp__brainexec__", ("write", "path", "content"), {"timeout": 2}, None)
COPILOT = Driver(
    "copilot",
    _copilot,
    "brainexec-",
    ("create", "path", "file_text"),
    {"mode": "async"},
    {"agent_type": "general-purpose", "name": "reviewer"},
)
DRIVERS = (OPENCODE, KILO, PI, COPILOT)
