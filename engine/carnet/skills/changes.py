"""A person's changes to skills. Each is a revision, and is handed out as soon as it is made."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, TypeVar

from carnet.errors import Conflict, Invalid, NotFound, Refused
from carnet.gate.secrets import masks
from carnet.gate.secrets.screen import Screen
from carnet.skills import bundles, grants, sweep
from carnet.skills.bundles import Bundle, Part
from carnet.skills.library import Library, file_in
from carnet.skills.store import TRUST_LEVELS, Revision, Skill
from carnet.store import disk
from carnet.store.faults import translated_errors

_ACT = "change a skill"
T = TypeVar("T")
Projects = tuple[str, ...] | None
"""The ids of chosen projects, or None for all."""


class NeedsTrust(Refused):
    def __init__(self, level: str, allowed: str, why: str) -> None:
        super().__init__(
            f"this needs the trust level {level}, not {allowed}: {why}",
            f"Pass --trust {level} to allow that.",
        )
        self.level = level


@dataclass(frozen=True)
class Saved:
    skill: Skill
    changed: bool = True

    def __str__(self) -> str:
        latest = self.skill.latest
        if not self.changed:
            return f"{latest.name} is unchanged, at revision {latest.number}"
        return (
            f"Added {latest.name}" if latest.number == 1 else f"{latest.name} is now revision {latest.number}"
        )


def add(
    library: Library,
    source: Path,
    *,
    name: str = "",
    description: str = "",
    projects: Projects | Literal["same"] = "same",
    trust: str | None = None,
) -> Saved:
    """The same name replaces, and keeps its projects unless told. `trust` is the highest level to allow."""
    library.actor.require_person(_ACT)

    def save(bundle: Bundle) -> Saved:
        old = next((each for each in library.store.every() if each.name == bundle.name), None)
        chosen = (old.latest.projects if old else None) if projects == "same" else projects
        return _save_bundle(library, old, bundle, "add", chosen, trust)

    return _screened(
        library, lambda s: bundles.from_path(source, s, name=name, description=description), save
    )


def text_to_edit(library: Library, skill: Skill, path: str) -> str:
    library.actor.require_person(_ACT)
    text = library.text(skill, require_live(skill).latest, path)
    if text is None:
        raise Invalid(f"{path} is not text. Change it in the skill's folder, and add that again.")
    return text


def edit(library: Library, skill: Skill, path: str, text: str, *, trust: str | None = None) -> Saved:
    """Give one file a new text. It is a conflict if that file has changed since `skill` was read."""
    library.actor.require_person(_ACT)
    file = file_in(skill.latest, path)

    def admit(screen: Screen) -> tuple[Skill, Bundle]:
        now = require_live(current(library, skill))
        if file not in now.latest.files:
            raise _conflict(skill, now)
        parts = {f.path: Part(library.store.read(now, f), f.executable) for f in now.latest.files}
        parts[path] = Part(text.encode(errors="replace"), file.executable)
        return now, bundles.admit(parts, screen, stem=now.name, only=path)

    def save(admitted: tuple[Skill, Bundle]) -> Saved:
        read, bundle = admitted
        if (now := current(library, skill)) != read:
            raise _conflict(skill, now)
        return _save_bundle(library, now, bundle, "edit", now.latest.projects, trust)

    return _screened(library, admit, save)


def choose_projects(library: Library, skill: Skill, projects: Projects) -> Saved:
    library.actor.require_person(_ACT)
    with sweep.locked_and_swept(library.store):
        now = require_live(current(library, skill))
        return _save(library, now, replace(now.latest, action="projects", projects=projects))


def roll_back(library: Library, skill: Skill, number: int, *, trust: str | None = None) -> Saved:
    """Make an earlier revision the next one, with its name and projects. It brings a removed skill back."""
    library.actor.require_person(_ACT)
    with sweep.locked_and_swept(library.store):
        now = current(library, skill)
        earlier = library.revision(now, number)
        why = f"revision {number} had that level"
        if field := grants.in_revision(library.store, now, earlier):
            earlier, why = replace(earlier, trust="scripts"), f"{field} grants permissions"
        _require_trust(now, earlier.trust, trust, why)
        return _save(library, now, replace(earlier, action="rollback"))


def remove(library: Library, skill: Skill) -> Saved:
    library.actor.require_person(_ACT)
    with sweep.locked_and_swept(library.store):
        now = current(library, skill)
        return _save(library, now, replace(now.latest, action="remove"))


def purge(library: Library, skills: Sequence[Skill]) -> None:
    library.actor.require_person("erase a skill for good")
    with sweep.locked_and_swept(store := library.store):
        doomed = [current(library, skill) for skill in skills]
        with sweep.changing(store):
            for skill in doomed:
                store.erase(skill)


def drafts_folder(library: Library) -> Path:
    """For an editor's files. The sweep for stored secrets covers it."""
    with translated_errors():
        return disk.make_folder(library.store.drafts)


