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
from carnet_tui.edit_flow import EditFlow, Step
from carnet_tui.notebook_app import NotebookApp


class SkillEdit(EditFlow[Saved]):
    def __init__(self, app: NotebookApp, skill: Skill, path: str, saved: Callable[[Saved], object]) -> None:
        super().__init__(app, f"{skill.name}/{path}", PurePosixPath(path).name)
        self.unsaved_reason = f"an unsaved edit of the skill file {skill.name}/{path}"
        self._skill, self._path, self._saved = skill, path, saved
        self._trust: str | None = None
        self._overrule = False

    def read(self, book: Book) -> tuple[str, Path]:
        """The arguments for `start`."""
        library = Library.of(book)
        return library.text(self._skill, self._skill.latest, self._path) or "", changes.drafts_folder(library)

    def store(self, book: Book, text: str) -> Saved:
        library = Library.of(book)
        if self._overrule:
            self._skill = changes.current(library, self._skill)
        return changes.edit(library, self._skill, self._path, text, trust=self._trust)

    def stored(self, result: Saved) -> None:
        self._saved(result)

    def save(self, *, trust: str | None = None, overrule: bool = False) -> None:
        self._trust, self._overrule = trust or self._trust, overrule
        super().save()

    def refused(self, error: CarnetError) -> None:
        if isinstance(error, NeedsTrust):
            trust = Choice[Step](
                partial(self.save, trust=error.level), f"Raise it to {error.level}, and save"
            )
            self.ask(f"Not saved: {error.reason}.", later=[trust])
        elif isinstance(error, Conflict):
            mine = Choice[Step](partial(self.save, overrule=True), "Save mine over theirs")
            self.ask(f"Not saved: {error.reason}. Theirs stays in the history.", later=[mine])
        elif isinstance(error, SecretInSkill):
            self.refused_for_secret(str(error), error.line)
        else:
            super().refused(error)
