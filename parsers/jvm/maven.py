"""Maven: the reactor, compilers' errors and failed goals. What other plugins print is left as it is."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from brainexec.parsing import (
    Diagnostic,
    DiagnosticFormat,
    Failure,
    Finding,
    Line,
    Noise,
    Note,
    Output,
    Rank,
    Totals,
    is_library,
    listed,
    matching,
    plural,
    read_diagnostics,
    read_frame,
)

from .javac import with_details
from .surefire import read_tests

SIGNATURE = re.compile(
    r"\[INFO\] (?:Scanning for projects|BUILD (?:SUCCESS|FAILURE)$|--- \S+:\S+ .*@ \S+ ---$)"
    r"|\[(?:INFO|WARNING|ERROR)\] Tests run: \d+, Failures|\[ERROR\] (?:Failed to execute goal |COMPILATION ERROR)"
)

_START = re.compile(r"\[INFO\] Scanning for projects")
_RESULT = re.compile(r"\[INFO\] BUILD (?P<result>SUCCESS|FAILURE)$")
_MODULE = re.compile(r"\[INFO\] (?P<name>\S.*?)(?: \.+)? (?P<result>SUCCESS|FAILURE|SKIPPED)(?: \[[^]]+\])?$")
_GOAL = re.compile(
    r"\[ERROR\] Failed to execute goal (?:(?:\S+:)?(?P<plugin>[^\s:]+):[^\s:]+:(?P<goal>[^\s:]+) (?:\(\S+\) )?)?"
    r"on project (?P<project>[^\s:]+): ?(?P<reason>.*?)(?: -> \[Help \d+\])?$"
)
_TESTS_FAILED = re.compile(r"There are test failures\.?$|$")  # Surefire 3 gives no reason if tests only threw.
_COMPILATION_FAILED = re.compile(r"Compilation failure(?:: Compilation failure:)?$")
_REPORTS = re.compile(r"\[ERROR\] (?:Please refer to|See) \S+ for the individual test results")
_DOWNLOADED = re.compile(r"(?:\[INFO\] )?Downloaded(?: from [\w.-]+)?: \S+ \(")
_SEVERITY = r"\[(?P<severity>ERROR|WARNING)\] (?:file://)?"
_COMPILERS = DiagnosticFormat(
    start=(
        re.compile(rf"{_SEVERITY}(?P<path>\S.*?\.\w+):\[(?P<line>\d+)(?:,(?P<column>\d+))?\] (?P<message>.*)"),
        re.compile(rf"{_SEVERITY}(?P<path>\S.*?\.kts?):(?: \()?(?P<line>\d+)[:,] ?(?P<column>\d+)\)? (?P<message>.*)"),
    ),
    more=(re.compile(r"(?:\[ERROR\] )?  +(?P<note>\S.*)"),),
)
_NOISE = re.compile(
    r"\[(?:INFO|WARNING|ERROR)\]$|(?:\[INFO\] )?(?:Downloading(?: from [\w.-]+)?: \w+://|Progress \(\d+\): )"
    r"|\[INFO\] (?:-{20,}$|-+[<[] \S+ [>\]]-+$|(?:---|>>>|<<<) \S+:\S+ .*@ \S+ (?:---|>>>|<<<)$|  from \S*pom\.xml$"
    r"|Scanning for projects|Reactor (?:Build Order:|Summary)|\S.*  \[(?:pom|jar|war|ear|bundle|maven-plugin)\]$"
    r"|Building (?![a-z]+: )\S.* \d\S*(?: +\[\d+/\d+\])?$|Total time: |Finished at: |Final Memory: |Deleting \S+$"
    r"|skip non existing resourceDirectory|Copying \d+ resources?|Using '[\w-]+' encoding to copy|No sources to compile"
    r"|Changes detected - recompiling|Recompiling the module because|Nothing to compile|Compiling \d+ source files? "
    r"|\d+ (?:error|warning)s?$|\S+: Recompile with -Xlint|Installing \S+ to \S+$|argLine set to |No tests to run\.$"
    r"|Using the MultiThreadedBuilder|Error stacktraces are turned on|Loading execution data file )"
    r"|\[(?:ERROR|WARNING)\] COMPILATION (?:ERROR|WARNING) :$"
    r"|\[ERROR\] (?:-> \[Help \d+\]$|\[Help \d+\] http|To see the full stack trace of the errors|Re-run Maven using the"
    r"|For more information about the errors and|After correcting the problems, you can|  mvn <\w+> -r(?:f \S+)?$"
    r"|(?:Please refer to|See) dump files \(if any exist\))"
)
_UNCHECKED = re.compile(r"\[INFO\] (?P<path>\S+\.java): (?P=path) (?P<message>uses .*)")
_MOST_MODULES = 6


def parse(output: Output) -> Iterator[Finding]:
    runs: list[list[Line]] = [[]]
    for line in output.lines:
        if _START.match(line.text):
            runs.append([])
        runs[-1].append(line)
    chosen = output.has_flag("-Dtest", "-Dit.test")
    for run in runs:
        if any(matching(run, SIGNATURE)):
            yield from _read_run(run, chosen)


def _read_run(lines: Sequence[Line], chosen: bool) -> Iterator[Finding]:
    diagnostics = [with_details(each, each.notes) for each in read_diagnostics(lines, _COMPILERS)]
    tests = list(read_tests(lines, chosen=chosen))
    goals = list(matching(lines, _GOAL))
    has_reports = any(isinstance(each, Failure) for each in tests)
    yield from _verdict(lines, goals, diagnostics)
    yield from diagnostics
    yield from tests
    yield Noise([line for line in lines if _NOISE.match(line.text) or _is_plugin_frame(line.text)])
    yield Noise([line for line, _ in matching(lines, _REPORTS) if has_reports])
    for line, note in matching(lines, _UNCHECKED):
        yield Note([line], f"{note['path'].rpartition('/')[2]} {note['message']}")
    if downloads := [line for line, _ in matching(lines, _DOWNLOADED)]:
        yield Note(downloads, f"downloaded {plural(len(downloads), 'file')}")
    for line, goal in goals:
        reason = goal["reason"]
        if (has_reports and _failed_in_tests(goal)) or (diagnostics and _COMPILATION_FAILED.match(reason)):
            yield Noise([line])
        else:
            step = f" {goal['plugin']}:{goal['goal']}" if goal["goal"] else ""
            yield Note([line], f"{goal['project']}{step} failed: {reason}", Rank.FAILURE)


def _is_plugin_frame(text: str) -> bool:
    frame = read_frame(text.removeprefix("[ERROR]")) if text.startswith("[ERROR]") else None
    return frame is not None and is_library(frame)


def _failed_in_tests(goal: re.Match[str]) -> bool:
    return goal["goal"] in ("test", "verify") and bool(_TESTS_FAILED.match(goal["reason"]))


def _verdict(
    lines: Sequence[Line], goals: Sequence[tuple[Line, re.Match[str]]], diagnostics: Sequence[Diagnostic]
) -> Iterator[Totals]:
    """Under `-q` only a failed goal tells how the build ended."""
    results = list(matching(lines, _RESULT))
    if not results and not goals:
        return
    modules = [(line, match) for line, match in matching(lines, _MODULE) if not _RESULT.match(line.text)]
    claimed = [line for line, _ in (*results, *modules, *goals)]
    if not goals and all(match["result"] == "SUCCESS" for _, match in results):
        remark = f", {plural(len(modules), 'module')}" if modules else ""
        yield Totals(claimed, f"mvn: BUILD SUCCESS{remark}", failed=False, complete=True)
        return
    failed = [goal["project"] for _, goal in goals] or [row["name"] for _, row in modules if row["result"] == "FAILURE"]
    skipped = [row["name"] for _, row in modules if row["result"] == "SKIPPED"]
    errors = {replace(each, lines=(), notes=()) for each in diagnostics if each.severity == "error"}
    parts = [
        f"mvn: BUILD FAILURE in {listed(failed, _MOST_MODULES)}" if failed else "mvn: BUILD FAILURE",
        plural(len(errors), "error") if errors else "",
        f"skipped {listed(skipped, _MOST_MODULES)}" if skipped else "",
    ]
    only_tests = bool(results and goals) and all(_failed_in_tests(goal) for _, goal in goals)
    yield Totals(claimed, "; ".join(filter(None, parts)), failed=True, complete=only_tests and not skipped)
