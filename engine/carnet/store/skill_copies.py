"""The one copy of each skill that agents read. It is derived, and made again wherever it differs."""

from __future__ import annotations

import stat
from pathlib import Path

from carnet.errors import Invalid
from carnet.store import disk, skill_links
from carnet.store.skill_shelf import File, Shelf, Skill


def refresh(shelf: Shelf) -> list[str]:
    """Bring copies and links level with the records. Returns what stood in the way. Hold the lock."""
    skills, damaged = shelf.survey()
    problems, ready = [str(error) for error in damaged.values()], []
    for skill in (each for each in skills if not each.removed):
        try:
            if not _is_level(shelf.copies / skill.name, skill):
                _copy(shelf, skill)
            ready.append(skill)
        except Invalid as error:
            problems.append(str(error))
    problems += skill_links.level(shelf, [skill.name for skill in ready if skill.latest.projects is None])
    names = {skill.name for skill in ready}
    for entry in disk.entries(shelf.copies):
        if entry.name not in names:
            disk.remove(Path(entry.path))
    disk.remove(shelf.scratch)
    return problems


def _is_level(copy: Path, skill: Skill) -> bool:
    wanted = {file.path: file for file in skill.latest.files}
    try:
        for path in copy.rglob("*"):
            if stat.S_ISDIR(mode := path.lstat().st_mode):
                continue
            if not (file := wanted.pop(path.relative_to(copy).as_posix(), None)):
                return False
            if file != File.of(file.path, disk.read_regular(path, file.size + 1), bool(mode & 0o100)):
                return False
    except OSError:
        return False
    return not wanted and not copy.is_symlink()


def _copy(shelf: Shelf, skill: Skill) -> None:
    """Made apart and renamed into place, so that a running agent never reads half a skill."""
    fresh = disk.make_folder(shelf.scratch) / disk.token()
    for file in skill.latest.files:
        path = fresh / file.path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(shelf.read(skill, file))
        path.chmod(0o500 if file.executable else 0o400)
    copy = disk.make_folder(shelf.copies) / skill.name
    if copy.is_symlink() or copy.exists():
        copy.rename(shelf.scratch / disk.token())
    fresh.rename(copy)
