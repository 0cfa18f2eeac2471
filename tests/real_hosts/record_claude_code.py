"""Records the payloads and the transcript that tests/hosts replays. Run it as a module, through `run.sh`."""

import json
import tempfile
from pathlib import Path

from tests.real_hosts.claude import bash, converse
from tests.real_hosts.machine import Machine
from tests.real_hosts.scripted_model import Call

RECORDED = Path(__file__).parents[1] / "hosts" / "recorded" / "claude-code"
EVENTS = "SessionStart UserPromptSubmit PreToolUse PostToolUse PostToolUseFailure SubagentStart SubagentStop".split()
EVENTS += ["TaskCompleted", "Stop", "SessionEnd"]
LONGEST_TEXT = 300


def shortened(value):
    if isinstance(value, dict):
        return {key: shortened(each) for key, each in value.items()}
    if isinstance(value, str) and len(value) > LONGEST_TEXT:
        middle = len(value) // 2
        return value[:100] + value[middle - 60 : middle + 60] + value[-60:]
    return value


def record(root):
    machine, log = Machine(root), root / "payloads.jsonl"
    hook = [{"hooks": [{"type": "command", "command": f"(cat; echo) >> {log}"}]}]
    machine.write(".claude/settings.json", {"hooks": dict.fromkeys(EVENTS, hook)})
    machine.write(".claude/agents/reviewer.md", "---\nname: reviewer\ndescription: Reviews\n---\nReview.\n")
    task = {"description": "Review the totals", "prompt": "<<sub>> review the totals", "subagent_type": "reviewer"}
    steps = [
        bash("echo small"),
        bash("seq 20000"),
        bash("seq 20000; (exit 3)"),
        bash("sleep 0", run_in_background=True),
        bash("grep absent package.json"),
        Call("Agent", {**task, "run_in_background": False}),
        Call("TaskCreate", {"subject": "Round the totals", "description": "Once"}),
        Call("TaskUpdate", {"taskId": "1", "status": "completed"}),
        "The walrus module comes last.",
    ]
    write = Call("Write", {"file_path": str(machine.project / "review.md"), "content": "fine\n"})
    switches = {"CLAUDE_CODE_ENABLE_TASKS": "1", "CLAUDE_CODE_ENABLE_TODO_TOOLS": "1"}
    converse(machine, {"main": steps, "sub": [write, "The totals hold."]}, allow=("Bash", "Write"), **switches)

    payloads = [json.loads(line) for line in log.read_text().splitlines() if line]
    rows = map(json.loads, Path(payloads[0]["transcript_path"]).read_text().splitlines())
    # Rows of other types hold Claude Code's own prompts, so only their types are kept.
    turns = [row if row["type"] in ("user", "assistant") else {"type": row["type"]} for row in rows]
    RECORDED.mkdir(parents=True, exist_ok=True)
    slug = str(machine.project).replace("/", "-").replace("_", "-")
    for name, items in (("payloads", payloads), ("transcript", turns)):
        text = json.dumps(items).replace(str(machine.home), "/home/dev").replace(str(root), "/home/dev")
        scrubbed = json.loads(text.replace(slug, "-home-dev-app"))
        (RECORDED / f"{name}.jsonl").write_text("".join(json.dumps(shortened(item)) + "\n" for item in scrubbed))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        record(Path(folder))
