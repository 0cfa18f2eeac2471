"""Drives Codex."""

import json

from tests.real_hosts.dialects import Responses
from tests.real_hosts.scripted_model import Call, ScriptedModel

DIRECT, CODE_MODE = "gpt-5.5", "gpt-6.2-sol"


def shell(command, **options):
    return Call("exec_command", {"cmd": command, "login": False, "yield_time_ms": 30_000, **options})


def ours(tool, **arguments):
    return Call(f"mcp__brainexec.{tool}", arguments)


def scripted(call):
    """The same call in code mode."""
    name = call.tool.replace(".", "__")
    return Call("exec", {"input": f"text(JSON.stringify(await tools.{name}({json.dumps(call.arguments)})));"})


def converse(machine, script, prompt=None, *, model_name=DIRECT, trusted=True, sandbox="danger-full-access"):
    """One run of the CLI. Returns the model. Its sandbox cannot start a command in every container."""
    with ScriptedModel(Responses(), script) as model:
        settings = [
            'model_provider="scripted"',
            f'model_providers.scripted={{name="scripted",base_url="{model.url}/v1",env_key="DUMMY_KEY"}}',
            "check_for_update_on_startup=false",
            "analytics.enabled=false",
        ]
        if (machine.home / ".brainexec" / "installs" / "codex.json").exists():
            # A scripted model calls a tool at once, where a real one leaves the server time to start.
            settings += ["mcp_servers.brainexec.required=true", "mcp_servers.brainexec.startup_timeout_sec=120"]
        options = [part for setting in settings for part in ("-c", setting)]
        options += ["--dangerously-bypass-hook-trust"] * trusted
        command = ["codex", "exec", *options, "-m", model_name, "-s", sandbox]
        machine.run(*command, prompt or f"<<{next(iter(script))}>> go on", DUMMY_KEY="dummy")
    return model
