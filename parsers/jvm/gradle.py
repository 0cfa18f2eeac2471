"""Gradle: tasks, compilers' errors and "What went wrong". What tasks print is left as it is."""

import re
from collections.abc import Iterator, Sequence

from brainexec.parsing import (
    DiagnosticFormat,
    Finding,
    Line,
    Noise,
    Note,
    Output,
    Rank,
    Totals,
    listed,
    matching,
    read_diagnostics,
    sections,
)

from .gradle_tests import read_tests
from .javac import RECOMPILE, closing_counts, read_javac

_TASK = re.compile(r"> Task (?P<name>:\S+)(?: (?P<state>UP-TO-DATE|NO-SOURCE|FROM-CACHE|SKIPPED|FAILED))?$")
_RESULT = re.compile(r"BUILD (?P<result>SUCCESSFUL|FAILED) in \d[\dhms ]*$")
_WRONG = re.compile(r"\* What went wrong:$")
SIGNATURE = re.compile(rf"{_TASK.pattern}|{_RESULT.pattern}|{_WRONG.pattern}")

_TASK_COUNT = re.compile(r"\d+ actionable tasks?: (?P<states>.+)")
_TEST_TASK = re.compile(r".*(?::test|(?<!compile)Test)$")
_AFTER_WRONG = re.compile(r"\* (?:Try|Exception is|Get more help)|={20,}$|BUILD FAILED|Deprecated Gradle features")
_SAID_ALREADY = re.compile(
    r" *> (?:Compilation (?:failed; see the compiler|error\. See log)|A failure occurred while executing \S+kotlin)"
    r"|  Note: \S.* (?:uses?|overrides?) "
)
_FAILED_TASK = re.compile(r"Execution failed for task '(?P<name>:[^']+)'(?: \(registered .*\))?\.$")
_FAILING_TESTS = "> There were failing tests."
_KOTLIN = DiagnosticFormat(
    start=(
        re.compile(
            r"(?P<severity>[ew]): (?:file://)?(?P<path>\S.*?\.kts?):(?: \()?(?P<line>\d+)[:,] ?(?P<column>\d+)\)?:? "
            r"(?P<message>.*)"
        ),
    ),
    more=(re.compile(r"(?P<note>(?:  +|(?:public |private |internal )?(?:final |open )?(?:fun|constructor)\b).*)"),),
)
_NOISE = re.compile(
    r"FAILURE: Build (?:failed with an exception|completed with \d+ failures)\.$|\d+: Task failed with an exception\.$"
    r"|\* (?:Try|Where):$|[>*]? ?(?:Run with --(?:stacktrace|info|scan)|Get more help at https://help\.gradle\.org)"
    r"|> Check your code and dependencies to fix the compilation|Starting a Gradle Daemon|Daemon will be stopped at the"
    r"|To honour the JVM settings for this build|Consider enabling configuration cache|Reusing configuration cache\.$"
    r"|Configuration cache entry (?:stored|reused)\.$|Calculating task graph as |\[Incubating\] Problems report is "
    r"|You can use '--warning-mode all' to show|For more on this, please refer to https://docs\.gradle\.org"
    r"|See https://docs\.gradle\.org/\S+#sec:command_line_warnings|Welcome to Gradle \d|(?:\.+\d+%)+$"
    r"|<[=-]{13}> \d+% [A-Z]+|> IDLE$"
)
_RULE = re.compile(r"-{11}$|={78}$")
_WELCOME = re.compile(r"Here are the highlights of this release:$")
_HIGHLIGHT = re.compile(r" - |$|For more details see https://docs\.gradle\.org")
_MOST_TASKS = 5


def parse(output: Output) -> Iterator[Finding]:
    runs: list[list[Line]] = [[]]
    ended = False
    for line in output.lines:
        if ended and SIGNATURE.match(line.text):
            runs.append([])
            ended = False
        ended = ended or bool(_RESULT.match(line.text))
        runs[-1].append(line)
    for run in runs:
        yield from _read_run(run, output)


def _read_run(lines: Sequence[Line], output: Output) -> Iterator[Finding]:
    java = read_javac(lines)
    diagnostics = [*java, *read_diagnostics(lines, _KOTLIN)]
    noise = [*closing_counts(lines, java), *(line for line, _ in matching(lines, _NOISE))]
    noise += [line for line, _ in matching(lines, RECOMPILE)]
    noise += [line for welcome in sections(lines, _WELCOME, within=_HIGHLIGHT) for line in welcome.lines]
    if diagnostics:
        noise += [line for line, _ in matching(lines, _SAID_ALREADY)]
    problems = list(sections(lines, _WRONG, until=_AFTER_WRONG))
    if problems[1:]:
        noise += [line for line, _ in matching(lines, _RULE) if line.number > problems[0].head.number - 5]
    yield from diagnostics
    yield Noise(noise)
    read = {line.number for line in noise} | {line.number for each in diagnostics for line in each.lines}
    for problem in problems:
        rest = [line for line in problem.body if line.text and line.number not in read]
        # The verdict names a task that failed.
        said = [line.whole for line in rest if problems[1:] or not _FAILED_TASK.match(line.text)]
        yield Note([problem.head, *rest], "\n".join(dict.fromkeys(said)), Rank.FAILURE)
    only_tests = all(any(line.text.startswith(_FAILING_TESTS) for line in each.body) for each in problems)
    verdict = _verdict(lines, complete=only_tests and output.has_flag("--continue") and bool(problems))
    yield verdict
    yield from read_tests(lines, chosen=output.has_flag("--tests"), complete=verdict.complete)


def _verdict(lines: Sequence[Line], *, complete: bool) -> Totals:
    """Without `--continue`, the first task to fail keeps others from running."""
    tasks = list(matching(lines, _TASK))
    counts = list(matching(lines, _TASK_COUNT))
    results = list(matching(lines, _RESULT))
    claimed = [line for line, _ in (*results, *counts, *tasks)]
    failed = [task["name"] for _, task in tasks if task["state"] == "FAILED"]
    failed += [task["name"] for _, task in matching(lines, _FAILED_TASK)]
    if failed or any(match["result"] == "FAILED" for _, match in results):
        where = f" in {listed(list(dict.fromkeys(failed)), _MOST_TASKS)}" if failed else ""
        claimed += [line for line, _ in matching(lines, _FAILED_TASK)]
        return Totals(claimed, f"gradle: BUILD FAILED{where}", failed=True, complete=complete)
    if not results:
        return Totals(claimed, f"gradle: no result printed; last task {tasks[-1][1]['name']}" if tasks else "")
    idle = [f"{task['name']} {task['state']}" for _, task in tasks if task["state"] and _TEST_TASK.match(task["name"])]
    parts = [
        "gradle: BUILD SUCCESSFUL",
        *(f"tasks: {match['states']}" for _, match in counts),
        listed(idle, _MOST_TASKS),
    ]
    return Totals(claimed, "; ".join(filter(None, parts)), failed=False, complete=True)
