"""Editing one of a skill's files."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path, PurePosixPath

from carnet.errors import CarnetError, Conflict
from carnet.notebook.book import Book
from carnet.skills import changes
from carnet.skills.bundles import SecretInSkill
from carnet.skills.changes import NeedsTrust, Saved
from carnet.skills.library import Library
from carnet.skills.store import Skill
from carnet_tui.dialogs import Choice
from carnet_tui.edit_flow import Rewriting, Step
from carnet_tui.views.base import View


class Editing(Rewriting):
    def __init__(self, view: View, skill: Skill, path: str, saved: Callable[[Saved], object]) -> None:
        super().__init__(view, f"{skill.name}/{path}", PurePosixPath(path).name)
        self._skill, self._path, self._saved = skill, path, saved
        self._trust: str | None = None

    def begin(self) -> None:
        def read(book: Book) -> tuple[str, Path]:
            library = Library.of(book)
            text = library.text(self._skill, self._skill.latest, self._path)
            return text or "", changes.drafts_folder(library)

        self._view.worker.ask(self._view, read, lambda found: self._open(*found), key="edit")

    def _save(self, text: str, *, overrule: bool = False) -> None:
        def job(book: Book) -> Saved:
            library = Library.of(book)
            if overrule:
                self._skill = changes.current(library, self._skill)
            return changes.edit(library, self._skill, self._path, text, trust=self._trust)

        def done(saved: Saved) -> None:
            self._close()
            self._saved(saved)

        self._view.worker.ask(self._view, job, done, failed=partial(self._refused, text))

    def _refused(self, text: str, error: CarnetError) -> None:
        def trusting(level: str) -> None:
            self._trust = level
            self._save(text)

        if isinstance(error, NeedsTrust):
            raising = Choice[Step](partial(trusting, error.level), f"Raise it to {error.level}, and save")
            self._ask(text, [raising], f"Not saved: {error.reason}.")
        elif isinstance(error, Conflict):
            overruling = Choice[Step](partial(self._save, text, overrule=True), "Save mine over theirs")
            self._ask(text, [overruling], f"Not saved: {error.reason}. Theirs stays in the history.")
        else:
            self._edit_inside(text, str(error), error.line if isinstance(error, SecretInSkill) else None)

    def _ways_to_save(self, text: str) -> list[Choice[Step]]:
        return [Choice(partial(self._save, text), "Save it")]
