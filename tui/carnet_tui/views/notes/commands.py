"""Handing changes to the worker, and telling the person what became of them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from carnet.errors import CarnetError, Invalid
from carnet.notebook import edits, pushes
from carnet.notebook.book import Book
from carnet.notebook.pushes import Mute
from carnet.notes.model import CheckedNote
from carnet_tui.dialogs import Choice, Confirm, Menu, Prompt
from carnet_tui.formats import age, count, cue, mute_outcome
from carnet_tui.notebook_worker import Failed
from carnet_tui.views.notes import changes
from carnet_tui.views.notes.browser import Browser
from carnet_tui.views.notes.changes import Change, Done, UndoStack, named


class NoteCommands:
    def __init__(self, view: Browser) -> None:
        self.view, self.app, self.worker = view, view.app, view.worker
        self.undo_stack = UndoStack()
        self._exported_to = "carnet-notes"

    def change(self, change: Change, *, failed: Failed | None = None) -> None:
        self.worker.change(
            self.view,
            lambda book: self.undo_stack.record(change(book)),
            self.report,
            failed=failed or self._fail,
        )

    def report(self, done: Done) -> None:
        self.app.clear_notifications()  # Or a run of keys would bury the screen in toasts.
        self.app.say(done.said, severity="warning" if done.partly else "information")
        if done.partly:
            self.view.listing.relist()
        self.view.listing.expect(done.notes)
        self.view.refresh_bindings()

    def trash(self, notes: Sequence[CheckedNote], why: str = "") -> None:
        self._take_away(partial(changes.remove, why=why), notes)

    def restore(self, notes: Sequence[CheckedNote]) -> None:
        self._take_away(changes.restore, notes)

    def pin(self, notes: Sequence[CheckedNote]) -> None:
        self.change(partial(changes.pin, notes))

    def retype(self, notes: Sequence[CheckedNote], type_word: str) -> None:
        self.change(partial(changes.retype, notes, type_word))

    def lock(self, notes: Sequence[CheckedNote]) -> None:
        """Lock them, unless all are locked."""
        self.change(partial(changes.lock, notes))

    def merge(self, notes: Sequence[CheckedNote]) -> None:
        """Ask which note to keep, and open the joined text."""
        from carnet_tui.merge_flow import Merged, MergeFlow

        def done(result: Merged) -> None:
            self.view.rows.set_marks()
            self.report(self.undo_stack.record(changes.merged(result)))

        def into(keep: CheckedNote) -> None:
            MergeFlow(self.app, keep, [note for note in notes if note is not keep], done).open()

        now, notes = self.worker.clock(), sorted(notes, key=lambda note: note.created)
        choices = [Choice(note, note.name, note.summary, age(now - note.updated)) for note in notes]
        body = "The others' texts join it, and their names lead to it."
        self.app.open_dialog(Menu(f"Merge {named(notes)} into", choices, into, body=body))

    def _take_away(
        self, change: Callable[[Sequence[CheckedNote], Book], Done], notes: Sequence[CheckedNote]
    ) -> None:
        """Run a change that takes these notes off the list, and take them off at once."""
        self.view.listing.drop(notes)
        self.change(partial(change, notes))

    def erase(self, notes: Sequence[CheckedNote]) -> None:
        body = f"Erase {named(notes)} with all history? It cannot be undone."
        erase = partial(self._take_away, changes.erase, notes)
        self.app.open_dialog(Confirm("Erase for good", body, erase, verb="erase", danger=True))

    def rename(self, note: CheckedNote, typed: str | None = None, problem: str = "") -> None:
        def then(name: str) -> None:
            job = partial(changes.rename, note, name)
            self.change(job, failed=lambda error: self.rename(note, name, str(error)))

        value = note.name if typed is None else typed
        body = "Links to the old name keep working."
        self.app.open_dialog(Prompt("Rename", body, then, value=value, problem=problem, verb="rename"))

    def unmute(self, note: CheckedNote) -> None:
        """Ask on which of its muted cues the note may be pushed again."""

        def allow(mute: Mute) -> None:
            said = mute_outcome(note.name, mute, is_muted=False)
            job = partial(pushes.mute, push=mute, muted=False)
            self.worker.change(self.view, job, lambda _: self.app.say(said))
            self.view.pane.read()

        def offer(mutes: Sequence[Mute]) -> None:
            if mutes:
                self.app.open_dialog(Menu("Unmute", [Choice(each, cue(each)) for each in mutes], allow))
            else:
                self.app.say("This note is not muted on any cue.")

        self.worker.ask(self.view, partial(pushes.mutes_of, note_id=note.id), offer, key="mutes")

    def copy(self, notes: Sequence[CheckedNote]) -> None:
        self.worker.ask(
            self.view,
            lambda book: "\n".join(edits.text_of(book, note) for note in notes),
            lambda text: self.app.copy(text, named(notes)),
        )

    def export(self, notes: Sequence[CheckedNote], typed: str | None = None, problem: str = "") -> None:
        prompt = Prompt(
            f"Export {count(len(notes), 'note')}",
            "To a folder, which `carnet import` reads back, or to one file to read, ending in .md.",
            partial(self._export, notes, frozenset()),
            value=self._exported_to if typed is None else typed,
            check=lambda path: None if path.strip() else "Name a folder or a file.",
            problem=problem,
            verb="export",
        )
        self.app.open_dialog(prompt)

    def _export(self, notes: Sequence[CheckedNote], allowed: frozenset[Path], typed: str) -> None:
        def finish(result: tuple[Path, list[Path]]) -> None:
            target, taken = result
            if not taken:
                self._exported_to = typed
                self.app.say(f"Exported {named(notes)} to {target}.")
                return
            body = "\n".join([f"This would overwrite {count(len(taken), 'file')}:", *map(str, taken)])
            again = partial(self._export, notes, frozenset(taken), typed)
            self.app.open_dialog(Confirm("Overwrite", body, again, verb="overwrite", danger=True))

        job = partial(_export, notes, self.app.folder, typed, allowed)
        self.worker.ask(self.view, job, finish, failed=lambda error: self.export(notes, typed, str(error)))

    def _fail(self, error: CarnetError) -> None:
        self.app.complain(str(error))
        self.view.listing.relist()


def _export(
    notes: Sequence[CheckedNote], folder: Path, typed: str, allowed: frozenset[Path], book: Book
) -> tuple[Path, list[Path]]:
    """Returns the target, and the files that are in the way. If there are any, nothing was written."""
    from carnet.upkeep import export

    try:
        target = (folder / Path(typed.strip()).expanduser()).resolve()
    except RuntimeError as error:
        raise Invalid(f"Cannot export to {typed}: {error}") from None
    planned = export.files(book, notes, target)
    if not allowed.issuperset(taken := export.in_the_way(planned)):
        return target, taken
    export.write(planned)
    return target, []
