import pytest

from brainexec import BrainError
from tests.support import cli


def test_export_holds_only_what_is_in_use_lasting_and_shared(brain, folder):
    brain.remember("Money is in cents\nAlso in tests.", approve=True)
    brain.index("Orders go through a queue", kind="decision", roles=["backend"], files=["orders.py"])
    brain.remember("Still pending")
    brain.remember("My private habit", approve=True, scope="user")
    brain.memory.library.set_standing_text("prompt", "My private prompt", "user")
    brain.memory.library.set_standing_text("purpose", "A shop")
    for kind in ("task", "blocker", "note"):
        brain.index(f"A passing {kind}", kind=kind)
    brain.approve(brain.index("Turned down", kind="lesson").id, "reject")
    brain.export()
    text = (folder / "CONVENTIONS.md").read_text()
    assert text.partition("\n")[2] == (
        "# Conventions of project\n\n## Purpose\n\nA shop\n\n## Rules\n\n- Money is in cents\n  Also in tests.\n\n"
        "## Decisions\n\n- **backend:** Orders go through a queue (`orders.py`)\n"
    )
    assert cli("export", "-", cwd=folder).stdout == text
    assert brain.export().text.endswith("is up to date")


def test_own_export_is_replaced_also_after_git_changed_its_line_ends(brain, folder):
    path = folder / "out.md"
    brain.export("out.md")
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    brain.remember("Money is in cents", approve=True)
    brain.export(path)
    assert "in cents" in path.read_text()


@pytest.mark.parametrize("exported_first", [False, True])
def test_what_a_person_wrote_is_overwritten_only_by_force(brain, folder, exported_first):
    path = folder / "CONVENTIONS.md"
    if exported_first:
        brain.export()
    with path.open("a") as file:
        file.write("My own words\n")
    with pytest.raises(BrainError, match="--force"):
        brain.export()
    assert "My own words" in path.read_text()
    assert cli("export", "--force", cwd=folder).returncode == 0
    assert "My own words" not in path.read_text()


@pytest.mark.parametrize("path", [".", "missing/out.md"])
def test_unwritable_place_is_named(brain, path):
    with pytest.raises(BrainError, match="cannot be written"):
        brain.export(path)
