"""Drives Gemini CLI."""

from tests.real_hosts.dialects import Gemini
from tests.real_hosts.scripted_model import Call, ScriptedModel

SETTINGS = {
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
    "security": {"auth": {"selectedType": "gemini-api-key"}},
}


def shell(command, **options):
    return Call("run_shell_command", {"command": command, **options})


def ours(tool, **arguments):
    return Call(f"mcp_brainexec_{tool}", arguments)


def converse(machine, script, prompt=None, *, options=()):
    """One run of the CLI, which needs `SETTINGS` and may use its shell. Returns the model."""
    allowed = '[[rule]]\ntoolName = "run_shell_command"\ndecision = "allow"\npriority = 100\nallowRedirection = true\n'
    machine.write(".gemini/policies/shell.toml", allowed)
    with ScriptedModel(Gemini(), script) as model:
        wiring = {"GEMINI_API_KEY": "dummy", "GOOGLE_GEMINI_BASE_URL": model.url, "GEMINI_CLI_TRUST_WORKSPACE": "true"}
        machine.run(
            "gemini", "-m", "gemini-2.5-pro", *options, "-p", prompt or f"<<{next(iter(script))}>> go on", **wiring
        )
    return model
