"""Handing skills to an agent: for one run where it can take them, and else by links in its own folder."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from carnet.agents.programs.model import Program
from carnet.agents.setup import Change
from carnet.errors import CarnetError
from carnet.store import skill_copies, skill_links
from carnet.store.faults import explained
from carnet.store.home import Home
from carnet.store.skill_shelf import Shelf, Skill
from carnet.upkeep import skill_sweep

_NAMED = 5


@dataclass(frozen=True)
class Handover:
    folders: Mapping[str, Path] = field(default_factory=dict)
    """By name, the skills for the agent's module to pass on."""
    notice: str = ""
    """One line on what the run goes without."""


def prepare(home: Home, project_id: str, program: Program, environ: Mapping[str, str]) -> Handover:
    """Bring copies and links up to date. No fault here may cost the agent its run."""
    if not home.skills.is_dir():
        return Handover()
    try:
        with skill_sweep.settled(shelf := Shelf(home)):
            problems = skill_copies.refresh(shelf)
            skills = [s for s in shelf.every() if s.serves(project_id) and (shelf.copies / s.name).is_dir()]
            reasons = {skill.name: _obstacle(shelf, skill, program, environ) for skill in skills}
    except CarnetError as error:
        return Handover(notice=f"Skills could not be brought up to date or handed over. {error}")
    missing = [
        f"{_listed([name for name, why in reasons.items() if why == reason])} ({reason})"
        for reason in dict.fromkeys(filter(None, reasons.values()))
    ]
    said = [f"Skills that {program.title} does not get: {'; '.join(missing)}."] if missing else []
    folders = {name: shelf.copies / name for name, reason in reasons.items() if not reason}
    return Handover(folders, " ".join([*said, *problems]))


def plan(program: Program, home: Home, environ: Mapping[str, str], *, undo: bool = False) -> list[Change]:
    """What `setup` would do about skills. It only reads."""
    folder, shelf = program.skills(environ).linked, Shelf(home)
    if folder is None:
        return []
    agreed, sign = _agreed(shelf, folder), "-" if undo else "+"
    if undo:
        lines = [f"- {link.name}" for link in skill_links.links_in(shelf, folder)]
        needed = agreed or bool(lines)
    else:
        skill_sweep.settle(home)
        lines = [
            f"  {skill.name}: {own} is yours, and stays"
            if (own := _users_own(shelf, skill, program, environ))
            else f"+ {skill.name} -> {shelf.copies / skill.name}"
            for skill in shelf.every()
            if not skill.removed and skill.latest.projects is None
        ]
        needed = not agreed
    promise = f"{sign} a link to each of Carnet's skills for all projects, as they come and go"
    diff = "\n".join([f"--- {folder}", f"+++ {folder}", "@@ skills @@", promise, *lines])
    return [Change(folder, diff)] if needed else []


def apply(program: Program, home: Home, environ: Mapping[str, str], *, undo: bool = False) -> list[Change]:
    places, shelf = program.skills(environ), Shelf(home)
    if not (changes := plan(program, home, environ, undo=undo)) or places.linked is None:
        return []
    if undo:  # This needs no screen, so a broken one cannot stop it.
        with explained(), shelf.locked():
            skill_links.withdraw(shelf, places.linked)
    else:
        with skill_sweep.settled(shelf), skill_sweep.unsettling(shelf):
            skill_links.agree(shelf, places.linked, places.others)
    return changes


def _obstacle(shelf: Shelf, skill: Skill, program: Program, environ: Mapping[str, str]) -> str:
    folder = program.skills(environ).linked
    if folder and skill.latest.projects is not None:
        return "it can take only skills for all projects"
    if own := _users_own(shelf, skill, program, environ):
        return f"your own in {own.parent} stays"
    if folder is None or skill_links.is_ours(shelf, folder / skill.name):
        return ""
    return "it could not be linked" if _agreed(shelf, folder) else f"run `carnet setup {program.label}` once"


def _users_own(shelf: Shelf, skill: Skill, program: Program, environ: Mapping[str, str]) -> Path | None:
    places = program.skills(environ)
    if places.linked and skill_links.is_taken(shelf, places.linked / skill.name):
        return places.linked / skill.name
    return skill_links.namesake(shelf, skill.name, places.others)


def _agreed(shelf: Shelf, folder: Path) -> bool:
    return any(each.folder == folder for each in skill_links.consents(shelf))


def _listed(names: Sequence[str]) -> str:
    return ", ".join(names[:_NAMED]) + (f" and {len(names) - _NAMED} more" if names[_NAMED:] else "")
