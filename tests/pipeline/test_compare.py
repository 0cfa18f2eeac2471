import pytest

from brainexec.pipeline.compare import dump_outcome
from tests.cases import digest


def tsc(*names):
    return "".join(f"a.ts({line},1): error TS2304: Cannot find name '{name}'.\n" for line, name in enumerate(names, 1))


def pytest_run(counts, *failed):
    summary = "".join(f"FAILED t.py::{name} - assert 1 == 2\n" for name in failed)
    return (
        f"{'=' * 20} short test summary info {'=' * 20}\n" * bool(failed) + f"{summary}===== {counts} in 0.10s =====\n"
    )


def changes(command, before, now, exit_code=1, **request):
    earlier = ("r1", dump_outcome(digest(command, before, 1).outcome))
    return digest(command, now, exit_code, earlier=earlier, run_id="r2", **request).changes


def test_diagnostic_that_only_moved_is_neither_new_nor_fixed():
    assert changes("tsc", tsc("x", "y"), tsc("z", "x")) == [
        "new since r1: a.ts TS2304 Cannot find name 'z'.",
        "fixed since r1: a.ts TS2304 Cannot find name 'y'.",
        "as in r1: 1 still failing",
    ]


def test_silence_with_exit_0_fixes_a_checkers_findings():
    assert changes("tsc", tsc("x"), "", exit_code=0) == ["fixed since r1: a.ts TS2304 Cannot find name 'x'."]


@pytest.mark.parametrize(("command", "request_fields"), [("tsc | tail -1", {}), ("tsc", {"cut_by_host": True})])
def test_output_with_lines_missing_fixes_nothing(command, request_fields):
    assert changes(command, tsc("x", "y"), tsc("y"), **request_fields) == ["as in r1: 1 still failing"]


def test_skipped_test_is_not_called_fixed():
    before, now = pytest_run("1 failed, 1 passed", "test_a"), pytest_run("1 passed, 1 skipped")
    assert changes("pytest", before, now, exit_code=0) == [
        "failed in r1 and not now, but fewer tests ran: t.py::test_a"
    ]


def test_tests_that_did_not_run_because_the_build_failed_are_not_fixed():
    assert changes("tsc && pytest", pytest_run("1 failed", "test_a"), tsc("x")) == []
