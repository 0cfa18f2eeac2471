"""One memory for all hosts."""

import json

from tests.real_hosts import claude, codex
from tests.real_hosts.chat_hosts import OPENCODE
from tests.support import eventually


def sessions(machine):
    return json.loads(machine.brainexec("sessions", "--json"))


def test_a_task_begun_in_claude_code_is_resumed_in_codex_and_then_in_opencode(machine):
    machine.brainexec("install", "claude-code", "codex", "opencode")
    with (machine.home / ".codex" / "config.toml").open("a") as config:  # Nobody is there to be asked.
        config.write('\n[mcp_servers.brainexec.tools.index]\napproval_mode = "approve"\n')
    handoff = claude.ours("index", kind="handoff", content="goal: refunds in cents\nnext: migrate the ledger table")
    steps = [claude.bash("seq -f 'migrating row %g' 1 300"), handoff, "The walrus module comes last."]
    claude.converse(machine, {"begin": steps}, allow=("Bash", handoff.tool))
    eventually(lambda: sessions(machine)[0]["ended"])

    progress = "goal: refunds in cents\nprogress: the ledger table is migrated\nnext: round at checkout"
    steps = [
        codex.ours("search", query="walrus"),
        codex.ours("index", kind="handoff", content=progress),
        "The pelican report can wait.",
    ]
    model = codex.converse(machine, {"continue": steps})
    assert "migrate the ledger table" in model.context("continue")
    assert "walrus module" in model.results("continue")[0].text

    steps = [OPENCODE.ours("search", query="pelican"), OPENCODE.ours("search", query="row 170", id="r1")]
    model = OPENCODE.converse(machine, {"finish": steps})
    said_in_codex, run_in_claude_code = model.results("finish")
    assert "round at checkout" in model.context("finish")
    assert "pelican report" in said_in_codex.text and "migrating row 170" in run_in_claude_code.text
    assert sorted(session["host"] for session in sessions(machine)) == ["claude-code", "codex", "opencode"]
    assert machine.faults == ""
