import pytest


@pytest.fixture(autouse=True)
def no_background(monkeypatch):
    monkeypatch.setenv("BRAINEXEC_BACKGROUND", "0")


@pytest.fixture
def root(tmp_path):
    return tmp_path / "笔记"


@pytest.fixture
def section(root):
    return root / "projects" / "project"
