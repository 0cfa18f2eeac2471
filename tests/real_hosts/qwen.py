"""Drives Qwen Code."""

from tests.real_hosts.dialects import ChatCompletions
from tests.real_hosts.scripted_model import Call, ScriptedModel

SETTINGS = {
    "general": {"enableAutoUpdate": False},
    "privacy": {"usageStatisticsEnabled": False},
    "memory": {"enableManagedAutoMemory": False},
    "security": {"auth": {"selectedType": "openai"}},
}


def shell(command, **options):
    """On a busy machine, Qwen Code loses the output of a command that ends at once."""
    return Call("run_shell_command", {"command": f"trap 'sleep 1' EXIT; {command}", **options})


def ours(tool, **arguments):
    return Call(f"mcp__brainexec__{tool}", arguments)


def converse(machine, script, prompt=None, *, options=("--yolo",)):
    """One run of the CLI, which needs `SETTINGS`. Returns the model."""
    with ScriptedModel(ChatCompletions(), script) as model:
        wiring = {"OPENAI_API_KEY": "dummy", "OPENAI_BASE_URL": f"{model.url}/v1", "OPENAI_MODEL": "scripted"}
        machine.run("qwen", prompt or f"<<{next(iter(script))}>> go on", *options, **wiring)
    return model
