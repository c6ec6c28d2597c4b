"""What `carnet doctor` says of skills."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from shutil import which
from typing import Literal

from carnet.notebook.book import Book
from carnet.programs import PROGRAMS
from carnet.skills import copies, install, sweep
from carnet.skills.store import SkillStore
from carnet.store import disk


def findings(
    book: Book, environ: Mapping[str, str]
) -> Iterator[tuple[Literal["ok", "advice", "fault"], str]]:
    """Nothing for a home that has never had a skill."""
    if not (store := SkillStore(book.home)).kept.is_dir():
        return
    with sweep.locked_and_swept(store):
        problems = copies.refresh(store)
    yield "ok", f"Skills for this project: {sum(each.serves(book.project.id) for each in store.every())}."
    yield from (("fault", problem) for problem in problems)
    for program in () if problems else PROGRAMS.values():
        installed = any(which(name, path=environ.get("PATH")) for name in program.commands)
        if installed and (notice := install.prepare(book.home, book.project.id, program, environ).notice):
            yield "advice", notice
    if disk.entries(store.drafts):
        yield "advice", f"Texts that were typed and not saved are in {store.drafts}."
