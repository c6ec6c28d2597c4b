"""What `carnet doctor` says of skills."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from shutil import which
from typing import Literal

from carnet.agents.programs import PROGRAMS
from carnet.agents.skills import handing
from carnet.notebook.book import Book
from carnet.store import disk, skill_copies
from carnet.store.skill_shelf import Shelf
from carnet.upkeep import skill_sweep


def findings(
    book: Book, environ: Mapping[str, str]
) -> Iterator[tuple[Literal["ok", "advice", "fault"], str]]:
    """Nothing for a home that has never had a skill."""
    if not (shelf := Shelf(book.home)).kept.is_dir():
        return
    with skill_sweep.settled(shelf):
        problems = skill_copies.refresh(shelf)
    yield "ok", f"Skills for this project: {sum(each.serves(book.project.id) for each in shelf.every())}."
    yield from (("fault", problem) for problem in problems)
    for program in () if problems else PROGRAMS.values():
        installed = any(which(name, path=environ.get("PATH")) for name in program.commands)
        if installed and (notice := handing.prepare(book.home, book.project.id, program, environ).notice):
            yield "advice", notice
    if disk.entries(shelf.drafts):
        yield "advice", f"Texts that were typed and not saved are in {shelf.drafts}."
