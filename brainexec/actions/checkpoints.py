"""The background duty that takes checkpoints."""

from brainexec.actions.workspace import Workspace
from brainexec.sharing.checkpoints.schedule import take_due


def run(workspace: Workspace) -> None:
    take_due(workspace.memory, workspace.settings.checkpoints)
