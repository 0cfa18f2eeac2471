import pytest

from brainexec.base.project_list import ProjectList
from brainexec.sharing.sync.identity import identity_of, name_project, normalised_remote
from tests.support import shell


@pytest.fixture
def identity(home):
    projects = ProjectList(home)
    return lambda folder: identity_of(projects, projects.resolve(folder))


@pytest.mark.parametrize(
    "url",
    [
        "git@example.com:acme/shop.git",
        "ssh://git@example.com:2222/acme/shop",
        "https://dev:" + "word@Example.com/Acme/shop.git/",
    ],
)
def test_a_remote_is_the_same_however_it_is_reached(url):
    assert normalised_remote(url) == "example.com/acme/shop"


@pytest.mark.parametrize("url", ["/srv/shop.git", "../shop", "file:///srv/shop", "C:/code/shop", ""])
def test_a_folder_is_no_remote(url):
    assert normalised_remote(url) is None


def test_without_a_remote_clones_and_worktrees_share_the_root_commit(tmp_path, identity):
    shell("git init -q a && git init -q b", tmp_path)
    assert identity(tmp_path / "a") is None
    shell("for x in a b; do git -C $x commit -q --allow-empty -m $x; done; git clone -q a copy", tmp_path)
    shell("git -C copy commit -q --allow-empty -m more && git -C a worktree add -q ../tree", tmp_path)

    assert identity(tmp_path / "a") == identity(tmp_path / "copy") == identity(tmp_path / "tree")
    assert identity(tmp_path / "a") != identity(tmp_path / "b")


def test_a_plain_folder_needs_a_name(folder, home, identity):
    projects = ProjectList(home)
    assert identity(folder) is None
    name_project(projects, projects.resolve(folder), "商店")
    assert identity(folder) == "name 商店"
