"""Running a command, and the rules that refuse one."""

from brainexec.shell.cancel import Cancel
from brainexec.shell.process import Process, start, stop_all

__all__ = ["Cancel", "Process", "start", "stop_all"]
