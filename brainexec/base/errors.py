"""The errors that front ends show to a user or an agent as they are."""


class BrainError(Exception):
    """A request could not be carried out. The message names the cause."""


class RefusedError(BrainError):
    """A deny or ask rule names the command, so it was not run."""


class StoreError(BrainError):
    """A database is locked, corrupt, read-only, full, or from a newer version."""
