"""The one copy of each skill that agents read. It is derived, and made again wherever it differs."""

from __future__ import annotations

import stat
from pathlib import Path

from carnet.errors import Invalid
from carnet.skills import links
from carnet.skills.store import File, Skill, SkillStore
from carnet.store import disk, folder_walk


def refresh(store: SkillStore) -> list[str]:
    """Make the copies and links match the records. Returns the problems. The caller holds the lock."""
    skills, damaged = store.survey()
    problems, ready = [str(error) for error in damaged.values()], []
    for skill in (each for each in skills if not each.removed):
        try:
            if not _is_up_to_date(store.copies / skill.name, skill):
                _copy(store, skill)
            ready.append(skill)
        except Invalid as error:
            problems.append(str(error))
    problems += links.update(store, [skill.name for skill in ready if skill.latest.projects is None])
    disk.keep_only(store.copies, {skill.name for skill in ready})
    disk.remove(store.scratch)
    return problems


def _is_up_to_date(copy: Path, skill: Skill) -> bool:
    wanted = {file.path: file for file in skill.latest.files}
    try:
        for path in map(Path, folder_walk.top_down(copy)):
            if stat.S_ISDIR(mode := path.lstat().st_mode):
                continue
            if not (file := wanted.pop(path.relative_to(copy).as_posix(), None)):
                return False
            if file != File.of(file.path, disk.read_regular(path, file.size + 1), bool(mode & 0o100)):
                return False
    except OSError:
        return False
    return not wanted and not copy.is_symlink()


def _copy(store: SkillStore, skill: Skill) -> None:
    """Build the copy elsewhere and rename it into place, so that an agent never reads half a skill."""
    fresh = disk.make_folder(store.scratch) / disk.token()
    for file in skill.latest.files:
        path = fresh / file.path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(store.read(skill, file))
        path.chmod(0o500 if file.executable else 0o400)
    copy = disk.make_folder(store.copies) / skill.name
    if copy.is_symlink() or copy.exists():
        copy.rename(store.scratch / disk.token())
    fresh.rename(copy)
