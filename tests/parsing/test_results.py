import pytest

from brainexec.parsing import Frame, Line, count_totals, read_counts, read_failure


def failure_in(report):
    lines = [Line(number, text, text) for number, text in enumerate(report.split("\n"), 1)]
    return read_failure(lines, "adds", lines)


@pytest.mark.parametrize("excerpt", ["  1 | a()\n> 2 | b()\n    | ^\n  3 | c()", " 1| a()\n 2| b()\n  | ^\n 3| c()"])
def test_report_is_split_into_message_source_and_stack(excerpt):
    failure = failure_in(f"boom\n\n{excerpt}\n\n  at add (sum.js:2:1)")
    assert (failure.message, failure.source, failure.frames) == (["boom"], "b()", [Frame("sum.js", 2, "add")])


def test_value_that_looks_like_an_excerpt_stays_in_the_message():
    assert failure_in("Received:\n1 | tea\n\n> 2 | b()").message == ["Received:", "1 | tea"]


@pytest.mark.parametrize(
    ("counts", "text", "failed"),
    [
        ("3 passing, 1 pending, 2 failing", "t: 2 failed, 3 passed, 1 skipped", True),
        ("0 failed, 3 passed, 3 total", "t: 3 passed", False),
        ("2 skipped", "t: 2 skipped", None),
        ("0 total", "t: no tests ran", None),
    ],
)
def test_only_passed_tests_make_a_success(counts, text, failed):
    totals = count_totals([], "t", read_counts(counts))
    assert (totals.text, totals.failed) == (text, failed)
