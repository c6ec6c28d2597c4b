"""Finding and reading skills. They belong to the home, so this takes no open notebook."""

from __future__ import annotations

import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches, unified_diff
from pathlib import Path

from carnet.errors import NotFound
from carnet.notebook.book import Book, Clock
from carnet.notes.model import Actor
from carnet.notes.text import text_in
from carnet.skills import sweep
from carnet.skills.store import MANIFEST, File, Revision, Skill, SkillStore
from carnet.store import projects
from carnet.store.home import Home


@dataclass(frozen=True)
class Library:
    home: Home
    actor: Actor
    clock: Clock = time.time
    project: str | None = None
    """An agent sees only the skills of this project, its own."""

    @classmethod
    def of(cls, book: Book) -> Library:
        return cls(book.home, book.actor, book.clock, book.project.id)

    @property
    def store(self) -> SkillStore:
        return SkillStore(self.home)

    def every(self) -> list[Skill]:
        """By name, the removed ones too."""
        sweep.settle(self.home)
        skills = self.store.every()
        return [each for each in skills if not self.actor.is_agent or each.serves(self.project or "")]

    def named(self, name: str) -> Skill:
        skills = {skill.name: skill for skill in self.every()}
        if skill := skills.get(name.lower()):
            return skill
        raise NotFound("skill", name, "`carnet skill list` shows them.", get_close_matches(name, skills, 2))

    def history(self, skill: Skill) -> tuple[Revision, ...]:
        """Oldest first."""
        self.actor.require_person("read a skill's history")
        return skill.revisions

    def revision(self, skill: Skill, number: int) -> Revision:
        if found := next((each for each in self.history(skill) if each.number == number), None):
            return found
        raise NotFound("revision", str(number), f"`carnet skill show {skill.name} --history` lists them.")

    def text(self, skill: Skill, revision: Revision, path: str = MANIFEST) -> str | None:
        """None for a binary file."""
        return text_in(self.store.read(skill, file_in(revision, path)))

    def project_names(self) -> dict[str, str]:
        return {project.id: project.name for project in projects.every(self.home)}

    def project_ids(self, wanted: Iterable[str], cwd: Path) -> tuple[str, ...]:
        """The ids of the projects with those names or paths."""
        return tuple(sorted({projects.find(self.home, each, cwd).project.id for each in wanted}))

    def changes(self, skill: Skill, revision: Revision) -> str:
        """What that revision did to the files, as a unified diff."""
        earlier = [each for each in skill.revisions if each.number < revision.number][-1:]
        old = {file.path: file for each in earlier for file in each.files}
        new = {file.path: file for file in revision.files}
        lines: list[str] = []
        for path in (each for each in new | old if old.get(each) != new.get(each)):
            before = self.text(skill, earlier[0], path) if path in old else ""
            after = self.text(skill, revision, path) if path in new else ""
            body = list(unified_diff((before or "").splitlines(), (after or "").splitlines(), lineterm=""))
            lines += [f"@@ {path}: {_what_changed(old.get(path), new.get(path))} @@", *body[2:]]
        return "\n".join(lines)


def file_in(revision: Revision, path: str) -> File:
    if found := next((file for file in revision.files if file.path == path), None):
        return found
    raise NotFound("file", path, f"`carnet skill show {revision.name}` lists the skill's files.")


def chosen_names(revision: Revision, names: Mapping[str, str]) -> list[str] | None:
    """None for all projects. Empty once every chosen one has been deleted."""
    if revision.projects is None:
        return None
    return sorted((names[each] for each in revision.projects if each in names), key=str.casefold)


def audience(revision: Revision, names: Mapping[str, str]) -> str:
    chosen = chosen_names(revision, names)
    return "all projects" if chosen is None else ", ".join(chosen) or "no project"


def _what_changed(old: File | None, new: File | None) -> str:
    if old is None or new is None:
        return "added" if new else "removed"
    if old.executable == new.executable:
        return "changed"
    return "now executable" if new.executable else "no longer executable"
