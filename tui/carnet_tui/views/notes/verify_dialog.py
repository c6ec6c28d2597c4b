"""A note beside what became of its code: verify it, edit it or trash it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from textual.app import ComposeResult
from textual.content import Content

from carnet.errors import CarnetError
from carnet.notebook import lookup, shown_notes, verify
from carnet.notebook.book import Book
from carnet.notebook.shown_notes import CodeChanges
from carnet.notes.model import CheckedNote
from carnet_tui import diffs
from carnet_tui.actions import Action, declare
from carnet_tui.dialogs import Dialog, Prompt
from carnet_tui.sanitize import shown
from carnet_tui.views.note_row import state_lines
from carnet_tui.views.notes import changes
from carnet_tui.views.notes.changes import Done
from carnet_tui.views.notes.commands import NoteCommands
from carnet_tui.views.notes.details import body_of
from carnet_tui.widgets.label import Label
from carnet_tui.widgets.text_pane import TextPane


class VerifyDialog(Dialog):
    CANCEL_HINT = "close"
    BINDINGS = declare(
        "check",
        "Evidence",
        Action(
            "verify", "y", "It still holds: anchor it to the code as it is", "verify", 10, id="check.confirm"
        ),
        Action("edit", "e", "Correct it", "edit", rank=11),
        Action("trash", "d", "Move it to the trash", "trash", rank=12, id="check.retire"),
        Action("anchor", "a", "Anchor it somewhere else", "anchor elsewhere", rank=13),
    )

    def __init__(
        self, commands: NoteCommands, note: CheckedNote, edit: Callable[[CheckedNote], object]
    ) -> None:
        super().__init__(f"Verify: {note.name}")
        self.frame.add_class("-large")
        self.reserved = 4
        self._commands, self._note, self._edit = commands, note, edit
        self._changes: CodeChanges | None = None
        self._text, self._outcome = TextPane(gutter=1), Label(classes="outcome")

    def parts(self) -> ComposeResult:
        yield from (self._text, self._outcome)

    def on_mount(self) -> None:
        self._commands.worker.ask(self, partial(_read, self._note), self._take)

    def _take(self, read: tuple[CodeChanges, Content]) -> None:
        self._changes, text = read
        self._text.show(text)
        self._text.refresh(layout=True)
        if gone := self._changes.gone:
            lead = "Not in this checkout: " if self._note.unmerged else "Gone: "
            said = Content.assemble(lead, shown(", ".join(gone), "$error"), ". Verifying asks where to.")
        else:
            places = ", ".join(self._changes.places) or "the present commit"
            lead = "Verifying clears the mark, and anchors" if self._note.gone else "Verifying anchors"
            said = Content.assemble(f"{lead} it to ", shown(places, "bold $success"))
        self._outcome.show(said)

    def action_verify(self) -> None:
        if self._changes and self._changes.gone:
            self.action_anchor()
        elif self._changes:
            self.close()
            self._commands.change(partial(_verify, self._note, self._changes))

    def action_edit(self) -> None:
        self.close()
        self._edit(self._note)

    def action_trash(self) -> None:
        self.close()
        self._commands.trash([self._note], self._note.reason or self._note.gone_mark)

    def action_anchor(self) -> None:
        if self._changes:
            self.close()
            _ask_for_files(self._commands, self._note, ", ".join(self._changes.places))


def _read(note: CheckedNote, book: Book) -> tuple[CodeChanges, Content]:
    page, code = lookup.page(book, note), shown_notes.code_changes(book, note)
    body = shown(body_of(page).strip() or note.description, lines=True)
    quoted = [Content(" ") + line for line in body.split("\n", allow_blank=True)]
    state = Content("\n").join(state_lines(page.note)) or Content.styled("Its anchors hold.", "$success")
    parts = [state, *map(diffs.coloured, code.diffs)]
    parts.append(Content("\n").join([Content.styled("The note says", "bold $primary"), *quoted]))
    return code, Content("\n\n").join(parts)


def _verify(note: CheckedNote, code: CodeChanges, book: Book) -> Done:
    return changes.verified(note, shown_notes.verify_as_shown(book, note, code))


def _ask_for_files(commands: NoteCommands, note: CheckedNote, typed: str, problem: str = "") -> None:
    def then(answer: str) -> None:
        def failed(error: CarnetError) -> None:
            _ask_for_files(commands, note, answer, str(error))

        commands.change(
            lambda book: changes.verified(note, verify.verify(book, note, _specs(answer))), failed=failed
        )

    prompt = Prompt(
        "Where is the code now?",
        "Give PATH::NAME, PATH:10-20 or PATH, with commas between several.",
        then,
        value=typed,
        check=lambda answer: None if _specs(answer) else "Name at least one file.",
        problem=problem,
        verb="anchor",
    )
    commands.app.open_dialog(prompt)


def _specs(typed: str) -> Sequence[str]:
    return [each.strip() for each in typed.split(",") if each.strip()]
