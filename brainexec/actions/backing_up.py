"""The background duty that backs up the memory stores."""

from brainexec.actions.workspace import Workspace
from brainexec.base.errors import StoreError


def run(workspace: Workspace) -> None:
    for store in workspace.memory.library.stores:
        if store.backup.is_due():
            try:
                store.backup.take(store.database)
            except StoreError as error:
                workspace.log_fault(f"backing up the {store.scope} memory", error)
