import time
from dataclasses import replace

from brainexec.archive import Booking, Unparsed

JEST = Booking(
    reply="1 failed", baseline_tokens=1000, reply_tokens=100, program="npm test", parsers=("jest",), summarised=True
)
SCRIPT = Booking(reply="done", baseline_tokens=50, reply_tokens=60, program="deploy.sh")


def nets(savings):
    return {saving.name: saving.net_tokens for saving in savings}


def test_the_reply_and_what_it_hid_are_kept(runs, store):
    runs.book(store("a"), replace(JEST, hidden=((2, 9),)))
    assert (runs.get("r1").reply, runs.get("r1").hidden) == ("1 failed", ((2, 9),))


def test_every_grouping_adds_up_to_the_net_saving(runs, store):
    runs.book(store("a", role="backend"), JEST)
    runs.book(store("b"), SCRIPT)
    runs.charge("read", 300, "r1")
    runs.charge("tools", 80)
    report = runs.report()
    assert report.total.net_tokens == 510
    assert nets(report.by_program) == {"npm test": 600, "deploy.sh": -10, "": -80}
    assert nets(report.by_parser) == {"jest": 600, "": -90}
    assert nets(report.by_role) == {"backend": 600, "": -90}
    assert sum(nets(report.by_day).values()) == 510
    assert report.costs == {"read": 300, "tools": 80}


def test_fetching_the_original_can_make_the_total_negative(runs, store):
    runs.book(store("a"), JEST)
    runs.charge("read", 5000, "r1")
    assert runs.report().total.net_tokens == -4100


def test_only_reading_or_searching_a_summary_is_a_reread(runs, store):
    assert runs.report().total.reread_rate is None
    for booking in (JEST, JEST, SCRIPT):
        runs.book(store("a"), booking)
    for kind, id in [("read", "r1"), ("search", "r1"), ("job", "r2"), ("read", "r3")]:
        runs.charge(kind, 1, id)
    assert runs.report().total.reread_rate == 0.5


def test_a_run_booked_twice_is_credited_once_and_pays_for_both_replies(runs, store):
    id = store("a")
    runs.book(id, JEST)
    runs.book(id, JEST)
    assert (runs.report().total.runs, runs.report().total.net_tokens) == (1, 800)


def test_the_largest_outputs_without_a_parser_leave_out_content(runs, store):
    runs.book(store("a" * 900), JEST)
    runs.book(store("a" * 900), replace(SCRIPT, program="cat", content=True))
    runs.book(store("a" * 10), replace(SCRIPT, program="date"))
    runs.book(store("a" * 500), SCRIPT)
    assert runs.report().unparsed == (Unparsed("deploy.sh", 1, 500, 50, 60), Unparsed("date", 1, 10, 50, 60))


def test_since_leaves_out_what_came_earlier(runs, store, sql):
    runs.book(store("a"), JEST)
    sql("UPDATE ledger SET time = time - 100")
    runs.book(None, SCRIPT)
    assert runs.report(since=time.time() - 50).total.net_tokens == -10


def test_figures_survive_pruning_as_daily_totals(runs, store, sql):
    for booking in (JEST, JEST, SCRIPT):
        runs.book(store("a"), booking)
    runs.charge("read", 7, "r1")
    runs.charge("tools", 80)
    before = runs.report()
    runs.prune(max_days=0)
    assert runs.report() == before
    assert sql("SELECT * FROM ledger") == []


def test_previous_is_the_latest_earlier_outcome_of_this_command_here(runs, store):
    for outcome, cwd in [("1", "/a"), ("2", "/a"), (None, "/a"), ("4", "/b"), ("5", "/a")]:
        runs.book(store("", "pytest", cwd=cwd), replace(JEST, outcome=outcome))
    assert runs.previous("pytest", "/a", "r5") == ("r2", "2")
    assert runs.previous("pytest", "/a", None) == ("r5", "5")
    assert runs.previous("pytest", "/a", "r1") is None
    assert runs.previous("pytest -x", "/a", None) is None
