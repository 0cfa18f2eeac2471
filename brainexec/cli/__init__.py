"""The command line. Importing click is left until it is needed."""

import sys


def main() -> None:
    if sys.argv[1:2] == ["hook"] and sys.argv[2:] not in (["--help"], ["-h"]):
        from brainexec.hosts import hook

        hook.main(sys.argv[2:])
        return

    from brainexec.cli.app import app

    app(prog_name="brainexec")


def stats_main() -> None:
    from brainexec.cli.stats import stats

    stats(prog_name="brain-stats")
