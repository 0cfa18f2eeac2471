"""The projects that this user has, and what the user has said about them."""

import json
import os
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from brainexec.base.errors import BrainError
from brainexec.base.home import replace_private_file
from brainexec.base.project import Project, find_project, project_id


@dataclass(frozen=True, slots=True)
class ProjectRecord:
    """Stored as `projects/<id>/project.json`."""

    id: str
    name: str
    root: str
    parent: str | None = None
    excluded: bool = False


class ProjectList:
    def __init__(self, home: Path) -> None:
        self._home = home

    def folder_of(self, id: str) -> Path:
        return self._home / "projects" / id

    def resolve(self, folder: Path) -> Project:
        """`BRAINEXEC_PROJECT`, else the nearest mapped folder that no repository lies within, else the repository."""
        project = find_project(folder)
        if name := os.environ.get("BRAINEXEC_PROJECT", "").strip():
            chosen = self.named(name, project.root)
            return Project(chosen.id, project.root, chosen.name)
        mapped = self.mapped_folders()
        real = Path(os.path.realpath(folder)) if mapped else folder
        in_git = bool(mapped) and (project.root / ".git").exists()
        for candidate in (real, *real.parents) if mapped else ():
            if id := mapped.get(str(candidate)):
                project = Project(id, project.root if in_git else candidate, project.name)
                break
            if in_git and candidate == project.root:
                # Another worktree of this repository may be the one that was mapped.
                same = (id for path, id in mapped.items() if _is_root_of(Path(path), project))
                project = replace(project, id=next(same, project.id))
                break
        known = self.get(project.id)
        return replace(project, name=known.name) if known else project

    def get(self, id: str) -> ProjectRecord | None:
        stored = _read(self.folder_of(id) / "project.json")
        if not stored:
            return None
        return ProjectRecord(
            id, stored.get("name", id), stored.get("root", ""), stored.get("parent"), bool(stored.get("excluded"))
        )

    def record_of(self, project: Project) -> ProjectRecord:
        return self.get(project.id) or ProjectRecord(project.id, project.name, str(project.root))

    def all(self) -> list[ProjectRecord]:
        found = (self.get(path.parent.name) for path in self._home.glob("projects/*/project.json"))
        return sorted(filter(None, found), key=lambda record: (record.name.casefold(), record.id))

    def find(self, reference: str) -> ProjectRecord:
        """By id, name or folder."""
        if found := self._called(reference):
            return found
        if os.path.isdir(reference) and (found := self.get(self.resolve(Path(reference)).id)):  # noqa: PTH112
            return found
        names = ", ".join(record.name for record in self.all()[:20]) or "none"
        raise BrainError(f"there is no project {reference[:80]!r} (known: {names})")

    def named(self, name: str, root: Path) -> ProjectRecord:
        """The project with this id or name or, if there is none, a new one that is not saved yet."""
        id = project_id(name, f"name:{name}")
        return self.get(id) or self._called(name) or ProjectRecord(id, name, str(root))

    def save(self, record: ProjectRecord) -> None:
        if record.parent and record.id in [record.parent, *(each.id for each in self.ancestors(record.parent))]:
            raise BrainError(f"{record.name} cannot inherit from itself or from one of its own sub-projects")
        stored = {name: value for name, value in asdict(record).items() if name != "id"}
        _write(self.folder_of(record.id) / "project.json", stored)

    def ancestors(self, id: str) -> list[ProjectRecord]:
        """Nearest first."""
        line: list[ProjectRecord] = []
        record = self.get(id)
        while record and record.parent and (record := self.get(record.parent)) and record not in line:
            line.append(record)
        return line

    def mapped_folders(self) -> dict[str, str]:
        return _read(self._home / "folders.json")

    def map_folder(self, folder: Path, id: str | None) -> None:
        """None takes the mapping back."""
        mapped = {**self.mapped_folders(), os.path.realpath(folder): id}
        _write(self._home / "folders.json", {path: each for path, each in mapped.items() if each})

    def _called(self, reference: str) -> ProjectRecord | None:
        found = [record for record in self.all() if reference in (record.id, record.name)]
        if len(found) > 1:
            choices = ", ".join(f"{record.id} ({record.root})" for record in found)
            raise BrainError(f"several projects are named {reference}; give the id: {choices}")
        return found[0] if found else None


def _is_root_of(folder: Path, project: Project) -> bool:
    other = find_project(folder)
    return other.id == project.id and other.root == folder


def _read(path: Path) -> dict[str, Any]:
    """A damaged file is an error, since it may say that a project is excluded."""
    try:
        stored = json.loads(path.read_bytes())
    except OSError:
        return {}
    except ValueError as error:
        raise BrainError(f"{path} is damaged ({error}); mend or delete it") from error
    if not isinstance(stored, dict):
        raise BrainError(f"{path} is damaged; mend or delete it")
    return stored


def _write(path: Path, stored: dict[str, Any]) -> None:
    replace_private_file(path, json.dumps(stored, indent=1).encode())
