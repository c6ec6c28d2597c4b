"""A note beside what became of its code: confirm it, edit it or retire it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from textual.app import ComposeResult
from textual.content import Content

from carnet.errors import CarnetError, Invalid
from carnet.evidence import anchors
from carnet.evidence.tree import Tree
from carnet.notebook import lookup, verify
from carnet.notebook.book import Book
from carnet.notes.model import Note
from carnet_tui import diffs
from carnet_tui.actions import Action, declare
from carnet_tui.dialogs import Dialog, Prompt
from carnet_tui.sanitize import shown
from carnet_tui.views.notes import changes
from carnet_tui.views.notes.changes import Done
from carnet_tui.views.notes.commands import NoteCommands
from carnet_tui.views.notes.details import body_of
from carnet_tui.views.notes.pane import verdict
from carnet_tui.widgets.label import Label
from carnet_tui.widgets.text_pane import TextPane

_ROOM_FOR_WORDS = 44


@dataclass(frozen=True)
class Case:
    note: Note
    body: str
    diffs: tuple[str, ...]
    places: tuple[str, ...]
    """Where confirming would anchor it."""
    gone: tuple[str, ...]


def case_of(note: Note, book: Book) -> Case:
    page, tree = lookup.page(book, note), Tree(book.project.folders, book.actor.checkout)
    now = {
        anchor.spec: anchors.follow(tree, note.evidence, anchor, book.ledger.passages.get(anchor.mark))
        for anchor in note.evidence.anchors
    }
    return Case(
        page.note,
        body_of(page).strip() or note.description,
        tuple(each.diff for each in verify.anchor_states(book, note) if each.diff),
        tuple(filter(None, now.values())),
        tuple(spec for spec, place in now.items() if not place),
    )


class Check(Dialog):
    BINDINGS = declare(
        "check",
        "Evidence",
        Action("confirm", "y", "It still holds: anchor it to the code as it is", "confirm", rank=10),
        Action("edit", "e", "Correct it", "edit", rank=11),
        Action("retire", "d", "Retire it to the trash", "retire", rank=12),
        Action("anchor", "a", "Anchor it somewhere else", "anchor elsewhere", rank=13),
    )

    def __init__(self, clerk: NoteCommands, note: Note) -> None:
        super().__init__(f"Check: {note.name}")
        self.frame.add_class("-large")
        self.reserved = 4
        self._clerk, self._note = clerk, note
        self._case: Case | None = None
        self._text, self._outcome = TextPane(gutter=1), Label(classes="outcome")

    def parts(self) -> ComposeResult:
        yield from (self._text, self._outcome)

    def on_mount(self) -> None:
        self._clerk.worker.ask(self, partial(_read, self._note), self._take)

    def _take(self, read: tuple[Case, Content]) -> None:
        self._case, text = read
        self._text.show(text)
        self._text.refresh(layout=True)
        if gone := self._case.gone:
            said = Content.assemble("Gone: ", shown(", ".join(gone), "$error"), ". Confirming asks where to.")
        else:
            places = ", ".join(self._case.places) or "the present commit"
            said = Content.assemble("Confirming anchors it to ", shown(places, "bold $success"))
        self._outcome.show(said)

    def hint_cancel(self) -> str:
        return "close"

    def hint_confirm(self) -> str:
        return "holds" if self.app.size.width < _ROOM_FOR_WORDS else "confirm"

    def action_confirm(self) -> None:
        if self._case and self._case.gone:
            self.action_anchor()
        elif self._case:
            self.close()
            self._clerk.change(partial(_confirm, self._case))

    def action_edit(self) -> None:
        self.close()
        self._clerk.view.edit(self._note)

    def action_retire(self) -> None:
        self.close()
        self._clerk.trash([self._note], self._note.reason or "")

    def action_anchor(self) -> None:
        if self._case:
            self.close()
            _ask_for_files(self._clerk, self._note, ", ".join(self._case.places))


def _read(note: Note, book: Book) -> tuple[Case, Content]:
    case = case_of(note, book)
    quoted = [Content(" ") + line for line in shown(case.body, lines=True).split("\n", allow_blank=True)]
    parts = [verdict(case.note), *map(diffs.coloured, case.diffs)]
    parts.append(Content("\n").join([Content.styled("The note says", "bold $primary"), *quoted]))
    return case, Content("\n\n").join(parts)


def _confirm(case: Case, book: Book) -> Done:
    now = case_of(case.note, book)
    if (now.diffs, now.places) != (case.diffs, case.places):
        raise Invalid("The code has changed again since it was shown, so nothing was confirmed. Look again.")
    return changes.verify_note(case.note, (), book)


def _ask_for_files(clerk: NoteCommands, note: Note, typed: str, problem: str = "") -> None:
    def then(answer: str) -> None:
        def failed(error: CarnetError) -> None:
            _ask_for_files(clerk, note, answer, str(error))

        clerk.change(partial(changes.verify_note, note, _specs(answer)), failed=failed)

    prompt = Prompt(
        "Where is the code now?",
        "Give PATH or PATH:10-20, with commas between several.",
        then,
        value=typed,
        check=lambda answer: None if _specs(answer) else "Name at least one file.",
        problem=problem,
        verb="anchor",
    )
    clerk.shell.open_dialog(prompt)


def _specs(typed: str) -> Sequence[str]:
    return [each.strip() for each in typed.split(",") if each.strip()]
