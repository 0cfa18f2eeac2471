import re

from brainexec.parsing import (
    PLACE,
    SOURCE,
    DiagnosticFormat,
    Line,
    diagnostic_totals,
    read_diagnostics,
    read_totals,
    with_remarks,
)

START = re.compile(rf"{PLACE}: (?P<severity>\w+): (?P<fixable>\+ )?(?P<message>.+)")
NOTE = re.compile(r"  (?P<note>\S.*)")
SUMMARY = re.compile(r"(?P<failed>\d+ bad(?P<stopped>, gave up)?)$|(?P<passed>all good)$")


def lines_of(text):
    return [Line(number, row, row) for number, row in enumerate(text.split("\n"), 1)]


def read(text, **layout):
    return read_diagnostics(lines_of(text), DiagnosticFormat(**{"start": (START,), **layout}))


def test_groups_become_fields():
    (found,) = read("C:\\src\\a b.c:3:7: warning: + unused\n  declared here", more=(NOTE,))
    assert (found.path, found.line, found.column, found.severity) == ("C:\\src\\a b.c", 3, 7, "warning")
    assert (found.message, found.fixable, found.notes) == ("unused", True, ["declared here"])


def test_only_an_underlined_line_is_taken_for_code():
    first, second = read("a.c:1: error: x\nint a\n    ^~\na.c:2: error: y\nKilled", underlined=SOURCE)
    assert (first.source, len(first.lines)) == ("int a", 3)
    assert (second.source, len(second.lines)) == ("", 1)


def test_blank_line_can_end_a_diagnostic():
    text = "a.c:1: error: x\n\n  another tool"
    assert read(text, more=(NOTE,))[0].notes == ["another tool"]
    assert read(text, more=(NOTE,), after_blank=())[0].notes == []


def test_heading_outlasts_a_stray_line_but_not_a_new_paragraph():
    layout = {"start": (re.compile(r" (?P<line>\d+) (?P<message>.+)"),), "heading": re.compile(r"(?P<path>\w+\.c)$")}
    found = read("a.c\n 1 x\nstray\n 2 y\n\nnot a known name\n 3 z", **layout)
    assert [each.path for each in found] == ["a.c", "a.c", ""]


def test_counts_of_partial_output_are_a_lower_bound():
    found = read("a.c:1: error: x\na.c:1: error: x\na.c:2: warning: y")
    totals = diagnostic_totals(found[0].lines, "cc", found, partial=True)
    assert (totals.text, totals.failed, totals.complete) == ("cc: at least 1 error, 1 warning", True, False)


def test_each_closing_line_is_a_verdict():
    totals = read_totals(lines_of("all good\n2 bad\n1 bad, gave up"), "cc", SUMMARY)
    assert [(each.failed, each.complete) for each in totals] == [(False, True), (True, True), (True, False)]


def test_success_does_not_stand_alone_beside_errors_of_a_run_that_was_cut():
    text = "all good\na.c:1: error: x"
    assert [each.failed for each in read_totals(lines_of(text), "cc", SUMMARY, read(text))] == [True, False]


def test_common_words_count_only_beneath_a_diagnostic():
    text = "7 bad\na.c:1: error: x\n\n1 bad\nhint: try --fix"
    totals = read_totals(lines_of(text), "cc", SUMMARY, read(text), only_beneath=True)
    (joined,) = with_remarks(totals, lines_of(text), re.compile("hint: (?P<remark>.+)"))
    assert joined.text == "cc: 1 bad; try --fix"
