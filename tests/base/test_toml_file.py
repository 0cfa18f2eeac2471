import pytest

from brainexec.base.errors import BrainError
from brainexec.base.toml_file import read_toml


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_are_read_as_editors_save_them(tmp_path, encoding):
    (tmp_path / "a.toml").write_bytes("name = 'café'\r\n".encode(encoding))
    assert read_toml(tmp_path / "a.toml") == {"name": "café"}


@pytest.mark.parametrize("content", [b"a = 1\nb = 'caf\xe9'\n", b"a = 1\nb = = 2\n"])
def test_fault_names_the_file_and_line(tmp_path, content):
    (tmp_path / "a.toml").write_bytes(content)
    with pytest.raises(BrainError, match=r"a\.toml: .*line 2"):
        read_toml(tmp_path / "a.toml")


def test_unreadable_file_is_not_taken_for_a_missing_one(tmp_path):
    with pytest.raises(BrainError, match="cannot be read"):
        read_toml(tmp_path)
    with pytest.raises(FileNotFoundError):
        read_toml(tmp_path / "missing.toml")
