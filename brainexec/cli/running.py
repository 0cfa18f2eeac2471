"""Commands that run other commands, or take their output."""

import os
import shutil
import signal
import sys

import click

from brainexec.base.errors import BrainError
from brainexec.brain import DEFAULT_TIMEOUT
from brainexec.cli.common import opened_brain, show
from brainexec.shell import Cancel

# As `env` and `timeout` do, so that our own failure is not taken for the command's.
_NOT_RUN = 125
_CHUNK_BYTES = 1 << 20

_cwd_option = click.option("--cwd", metavar="DIR", help="The command's folder.")
_intent_option = click.option("--intent", help="What you are looking for; lines that match are kept.")
_role_option = click.option("--role", help="The agent's role, for the report and for search.")


@click.command()
def serve() -> None:
    """Serve the MCP tools on stdin and stdout."""
    from brainexec.server.app import serve as serve_stdio

    with opened_brain(os.environ.get("CLAUDE_PROJECT_DIR"), own_session=True) as brain:
        serve_stdio(brain)


@click.command()
@click.argument("command")
@_cwd_option
@click.option("--timeout", type=float, default=DEFAULT_TIMEOUT, show_default=True, help="Seconds; 0 for none.")
@_intent_option
@_role_option
@click.option("--raw", is_flag=True, help="Do not summarise.")
@click.option("--tty", is_flag=True, help="Run on a terminal. A prompt ends the command, since nobody can answer.")
def run(
    command: str, cwd: str | None, timeout: float, intent: str | None, role: str | None, raw: bool, tty: bool
) -> None:
    """Run COMMAND (one quoted string) in a shell, and exit with its code, or with 125 if it was not run."""
    cancel = Cancel()
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda number, frame: cancel.cancel())
    with opened_brain(error_code=_NOT_RUN) as brain:
        reply = brain.execute(
            command, cwd=cwd, timeout=timeout, intent=intent, role=role, raw=raw, tty=tty, cancel=cancel
        )
        if reply.running and reply.id:
            show(reply)
            reply = brain.job(reply.id, kill=True)
        show(reply)
    sys.exit(_NOT_RUN if reply.exit_code is None else reply.exit_code)


@click.command()
@click.option("--command", required=True, help="The command that printed the output.")
@click.option("--exit-code", type=int, default=0, show_default=True)
@_cwd_option
@_intent_option
@_role_option
@click.option("--explain", is_flag=True, help="Also show which parser claimed which lines and what each stage saved.")
def compress(
    command: str, exit_code: int, cwd: str | None, intent: str | None, role: str | None, explain: bool
) -> None:
    """Store the output on stdin, and print what `run` would have answered."""
    pieces = iter(lambda: sys.stdin.buffer.read(_CHUNK_BYTES), b"")
    with opened_brain() as brain:
        try:
            show(
                brain.compress(command, pieces, exit_code=exit_code, cwd=cwd, intent=intent, role=role, explain=explain)
            )
        except BrainError:
            # Faulty settings must not swallow output that cannot be had again.
            shutil.copyfileobj(sys.stdin.buffer, sys.stdout.buffer)
            raise
