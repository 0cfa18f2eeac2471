"""What the model receives from the real Cline, Hermes Agent and OpenClaw. They start slowly, so each runs once."""

import json

import pytest
import yaml

from brainexec import Brain
from tests.real_hosts.dialects import ChatCompletions
from tests.real_hosts.scripted_model import Call, ScriptedModel
from tests.support import eventually

RULE = "Never round a price before the total is known"
FACT = "The zebra warehouse closes its ledger at midnight"
PROMPT = "<<main>> when does the zebra warehouse close its ledger?"
REPLY = "The marmalade job is finished."
SEARCH = {"query": "number 234", "id": "r1"}


class Cline:
    name = "cline"
    search = Call("brainexec__search", SEARCH)

    def shell(self, command):
        return Call("run_commands", {"commands": [command]})

    def configure(self, machine, url):
        machine.run("cline", "auth", "-p", "openai-compatible", "-k", "dummy", "-m", "mock", "-b", url)

    def converse(self, machine):
        machine.run("cline", PROMPT, CLINE_PLUGIN_IMPORT_TIMEOUT_MS="90000")


class Hermes:
    name = "hermes"
    search = Call("mcp__brainexec__search", SEARCH)

    def shell(self, command):
        return Call("terminal", {"command": command})

    def configure(self, machine, url):
        model = {
            "provider": "custom",
            "default": "mock",
            "base_url": url,
            "api_key": "dummy",
            "context_length": 200_000,
        }
        config = {"model": model, "mcp_discovery_timeout": 90, "security": {"tirith_enabled": False}}
        machine.write(".hermes/config.yaml", yaml.safe_dump(config))

    def converse(self, machine):
        machine.run("hermes", "chat", "--quiet", "--yolo", "--query", PROMPT)


class OpenClaw:
    name = "openclaw"
    search = Call("brainexec__search", SEARCH)

    def shell(self, command):
        return Call("exec", {"command": command, "yieldMs": 120_000})

    def configure(self, machine, url):
        models = [{"id": "mock", "name": "mock"}]
        provider = {"baseUrl": url, "apiKey": "dummy", "api": "openai-completions", "models": models}
        defaults = {"model": {"primary": "mock/mock"}, "workspace": str(machine.project), "skipBootstrap": True}
        config = {"models": {"providers": {"mock": provider}}, "agents": {"defaults": defaults}}
        machine.write(".openclaw/openclaw.json", config | {"tools": {"toolSearch": False}})

    def converse(self, machine):
        machine.run("openclaw", "agent", "--local", "--agent", "main", "--message", PROMPT)


@pytest.mark.parametrize("host", [Cline(), Hermes(), OpenClaw()], ids=lambda host: host.name)
def test_the_whole_loop(machine, host):
    with Brain(machine.project, home=machine.home / ".brainexec") as brain:
        brain.remember(RULE, approve=True)
        # Newer notes crowd the fact out of the brief, so that only recall can bring it.
        for note in (FACT, *(f"Shelf {number} holds crate {number * 7919}" for number in range(100))):
            brain.remember(note, kind="note", approve=True)
    # The output stays under 48,000 characters, so that every host hands all of it over.
    tests = machine.project / "cart.test.js"
    tests.write_text(tests.read_text().replace("2500", "500").replace("1700", "300"))
    script = {"main": [host.shell("npm test"), host.shell("echo short"), host.search, REPLY]}
    with ScriptedModel(ChatCompletions(), script) as model:
        host.configure(machine, f"{model.url}/v1")
        machine.brainexec("install", host.name)
        host.converse(machine)

    messages = [request for request in model.requests if request.get("tools")][-1]["messages"]
    failing, short, found = (message["content"] for message in messages if message["role"] == "tool")
    context = json.dumps([message for message in messages if message["role"] != "tool"])
    assert context.count(RULE) == 1 and context.count(FACT) == 1
    assert FACT in context.partition("notes that may bear on this")[2]
    assert "item number 300" in failing and "1 failed, 499 passed" in failing and len(failing) < 1500
    assert "short" in short and "brainexec" not in short
    assert "item number 234 " in found
    eventually(lambda: REPLY in machine.brainexec("search", "marmalade"))
    assert "when does the zebra" in machine.brainexec("search", "when does the zebra")
    assert machine.faults == ""
