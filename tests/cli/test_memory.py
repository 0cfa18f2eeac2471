import json

import pytest
from click.testing import CliRunner

from brainexec.cli.app import app


@pytest.fixture
def run(folder, monkeypatch):
    monkeypatch.chdir(folder)

    def invoke(*arguments, code=0):
        result = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result.output

    return invoke


def test_remembered_rule_is_listed_in_full_then_approved_flagged_and_rejected(run):
    assert "PENDING" in run("remember", "Use tabs\nexcept in YAML")
    [entry] = json.loads(run("approve", "--json"))
    assert "except in YAML" in run("approve")
    assert run("approve", entry["id"]).startswith("approved: ")
    assert "Use tabs" in run("resume")
    run("approve", "--flag", entry["id"])
    assert "(flagged)" in run("approve")
    assert "Use tabs" not in run("resume")
    run("approve", "--reject", entry["id"])
    assert run("approve") == "Nothing waits for approval.\n"


def test_unknown_id_leaves_the_others_unjudged(run):
    id = run("remember", "Use tabs").split()[2].rstrip(";")
    assert "no memory m2222222" in run("approve", id, "m2222222", code=1)
    assert "needs ids" in run("approve", "--reject", code=2)
    assert id in run("approve", "--all")


def test_resume_shows_exactly_what_an_agent_gets_and_costs_nothing(run, brain):
    run("remember", "--approve", "--role", "api", "Validate", "every", "input")
    shown = run("resume", "--role", "backend", "--task", "add paging")
    assert "memory" not in brain.stats()["costs"]
    assert shown == brain.resume(role="backend", task="add paging").text + "\n"
    assert "Validate every input" in shown
    assert "Validate" not in run("resume", "--role", "frontend")


def test_forget_by_text(run):
    for text in ("Use tabs in Go", "Use spaces in Python"):
        run("remember", text)
    assert "2 memories hold that text" in run("forget", "use", code=1)
    assert run("forget", "tabs", "in").startswith("forgot m")
    assert "no memory holds" in run("forget", "tabs", code=1)


def test_sessions_lists_and_replays(run, brain):
    assert run("sessions") == "No conversations yet.\n"
    conversation = brain.conversation("host-id")
    conversation.record("Add paging", "Done")
    assert run("sessions").split()[0] == json.loads(run("sessions", "--json"))[0]["id"] == conversation.id
    assert run("sessions", conversation.id).endswith("t1 user: Add paging\nt2 assistant: Done\n")
    assert len(json.loads(run("sessions", "host-id", "--json"))["turns"]) == 2


def test_session_variable_names_the_conversation(run, monkeypatch):
    monkeypatch.setenv("BRAINEXEC_SESSION", "nightly")
    run("run", "echo > made.txt")
    assert "files: made.txt" in run("sessions", "nightly")
