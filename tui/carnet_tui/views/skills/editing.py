"""Editing one of a skill's files. Typed text that is refused comes back to be put right."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from pathlib import Path, PurePosixPath

from carnet.agents.skills import changing
from carnet.agents.skills.bundles import SecretInSkill
from carnet.agents.skills.changing import NeedsTrust, Saved
from carnet.agents.skills.library import Library
from carnet.errors import CarnetError, Conflict
from carnet.notebook.book import Book
from carnet.store.faults import explained
from carnet.store.skill_shelf import Skill
from carnet_tui import editor
from carnet_tui.dialogs import Choice, Menu
from carnet_tui.views.base import View
from carnet_tui.views.notes.typewriter import Typewriter

Step = Callable[[], object]


class Editing:
    def __init__(self, view: View, skill: Skill, path: str, saved: Callable[[Saved], object]) -> None:
        self._view, self._shell, self._skill, self._path, self._saved = view, view.shell, skill, path, saved
        self._original = ""
        self._trust: str | None = None
        self._typewriter: Typewriter | None = None

    def begin(self) -> None:
        def read(book: Book) -> tuple[str, Path]:
            library = Library.of(book)
            text = library.text(self._skill, self._skill.latest, self._path)
            return text or "", changing.drafts_folder(library)

        self._view.desk.ask(self._view, read, lambda found: self._open(*found), key="edit")

    def _open(self, text: str, scratch: Path) -> None:
        self._original = text
        if command := editor.configured(os.environ):
            self._edit_outside(command, scratch)
        else:
            self._edit_inside(text)

    def _edit_outside(self, command: str, scratch: Path) -> None:
        result: editor.Edited | CarnetError
        with nullcontext() if self._shell.is_headless else self._shell.suspend():
            try:  # An error that left `suspend` would leave the screen blank.
                with explained():
                    result = editor.run(self._original, command, scratch, PurePosixPath(self._path).name)
            except CarnetError as error:
                result = error
        if isinstance(result, CarnetError):
            self._edit_inside(self._original, str(result))
        elif result.text == self._original:
            self._shell.say("Nothing was changed.")
        elif result.failed:
            self._edit_inside(result.text, "The editor ended with an error. This is what it had saved.")
        else:
            self._save(result.text)

    def _edit_inside(self, text: str, problem: str = "", line: int | None = None) -> None:
        if self._typewriter:
            self._typewriter.resume(problem, line)
        else:
            title = f"{self._skill.name}/{self._path}"
            self._typewriter = Typewriter(title, text, self._save, self._leave, problem=problem)
            self._shell.open_dialog(self._typewriter)

    def _save(self, text: str, *, overrule: bool = False) -> None:
        def job(book: Book) -> Saved:
            library = Library.of(book)
            if overrule:
                self._skill = changing.current(library, self._skill)
            return changing.edit(library, self._skill, self._path, text, trust=self._trust)

        def done(saved: Saved) -> None:
            self._close()
            self._saved(saved)

        self._view.desk.ask(self._view, job, done, failed=partial(self._refused, text))

    def _refused(self, text: str, error: CarnetError) -> None:
        def trusting(level: str) -> None:
            self._trust = level
            self._save(text)

        if isinstance(error, NeedsTrust):
            raising = Choice[Step](partial(trusting, error.level), f"Raise it to {error.level}, and save")
            self._ask(text, raising, f"Not saved: {error.reason}.")
        elif isinstance(error, Conflict):
            overruling = Choice[Step](partial(self._save, text, overrule=True), "Save mine over theirs")
            self._ask(text, overruling, f"Not saved: {error.reason}. Theirs stays in the history.")
        else:
            self._edit_inside(text, str(error), error.line if isinstance(error, SecretInSkill) else None)

    def _leave(self, text: str) -> None:
        if text == self._original:
            self._close()
        else:
            self._ask(text, Choice(partial(self._save, text), "Save it"))

    def _ask(self, text: str, saving: Choice[Step], body: str = "") -> None:
        again = partial(self._edit_inside, text)
        choices = [
            Choice[Step](again, "Edit it again"),
            saving,
            Choice[Step](self._close, "Discard my changes"),
        ]
        self._shell.open_dialog(Menu("Not saved", choices, lambda step: step(), body=body, cancelled=again))

    def _close(self) -> None:
        if self._typewriter:
            self._typewriter.close()
