"""`python -m tests.fuzz.patterns` lists the patterns that are slow on a long run of one or two characters."""

import re
import signal
import sys
import time
from importlib import import_module
from pathlib import Path

from brainexec.parsing.lines import LONGEST_TEXT
from tests.cases import all_cases

ROOT = Path(__file__).parent.parent.parent
SLOW_SECONDS = 0.1
"""A match that is merely quadratic stays below this."""
MOST_SECONDS = 0.5
"""The engine looks for signals as it goes, so a match can be stopped."""


def compiled_patterns():
    """Of all the modules that read output, with the module that compiled each."""
    found, original = {}, re.compile

    def noting(*arguments, **options):
        pattern, module = original(*arguments, **options), sys._getframe(1).f_globals["__name__"]
        if module.startswith("brainexec") and isinstance(pattern.pattern, str):
            found.setdefault(pattern, module)
        return pattern

    for name in [name for name in sys.modules if name.startswith("brainexec")]:
        del sys.modules[name]
    re.compile = noting
    for folder in ("parsers", "brainexec/parsing", "brainexec/pipeline"):
        for path in sorted((ROOT / folder).rglob("*.py")):
            name = ".".join(path.relative_to(ROOT).with_suffix("").parts).removeprefix("brainexec.")
            import_module(f"brainexec.{name}".removesuffix(".__init__"))
    re.compile = original
    return found


def runs_for(pattern):
    marks = [mark for mark in ".:-/=,([\"'_<#" if mark in pattern.pattern]
    units = [" ", "a", "1", "A", "a ", "1 ", *marks, *(mark + other for mark in marks for other in " a1")]
    return [unit * (LONGEST_TEXT // len(unit) - 1) + "\x7f" for unit in units]


def recorded_lines():
    """One of each shape."""
    lines = (line for case in all_cases() for line in case.output.decode(errors="replace").splitlines())
    return list({re.sub(r"\d+", "0", line): line for line in lines if len(line) < 200}.values())


def runs_inside(pattern, lines):
    """Most patterns get no further than their first word on a bare run, so one follows each start of a real line."""
    line = next((line for line in lines if pattern.match(line)), "")
    for cut in [found.start() for found in re.finditer(r"\b", line)][:16]:
        for unit in {" ", "a", "1", line[cut : cut + 1], line[cut : cut + 2], line[cut - 1 : cut + 1]} - {""}:
            yield (line[:cut] + unit * LONGEST_TEXT)[: LONGEST_TEXT - 1] + "\x7f"


def seconds_for(method, line):
    start = time.process_time()
    signal.setitimer(signal.ITIMER_VIRTUAL, MOST_SECONDS)
    try:
        method(line)
    except TimeoutError:
        pass
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return time.process_time() - start


def stop(*_):
    raise TimeoutError


def main():
    signal.signal(signal.SIGVTALRM, stop)
    lines = recorded_lines()
    for pattern, module in compiled_patterns().items():
        for line in (*runs_for(pattern), *runs_inside(pattern, lines)):
            if (seconds := seconds_for(pattern.fullmatch, line)) > SLOW_SECONDS:
                print(f"{seconds:.2f} s on {line[:60]!r} in {module}: {pattern.pattern}", flush=True)
                break


if __name__ == "__main__":
    main()
