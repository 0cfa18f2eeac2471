"""`python -m tests.fuzz TARGET FOLDER [-max_total_time=SECONDS]`, with atheris installed.

The first input of each kind of finding is saved in FOLDER, and fuzzing goes on.
"""

import os
import sys
import tempfile
import time
import traceback
from pathlib import Path

import atheris

SLOW_SECONDS = 1.0


def main(name, folder, *options):
    folder = Path(folder).absolute()
    corpus = folder / f"{name}-inputs"
    corpus.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(dir=folder))
    (scratch / "project").mkdir()
    os.environ.update(HOME=str(scratch), BRAINEXEC_HOME=str(scratch / "home"), BRAINEXEC_BACKGROUND="0")
    with atheris.instrument_imports(include=["brainexec"]):
        from tests.fuzz.targets import LONGEST_INPUT, TARGETS

        seeds, attempt = TARGETS[name](scratch / "project")
        for number, seed in enumerate(seeds):
            (corpus / f"seed-{number}").write_bytes(seed[:LONGEST_INPUT])
            guarded(attempt, folder / name)(seed[:LONGEST_INPUT])  # Parsers are imported when they are first needed.
    atheris.Setup([name, str(corpus), f"-max_len={LONGEST_INPUT}", *options], guarded(attempt, folder / name))
    atheris.Fuzz()


def guarded(attempt, prefix):
    def keep(kind, data, report):
        if not (path := Path(f"{prefix}-{kind}.input")).exists():
            path.write_bytes(data)
            path.with_suffix(".txt").write_text(report, errors="replace")

    def run(data):
        start = time.process_time()
        try:
            attempt(data)
        except Exception as error:
            place = traceback.extract_tb((error.__cause__ or error).__traceback__)[-1]
            keep(f"{Path(place.filename).stem}-{place.lineno}", data, traceback.format_exc())
        if (seconds := time.process_time() - start) > SLOW_SECONDS:
            keep(f"slow-{seconds:.0f}", data, f"{seconds:.1f} s")

    return run


if __name__ == "__main__":
    main(*sys.argv[1:])
