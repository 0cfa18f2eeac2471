import pytest

from brainexec import Brain, BrainError
from tests.sharing.vault.support import connect, everything, note_of, refresh, snapshot, talk


def fill(brain):
    rule = brain.remember("Indent with tabs", approve=True, roles=["backend", "no"], files=["src/**/*.py", "1.10"]).id
    brain.index("---\nkind: not front matter\n---\n  详情", parent=rule, kind="note")
    brain.index("Retry once", replaces=brain.index("Retry twice", kind="decision").id)
    brain.approve(brain.remember("Never test").id, "reject")
    brain.remember("Answer briefly", approve=True, scope="user")
    brain.remember("Waits for approval")
    brain.memory.library.set_standing_text("prompt", "You work on a shop")
    talk(brain)
    brain.index("goal: log in\nnext: test it", kind="handoff")


def kept(brain):
    entries = {each.id: {**each.as_data(), "marks": each.content.tags} for each in everything(brain)}
    for each in entries.values():
        each["created"] = round(each["created"])
    return entries, [(each.id, each.title, each.summary) for each in brain.memory.sessions.recent(9) if each.title]


def test_an_empty_home_is_rebuilt_whole(brain, root, tmp_path):
    fill(brain)
    connect(brain, root)
    before = snapshot(root)
    (tmp_path / "clone").mkdir()
    with Brain(tmp_path / "clone", home=tmp_path / "new home") as other:
        reports = connect(other, root, name="project")
        assert kept(other) == kept(brain)
        assert other.resume().text.replace("clone", "project") == brain.resume().text
    assert snapshot(root) == before
    assert sum("in force" in remark for report in reports for remark in report.outcome.remarks) == 3


def test_a_deleted_store_comes_back_by_itself(folder, root, home):
    with Brain(folder) as brain:
        fill(brain)
        connect(brain, root)
        before = kept(brain)
    for path in list(home.rglob("memory*.db*")):
        path.unlink()
    with Brain(folder) as brain:
        refresh(brain)
        assert kept(brain) == before


def test_a_lost_record_of_the_last_pass_makes_no_conflict(brain, root, home):
    id = brain.index("Retry twice", kind="decision").id
    connect(brain, root)
    brain.memory.library.edit(id, text="Never retry")
    next(home.glob("projects/*/vault-notes.json")).write_text("{")
    refresh(brain)
    assert [each.content.text for each in everything(brain)] == ["Never retry"]
    assert "Never retry" in note_of(root, id).read_text()


def test_a_moved_project_is_told_how_to_get_its_notes_and_gets_them(root, tmp_path):
    old, new = tmp_path / "shop", tmp_path / "code" / "shop"
    old.mkdir()
    with Brain(old) as brain:
        brain.remember("Indent with tabs", approve=True)
        connect(brain, root)
    new.parent.mkdir()
    old.rename(new)
    with Brain(new) as brain:
        assert "--name shop restores them" in connect(brain, root)[0].outcome.remarks[0]
        with pytest.raises(BrainError, match="--name shop"):
            connect(brain, root / "projects" / "shop")
        connect(brain, root, name="shop")
        assert "Indent with tabs" in brain.resume().text


def test_an_old_note_is_restored_in_use(brain, root, section):
    section.mkdir(parents=True)
    (section / "old.md").write_text("---\nbrainexec_id: m7k3f9ab\ncreated: 2020-01-01\n---\nMoney is in cents\n")
    connect(brain, root)
    assert "Money is in cents" in brain.resume().text
