"""Skills on disk. Each has one record, replaced whole, and its files' bytes under their hashes."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from carnet.errors import Invalid
from carnet.store import disk
from carnet.store.home import Home

MANIFEST = "SKILL.md"
NAME = r"(?=.{1,64}\Z)[a-z0-9]+(?:-[a-z0-9]+)*"
TRUST_LEVELS = ("markdown_only", "assets", "scripts")
"""Lowest first."""
_RECORD = "skill.json"


@dataclass(frozen=True)
class File:
    path: str
    size: int
    sha256: str
    executable: bool

    @classmethod
    def of(cls, path: str, data: bytes, executable: bool = False) -> File:
        return cls(path, len(data), hashlib.sha256(data).hexdigest(), executable)


@dataclass(frozen=True)
class Revision:
    number: int
    time: float
    author: str
    action: str
    """add, edit, projects, rollback or remove."""
    name: str
    description: str
    trust: str
    projects: tuple[str, ...] | None
    """The ids of the chosen projects, or None for all. A deleted project's id stays, and matches nothing."""
    files: tuple[File, ...]
    erased: bool = False
    """Whether a stored secret has been cut out of it."""


@dataclass(frozen=True)
class Skill:
    id: str
    revisions: tuple[Revision, ...]

    @property
    def latest(self) -> Revision:
        return self.revisions[-1]

    @property
    def name(self) -> str:
        return self.latest.name

    @property
    def removed(self) -> bool:
        return self.latest.action == "remove"

    def serves(self, project_id: str) -> bool:
        return not self.removed and (self.latest.projects is None or project_id in self.latest.projects)


class SkillStore:
    """Reading takes no lock. Whoever writes holds `locked`."""

    def __init__(self, home: Home) -> None:
        self.home = home
        self.root = home.skills
        self.kept = self.root / "kept"
        self.copies = self.root / "handed-out"
        self.drafts = self.root / "drafts"
        self.scratch = self.root / "scratch"
        self.consents = self.root / "linked.json"
        self.swept_marker = self.root / "settled"
        """Holds the signature that the file of stored secrets had at the last sweep."""

    def locked(self, timeout: float = disk.LOCK_TIMEOUT) -> AbstractContextManager[object]:
        if not self.root.is_dir():
            self.home.create()
            disk.make_folder(self.root)
        return disk.locked(self.root / "lock", timeout)

    def survey(self) -> tuple[list[Skill], dict[Path, Invalid]]:
        """Every skill by name, and the folders whose record cannot be read: they must not stop the rest."""
        skills, damaged = [], {}
        for folder in disk.paths(self.kept):
            try:
                record = json.loads((folder / _RECORD).read_bytes())
                skills.append(Skill(folder.name, _revisions(record)))
            except (FileNotFoundError, NotADirectoryError):
                continue
            except (ValueError, KeyError, TypeError, OSError):
                advice = "Mend it, or delete its folder and add that skill again."
                damaged[folder] = Invalid(f"{folder / _RECORD} is damaged. {advice}")
        return sorted(skills, key=lambda skill: skill.name), damaged

    def every(self) -> list[Skill]:
        return self.survey()[0]

    def path(self, skill_id: str, file: File) -> Path:
        return self.kept / skill_id / file.sha256

    def read(self, skill: Skill, file: File) -> bytes:
        if (data := _intact(self.path(skill.id, file), file)) is None:
            raise Invalid(f"The skill {skill.name} has lost its {file.path}. Add the skill again.")
        return data

    def save(self, skill: Skill, contents: Iterable[bytes] = ()) -> None:
        """The record goes last, so that a kill leaves the old skill or the new one."""
        folder = disk.make_folder(disk.make_folder(self.kept) / skill.id)
        for data in contents:
            file = File.of("", data)
            if _intact(folder / file.sha256, file) is None:
                disk.stage(folder, data).replace(folder / file.sha256)
        disk.sync_folder(folder)
        record = {"revisions": [asdict(each) for each in skill.revisions]}
        disk.write_durably(folder / _RECORD, json.dumps(record, indent=1, ensure_ascii=False).encode())
        disk.sync_folder(self.kept)

    def erase(self, skill: Skill) -> None:
        """Delete its record and drafts. `tidy` then deletes its files."""
        for draft in self.drafts.glob(f"{skill.id}-*"):
            disk.remove(draft)
        (self.kept / skill.id / _RECORD).unlink()

    def tidy(self) -> None:
        """Delete the files and folders that no skill's record names."""
        skills, damaged = self.survey()
        named = {
            skill.id: {_RECORD, *(file.sha256 for each in skill.revisions for file in each.files)}
            for skill in skills
        }
        for folder in disk.paths(self.kept):
            if folder.name in named:
                disk.keep_only(folder, named[folder.name])
            elif folder not in damaged:
                disk.remove(folder)
        disk.remove(self.scratch)


def stays_inside(path: str) -> bool:
    return "\0" not in path and not {"", ".", ".."}.intersection(path.split("/"))


def _intact(path: Path, file: File) -> bytes | None:
    try:
        data = disk.read_regular(path, file.size + 1)
    except OSError:
        return None
    return data if hashlib.sha256(data).hexdigest() == file.sha256 else None


def _revisions(record: Any) -> tuple[Revision, ...]:
    """Names and paths become paths on disk, so they are checked again here."""
    revisions = tuple(map(_revision, record["revisions"]))
    sound = revisions and all(
        re.fullmatch(NAME, each.name)
        and each.trust in TRUST_LEVELS
        and any(file.path == MANIFEST for file in each.files)
        and all(stays_inside(file.path) and re.fullmatch("[0-9a-f]{64}", file.sha256) for file in each.files)
        for each in revisions
    )
    if not sound:
        raise ValueError
    return revisions


def _revision(fields: Any) -> Revision:
    chosen = fields["projects"]
    files = tuple(File(**file) for file in fields["files"])
    return Revision(**{**fields, "projects": None if chosen is None else tuple(chosen), "files": files})
