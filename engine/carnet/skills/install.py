"""Handing skills to an agent: for one run where it can take them, and else by links in its own folder."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from carnet.errors import CarnetError
from carnet.programs.model import Change, Program
from carnet.skills import copies, links, sweep
from carnet.skills.store import Skill, SkillStore
from carnet.store.faults import translated_errors
from carnet.store.home import Home

_MOST_NAMED = 5


@dataclass(frozen=True)
class Handover:
    folders: Mapping[str, Path] = field(default_factory=dict)
    """By name, the skills for the agent's module to pass on."""
    notice: str = ""
    """One line that names the skills which the agent does not get, and why."""


def prepare(home: Home, project_id: str, program: Program, environ: Mapping[str, str]) -> Handover:
    """Update the copies and links for a run. An error becomes the notice, so that the agent still starts."""
    if not home.skills.is_dir():
        return Handover()
    try:
        with sweep.locked_and_swept(store := SkillStore(home)):
            problems = copies.refresh(store)
            skills = [s for s in store.every() if s.serves(project_id) and (store.copies / s.name).is_dir()]
            reasons = {skill.name: _why_not_given(store, skill, program, environ) for skill in skills}
    except CarnetError as error:
        return Handover(notice=f"Skills could not be brought up to date or handed over. {error}")
    missing = [
        f"{_listed([name for name, why in reasons.items() if why == reason])} ({reason})"
        for reason in dict.fromkeys(filter(None, reasons.values()))
    ]
    said = [f"Skills that {program.title} does not get: {'; '.join(missing)}."] if missing else []
    folders = {name: store.copies / name for name, reason in reasons.items() if not reason}
    return Handover(folders, " ".join([*said, *problems]))


def plan(program: Program, home: Home, environ: Mapping[str, str], *, undo: bool = False) -> list[Change]:
    """What `setup` would do about skills. It only reads."""
    folder, store = program.skills(environ).linked, SkillStore(home)
    if folder is None:
        return []
    agreed, sign = _agreed(store, folder), "-" if undo else "+"
    if undo:
        lines = [f"- {link.name}" for link in links.links_in(store, folder)]
        needed = agreed or bool(lines)
    else:
        sweep.settle(home)
        lines = [
            f"  {skill.name}: {own} is yours, and stays"
            if (own := _users_own(store, skill, program, environ))
            else f"+ {skill.name} -> {store.copies / skill.name}"
            for skill in store.every()
            if not skill.removed and skill.latest.projects is None
        ]
        needed = not agreed
    promise = f"{sign} a link to each of Carnet's skills for all projects, as they come and go"
    diff = "\n".join([f"--- {folder}", f"+++ {folder}", "@@ skills @@", promise, *lines])
    return [Change(folder, diff)] if needed else []


def apply(program: Program, home: Home, environ: Mapping[str, str], *, undo: bool = False) -> list[Change]:
    places, store = program.skills(environ), SkillStore(home)
    if not (changes := plan(program, home, environ, undo=undo)) or places.linked is None:
        return []
    if undo:  # This needs no screen, so a broken one cannot stop it.
        with translated_errors(), store.locked():
            links.withdraw(store, places.linked)
    else:
        with sweep.locked_and_swept(store), sweep.changing(store):
            links.agree(store, places.linked, places.others)
    return changes


def _why_not_given(store: SkillStore, skill: Skill, program: Program, environ: Mapping[str, str]) -> str:
    folder = program.skills(environ).linked
    if folder and skill.latest.projects is not None:
        return "it can take only skills for all projects"
    if own := _users_own(store, skill, program, environ):
        return f"your own in {own.parent} stays"
    if folder is None or links.is_ours(store, folder / skill.name):
        return ""
    return "it could not be linked" if _agreed(store, folder) else f"run `carnet setup {program.label}` once"


def _users_own(store: SkillStore, skill: Skill, program: Program, environ: Mapping[str, str]) -> Path | None:
    places = program.skills(environ)
    if places.linked and links.is_taken(store, places.linked / skill.name):
        return places.linked / skill.name
    return links.namesake(store, skill.name, places.others)


def _agreed(store: SkillStore, folder: Path) -> bool:
    return any(each.folder == folder for each in links.consents(store))


def _listed(names: Sequence[str]) -> str:
    return ", ".join(names[:_MOST_NAMED]) + (
        f" and {len(names) - _MOST_NAMED} more" if names[_MOST_NAMED:] else ""
    )