def keep_draft(library: Library, skill: Skill, text: str) -> Path:
    """Keep a typed text that was refused, with anything that trips the screen cut out."""
    with sweep.locked_and_swept(library.store):
        clean = masks.without(text, Screen(library.home.secrets).check)
        path = drafts_folder(library) / f"{skill.id}-{disk.token(2)}.md"
        disk.write_durably(path, clean.encode(errors="replace"))
    return path


def _screened(library: Library, admit: Callable[[Screen], T], save: Callable[[T], Saved]) -> Saved:
    """Run the slow `admit` without the lock, then `save` with it. Repeat if a secret was stored between."""
    secrets = library.home.secrets
    while True:
        state = disk.signature_of(secrets)
        admitted = admit(Screen(secrets))
        with sweep.locked_and_swept(library.store):
            if state == disk.signature_of(secrets):
                return save(admitted)


def _save_bundle(
    library: Library, old: Skill | None, bundle: Bundle, action: str, projects: Projects, trust: str | None
) -> Saved:
    _require_trust(old, bundle.trust, trust, bundle.reason)
    revision = Revision(
        0, 0, "", action, bundle.name, bundle.description, bundle.trust, projects, bundle.files
    )
    return _save(library, old, revision, [part.data for part in bundle.parts.values()])


def _save(library: Library, old: Skill | None, revision: Revision, contents: Iterable[bytes] = ()) -> Saved:
    store = library.store
    if any(each.name == revision.name and each != old for each in store.every()):
        advice = "Choose another name, or erase that one with `carnet skill rm --purge`."
        raise Refused(f"another skill is named {revision.name}", advice)
    if old and _compared_fields(old.latest) == _compared_fields(revision):
        skill = old  # Saved all the same, which mends a file that was lost.
    else:
        number, author = old.latest.number + 1 if old else 1, library.actor.label
        revision = replace(revision, number=number, time=library.clock(), author=author)
        skill = Skill(old.id, (*old.revisions, revision)) if old else Skill(disk.token(6), (revision,))
    with sweep.changing(store):
        store.save(skill, contents)
    return Saved(skill, changed=skill is not old)


def _compared_fields(revision: Revision) -> object:
    return revision.files, revision.trust, revision.projects, revision.action == "remove"


def _require_trust(old: Skill | None, needed: str, given: str | None, why: str) -> None:
    allowed = given or (old.latest.trust if old else needed)
    if TRUST_LEVELS.index(needed) > TRUST_LEVELS.index(allowed):
        raise NeedsTrust(needed, allowed, why)


def current(library: Library, skill: Skill) -> Skill:
    if now := next((each for each in library.store.every() if each.id == skill.id), None):
        return now
    raise NotFound("skill", skill.name, "It has just been erased.")


def require_live(skill: Skill) -> Skill:
    if skill.removed:
        raise Invalid(f"{skill.name} has been removed. {how_to_restore(skill)}")
    return skill


def how_to_restore(skill: Skill) -> str:
    return f"`carnet skill edit {skill.name} --rollback {skill.latest.number - 1}` brings it back."


def _conflict(read: Skill, now: Skill) -> Conflict:
    return Conflict(read.name, read.latest.number, now.latest.number, now.latest.author)
