import random

import pytest

from brainexec.base.errors import BrainError


def log(seed, lines=1000):
    generator = random.Random(seed)
    return "".join(
        f"2025-03-01T10:{n % 60:02}:07.{generator.randrange(1000):03}Z INFO GET /users/{generator.randrange(10**6)}"
        f" request={generator.randbytes(16).hex()} took {generator.randrange(900)}ms\n"
        for n in range(lines)
    )


def disk(folder):
    return sum(path.stat().st_size for path in folder.iterdir())


def test_a_log_takes_less_room_than_its_text_index_included(runs, store, folder):
    text = log(1, lines=11_000)
    store(text)
    runs.index_pending()
    runs.close()
    assert disk(folder) < len(text)


def test_old_runs_go_but_documents_and_live_runs_stay(runs, store, sql):
    store("needle one")
    job = runs.begin("serve", "/project")
    job.append(b"needle two")
    job.publish()
    runs.add_document("needle three")
    runs.index_pending()
    sql("UPDATE entries SET started = started - 31 * 86400")
    store("needle four")
    runs.index_pending()
    assert {hit.id for hit in runs.search("needle").hits} == {"r2", "d1", "r3"}
    pruned = runs.prune(max_mb=0)
    assert (pruned.runs, pruned.documents) == (1, 1)
    assert [hit.id for hit in runs.search("needle").hits] == ["r2"]


def test_long_use_stays_under_the_size_limit_and_keeps_the_newest(open_runs, store, folder):
    runs = open_runs(max_mb=1)
    runs.add_document("A needle to keep")
    for seed in range(40):
        id = store(f"{log(seed)}needle", into=runs)
        runs.index_pending()
    assert [hit.id for hit in runs.search("needle").hits][:3] == [id, "r39", "r38"]
    assert runs.search("needle", kind="document").hits
    runs.close()
    assert 0.5 * 2**20 < disk(folder) < 1.01 * 2**20


def test_pruning_frees_the_disk_while_the_store_is_open(runs, store, folder):
    for seed in range(10):
        store(log(seed))
    runs.index_pending()
    pruned = runs.prune(max_days=0)
    assert (pruned.runs, pruned.freed_bytes > 500_000) == (10, True)
    assert pruned.remaining_bytes <= disk(folder) < 150_000


@pytest.mark.parametrize("limit", [-1, float("nan")])
def test_a_senseless_limit_prunes_nothing(runs, store, limit):
    store("a")
    with pytest.raises(BrainError, match="at least 0"):
        runs.prune(max_days=limit)
    assert runs.get("r1").lines == 1
