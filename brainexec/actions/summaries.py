"""A conversation summed up from what was observed in it."""

from brainexec.actions.workspace import Workspace
from brainexec.archive import Run
from brainexec.memory.observations import failure_lines
from brainexec.memory.sessions import EDIT, TASK
from brainexec.memory.wording import clipped
from brainexec.parsing import grouped, listed

_MOST_RUNS = 500
_MOST_NAMED = 10


def summary_of(workspace: Workspace, session: str) -> str:
    memory = workspace.memory
    deeds = memory.sessions.deeds_in(session)
    runs = grouped(workspace.runs.of_session(session, _MOST_RUNS), lambda run: run.command)
    left_open = [each for each in memory.observations.open_failures() if each.session == session]
    parts = {
        "tasks": [each.text + f" ({each.role})" * bool(each.role) for each in deeds if each.sort == TASK],
        "files": list(dict.fromkeys(each.text for each in deeds if each.sort == EDIT)),
        "commands": [f"{last.id} {describe_run(last)}" for last, *_ in runs],
        "left failing": [line for _, line in failure_lines(left_open)],
    }
    return "\n".join(f"{name}: {listed(items, _MOST_NAMED, '; ')}" for name, items in parts.items() if items)


def describe_run(run: Run) -> str:
    return f"`{clipped(' '.join(run.command.split()), 80)}`: {run.ending.describe() if run.ending else 'running'}"
