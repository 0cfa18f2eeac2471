"""The command line. Importing click is left until it is needed."""


def main() -> None:
    from brainexec.cli.app import app

    app(prog_name="brainexec")


def stats_main() -> None:
    from brainexec.cli.stats import stats

    stats(prog_name="brain-stats")
