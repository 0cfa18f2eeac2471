import os
import re
import subprocess

import pytest

from brainexec.base.project import find_project


def git(folder, *arguments):
    subprocess.run(["git", "-c", "protocol.file.allow=always", *arguments], cwd=folder, check=True, capture_output=True)


def make_repository(folder):
    folder.mkdir(parents=True, exist_ok=True)
    git(folder, "init")
    git(folder, "commit", "--allow-empty", "-m", "start")
    return folder.resolve()


def test_subfolders_and_links_lead_to_the_repository(tmp_path):
    shop = make_repository(tmp_path / "shop")
    (shop / "src").mkdir()
    (tmp_path / "link").symlink_to(shop / "src")
    project = find_project(tmp_path / "link")
    assert project == find_project(shop)
    assert (project.root, project.name) == (shop, "shop")


def test_worktree_shares_the_id_but_has_its_own_root(tmp_path):
    shop = make_repository(tmp_path / "shop")
    git(shop, "worktree", "add", "../fix")
    project = find_project(tmp_path / "fix")
    assert (project.id, project.name, project.root) == (find_project(shop).id, "shop", shop.parent / "fix")


def test_worktrees_of_a_bare_repository_are_one_project(tmp_path):
    git(tmp_path, "clone", "--bare", make_repository(tmp_path / "origin"), "shop.git")
    for name in ("one", "two"):
        git(tmp_path / "shop.git", "worktree", "add", f"../{name}")
    assert find_project(tmp_path / "one").id == find_project(tmp_path / "two").id
    assert find_project(tmp_path / "one").name == "shop"


def test_submodule_is_its_own_project(tmp_path):
    shop = make_repository(tmp_path / "shop")
    git(shop, "submodule", "add", make_repository(tmp_path / "library"), "vendor/library")
    project = find_project(shop / "vendor/library")
    assert (project.root, project.name) == (shop / "vendor/library", "library")
    assert project.id != find_project(shop).id


def test_two_folders_with_one_name_are_two_projects(tmp_path):
    assert find_project(make_repository(tmp_path / "a/app")).id != find_project(make_repository(tmp_path / "b/app")).id


def test_folder_keeps_its_id_through_git_init(tmp_path):
    before = find_project(tmp_path)
    assert find_project(make_repository(tmp_path)) == before


@pytest.mark.parametrize("content", [b"", b"gitdir: /nowhere\n", b"gitdir: a\0b", b"\xff\xfe"])
def test_broken_git_file_is_no_repository(tmp_path, content):
    (tmp_path / ".git").write_bytes(content)
    (tmp_path / "src").mkdir()
    assert find_project(tmp_path / "src").name == "src"


@pytest.mark.parametrize("name", ["My App!", "项目", "x" * 200, "...", os.fsdecode(b"caf\xe9")])
def test_id_is_safe_as_a_folder_name(tmp_path, name):
    project = find_project(tmp_path / name)
    assert re.fullmatch(r"[a-z0-9][a-z0-9-]{0,31}-[0-9a-f]{10}", project.id)
    assert project.name.encode()
