"""Writing or editing a note, from the editor to the gate. Typed text goes only when the person says so."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import partial

from carnet.errors import CarnetError, Refused, SecretFound
from carnet.notebook.book import Book
from carnet.notes.model import DEFAULT_TYPE, Content, Note
from carnet.notes.render import render
from carnet.store.home import Layout
from carnet_tui import editor
from carnet_tui.dialogs import Choice, Confirm, Menu, Viewer
from carnet_tui.dialogs.editor import EditorDialog
from carnet_tui.views.notes import save
from carnet_tui.views.notes.changes import Done
from carnet_tui.views.notes.commands import NoteCommands
from carnet_tui.views.notes.save import EditConflict

Step = Callable[[], object]


def template(name: str = "") -> str:
    named = render(Content(name, "")).split("\n")[1] if name else "name: "
    return f"---\n{named}\ndescription: \ntype: {DEFAULT_TYPE}\nfiles: []\n---\n\n"


class Aside(Viewer):
    """A diff that leads back to the question that it came from."""

    def __init__(self, title: str, diff: str, back: Step) -> None:
        super().__init__(title, diff, diff=True)
        self._back = back

    def action_cancel(self) -> None:
        self.close()
        self._back()


class Drafting:
    def __init__(self, commands: NoteCommands, note: Note | None, text: str) -> None:
        self._commands, self._app, self._note = commands, commands.app, note
        self._original = self._text = text
        self._command = editor.configured(os.environ)
        self._typewriter: EditorDialog | None = None
        self._reason = "left unsaved in the editor"
        self._ended = False

    def edit(self, problem: str = "") -> None:
        if self._typewriter:
            self._typewriter.resume(problem)
        elif self._command:
            self._edit_outside(self._command)
        else:
            title = f"Edit: {self._note.name}" if self._note else "New note"
            self._typewriter = EditorDialog(title, self._text, self._typed, self._leave, problem=problem)
            self._app.open_dialog(self._typewriter)

    def rescue(self) -> None:
        """The app is closing, and there is nobody to ask."""
        text = self._typewriter.text if self._typewriter else self._text
        if not self._ended and text != self._original:
            self._commands.worker.ask(self._app, partial(self._rescue, text))

    def _rescue(self, text: str, book: Book) -> None:
        if not self._ended:  # A save that was under way has finished by now.
            save.set_aside(text, self._reason, book)

    def _edit_outside(self, command: str) -> None:
        assert self._app.state
        scratch = Layout(self._app.home.projects / self._app.state.project.id).scratch
        file = self._note.file if self._note else "note.md"
        result = self._app.run_in_terminal(partial(editor.run, self._text, command, scratch, file))
        if isinstance(result, CarnetError):
            self._edit_inside(str(result))
        elif not result.failed:
            self._typed(result.text)
        elif result.text == self._original:
            self._end("The editor ended with an error, and nothing was changed.")
        else:
            self._text = result.text
            self._ask(
                "The editor ended with an error. This is what it had saved.", Choice(self._save, "Save it")
            )

    def _edit_inside(self, problem: str = "") -> None:
        self._command = None
        self.edit(problem)

    def _typed(self, text: str) -> None:
        self._text = text
        if text == self._original:
            self._end("Nothing was changed.")
        else:
            self._save()

    def _leave(self, text: str) -> None:
        self._text = text
        if text == self._original:
            self._end()
        else:
            self._ask("Your text has not been saved.", Choice(self._save, "Save it"))

    def _save(self) -> None:
        note, text = self._note, self._text

        def job(book: Book) -> Done | EditConflict:
            result = save.save(note, text, book)
            if isinstance(result, Done):
                self._ended = True
                self._commands.undo_stack.run(lambda _: result, book)
            return result

        self._commands.worker.change(self._commands.view, job, self._saved, failed=self._refused)

    def _saved(self, result: Done | EditConflict) -> None:
        if isinstance(result, EditConflict):
            self._reason = "a conflict with another change"
            self._decide(result)
            return
        self._end()
        if self._note is None:
            self._commands.view.show_all()
        self._commands.report(result)

    def _decide(self, conflict: EditConflict) -> None:
        def overrule() -> None:
            self._note = conflict.theirs
            self._save()

        if conflict.theirs is None:
            choices = [Choice[Step](overrule, "Save it as a new note")]
        elif conflict.theirs.trashed is not None:
            choices = [Choice(overrule, "Restore it, with my text")]
        else:
            aside = partial(Aside, "Their change" if self._note else "Theirs and yours", conflict.diff)
            choices = [
                Choice(
                    lambda: self._app.open_dialog(aside(lambda: self._decide(conflict))), "See the difference"
                ),
                Choice(overrule, "Save mine over theirs", "theirs stays in the history"),
            ]
        self._ask(conflict.said, *choices)

    def _refused(self, error: CarnetError) -> None:
        if self._typewriter:
            self._typewriter.resume(str(error), error.line if isinstance(error, SecretFound) else None)
        elif isinstance(error, Refused):
            self._ask(str(error), secret=isinstance(error, SecretFound))
        else:
            self._ask(str(error), then=Choice(self._save, "Try to save it again"))

    def _ask(
        self, problem: str, *first: Choice[Step], then: Choice[Step] | None = None, secret: bool = False
    ) -> None:
        def copy() -> None:
            self._app.copy(self._text, "your text")
            again()

        def again() -> None:
            self._ask(problem, *first, then=then, secret=secret)

        outside = self._command and not self._typewriter
        choices: list[Choice[Step] | None] = [
            *first,
            Choice(self.edit, "Edit it again"),
            Choice(self._edit_inside, "Edit it here", "built-in editor") if outside else None,
            then,
            Choice(copy, "Copy it"),
            None if secret else Choice(self._set_aside, "Keep it for later", "in Refused"),
            Choice(lambda: self._app.open_dialog(Discard(self._end, again)), "Discard it"),
        ]
        offered = [each for each in choices if each]
        cancelled = partial(self._edit_inside, problem if outside else "")
        self._app.open_dialog(
            Menu("Not saved", offered, lambda step: step(), body=problem, cancelled=cancelled)
        )

    def _set_aside(self) -> None:
        def finish(kept: bool) -> None:
            if kept:
                self._end("Your text is in the Refused tray. Releasing it there saves it.")
            else:
                self._ask("It may hold a secret, so it cannot be kept anywhere.", secret=True)

        job = partial(save.set_aside, self._text, self._reason)
        self._commands.worker.change(self._commands.view, job, finish, failed=self._refused)

    def _end(self, said: str = "") -> None:
        self._ended = True
        if self._typewriter:
            self._typewriter.close()
        if said:
            self._app.say(said)


class Discard(Confirm):
    def __init__(self, then: Step, back: Step) -> None:
        super().__init__(
            "Discard", "Discard what you typed? It cannot be undone.", then, verb="discard", danger=True
        )
        self._back = back

    def action_cancel(self) -> None:
        self.close()
        self._back()
