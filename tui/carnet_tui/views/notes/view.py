"""What each key of the view does. What acts on a note is imported on use, to spare the first screen."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from carnet.notebook import lookup
from carnet.notebook.filters import MOST_TRASHED_UNASKED
from carnet.notebook.lookup import Page
from carnet.notes.graph import Link
from carnet.notes.model import CheckedNote
from carnet_tui.views.note_row import LEGEND
from carnet_tui.views.notes.browser import Browser
from carnet_tui.views.notes.keys import IN_THE_TRASH, KEYS, ON_LIVE_NOTES, ON_NOTES

if TYPE_CHECKING:
    from carnet.store.chat_model import Chat
    from carnet_tui.views.notes.commands import NoteCommands


class NotesView(Browser):
    LEGEND = LEGEND
    BINDINGS = KEYS
    _commands: NoteCommands | None = None

    @property
    def commands(self) -> NoteCommands:
        from carnet_tui.views.notes.commands import NoteCommands

        self._commands = self._commands or NoteCommands(self)
        return self._commands

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        note = self.rows.current
        if action in ON_NOTES and not note:
            return False
        if action in (ON_LIVE_NOTES if self.in_trash else IN_THE_TRASH):
            return False
        match action:
            case "back":
                return bool(self.box.value) or self.in_trash or self.screen.focused is not self.rows
            case "retrace":
                return bool(self.trail)
            case "verify":
                return bool(note and (note.files or note.gone or note.freshness != "fresh"))
            case "filter" | "sort":
                return bool(self.listing.source)
            case "new":
                return self.listing.notes is not None
        return True

    def _chosen(self) -> list[CheckedNote]:
        """The notes that a key acts on. Empty while a search runs, since the list is about to change."""
        self.take_typing()
        if self.listing.searching:
            self.app.say("Still searching, so that key did nothing.", severity="warning")
            return []
        return self.targets

    def _chosen_one(self) -> CheckedNote | None:
        return self.rows.current if self._chosen() else None

    def _chosen_and_unmark(self) -> list[CheckedNote]:
        """The notes that a key acts on, with their marks cleared."""
        if notes := self._chosen():
            self._unmark(self._bulk)
        return notes

    def _unmark(self, acted_on_marks: bool) -> None:
        if acted_on_marks:
            self.rows.set_marks()

    def _counted(self, word: str) -> str:
        return f"{word} {len(self.targets):,}" if self._bulk else word

    def _single(self, word: str, offered: object = True) -> str:
        return word if offered and not self._bulk else ""

    @property
    def _bulk(self) -> bool:
        return not self.reading and bool(self.rows.marks)

    def hint_trash(self) -> str:
        return self._counted("trash")

    def hint_restore(self) -> str:
        return self._counted("restore")

    def hint_erase(self) -> str:
        return self._counted("erase")

    def hint_export(self) -> str:
        return self._counted("export")

    def hint_retype(self) -> str:
        return self._counted("retype") if self._bulk else ""

    def hint_merge(self) -> str:
        return self._counted("merge") if len(self.targets) > 1 else ""

    def hint_lock(self) -> str:
        if self.targets and all(note.locked for note in self.targets):
            return self._counted("unlock")
        return self._counted("lock") if self._bulk else ""

    def hint_pin(self) -> str:
        return self._counted("unpin" if all(note.pinned for note in self.targets) else "pin")

    def hint_undo(self) -> str:
        return "undo" if self._commands and self._commands.undo_stack.steps else ""

    def hint_show_trash(self) -> str:
        return "" if self.in_trash else "show trash"

    def hint_new(self) -> str:
        return self._single("new", not (self.in_trash or self.reading))

    def hint_edit(self) -> str:
        return self._single("edit")

    def hint_history(self) -> str:
        return self._single("history")

    def hint_verify(self) -> str:
        note = self.rows.current
        return self._single("verify", note and not note.unmerged and (note.gone or note.freshness != "fresh"))

    def hint_duplicates(self) -> str:
        if (note := self.rows.current) and note.disputed_by:
            return self._single("settle")
        return self._single("duplicates", self.pane.details and self.pane.details.duplicates)

    def hint_unmute(self) -> str:
        return self._single("unmute", self.pane.details and self.pane.details.mutes)

    def hint_links(self) -> str:
        return self._single("links", self.reading and self.has_links)

    def action_filter(self) -> None:
        from carnet_tui.views.notes import menus

        def add(term: str) -> None:
            self.search_for(f"{self.box.value.strip()} {term}".strip())
            self._focus_pane(note=False)
            if term in menus.TO_FINISH:
                self.action_search()

        self.app.open_dialog(
            menus.filters(self.listing.source, self.worker.clock(), self.listing.unseen, add)
        )

    def action_sort(self) -> None:
        from carnet_tui.views.notes import menus

        self.app.open_dialog(menus.orders(self.listing.order, self.listing.sort))

    def action_undo(self) -> None:
        self.commands.change(self.commands.undo_stack.undo)

    def action_trash(self) -> None:
        if not (notes := self._chosen()):
            return

        def trash() -> None:
            self._unmark(marked)
            self.commands.trash(notes)

        marked, loose = self._bulk, self.listing.shown.loose
        if len(notes) > MOST_TRASHED_UNASKED or (marked and any(note.id in loose for note in notes)):
            from carnet_tui.views.notes import menus

            self.app.open_dialog(menus.trash_question(notes, loose, trash))
        else:
            trash()

    def action_retype(self) -> None:
        from carnet_tui.views.notes import changes, menus

        def retype(type_word: str) -> None:
            self._unmark(marked)
            self.commands.retype(notes, type_word)

        if notes := self._chosen():
            marked = self._bulk
            self.app.open_dialog(menus.types(f"Type of {changes.named(notes)}", notes[0].type, retype))

    def action_restore(self) -> None:
        if notes := self._chosen_and_unmark():
            self.commands.restore(notes)

    def action_erase(self) -> None:
        if notes := self._chosen():
            self.commands.erase(notes)

    def action_pin(self) -> None:
        if notes := self._chosen_and_unmark():
            self.commands.pin(notes)

    def action_lock(self) -> None:
        if notes := self._chosen_and_unmark():
            self.commands.lock(notes)

    def action_merge(self) -> None:
        notes = self._chosen()
        if len(notes) > 1:
            self.commands.merge(notes)
        elif notes:
            self.app.say("Mark the notes to merge first, with space.")

    def action_export(self) -> None:
        if notes := self._chosen():
            self.commands.export(notes)

    def action_copy(self) -> None:
        if notes := self._chosen():
            self.commands.copy(notes)

    def action_copy_name(self) -> None:
        if notes := self._chosen():
            self.app.copy("\n".join(note.name for note in notes), "the names" if notes[1:] else "the name")

    def action_rename(self) -> None:
        if note := self._chosen_one():
            self.commands.rename(note)

    def action_new(self, name: str = "") -> None:
        from carnet_tui.note_edit import template

        self._open_editor(None, template(name))

    def action_edit(self) -> None:
        if note := self._chosen_one():
            self.edit(note)

    def edit(self, note: CheckedNote) -> None:
        from carnet.notebook import edits

        if note == self.pane.note and self.pane.details:  # At once, so that what is typed ahead gets there.
            self._open_editor(note, self.pane.details.text)
        else:
            self.worker.ask(
                self, partial(edits.text_of, note=note), partial(self._open_editor, note), key="edit"
            )

    def _open_editor(self, note: CheckedNote | None, text: str) -> None:
        from carnet_tui.views.notes.edit import NoteEdit

        NoteEdit(self.commands, note).start(text, self.worker.layout.scratch)

    def action_history(self) -> None:
        from carnet_tui.views.notes.history import History

        if note := self._chosen_one():
            self.app.open_dialog(History(self.commands, note))

    def action_verify(self) -> None:
        from carnet_tui.views.notes.verify_dialog import VerifyDialog

        if note := self._chosen_one():
            self.app.open_dialog(VerifyDialog(self.commands, note, self.edit))

    def action_duplicates(self) -> None:
        if note := self.rows.current:
            self.app.show_view("tidy", note.id)

    def action_all_duplicates(self) -> None:
        self.app.show_view("tidy", "duplicate")

    def action_links(self) -> None:
        note = self._chosen_one()
        if note and self.pane.details:
            self._offer_links(self.pane.details.page)
        elif note:
            self.worker.ask(self, lambda book: lookup.page(book, note), self._offer_links, key="links")

    def _offer_links(self, page: Page) -> None:
        from carnet_tui.views.notes import menus

        if page.links_out or page.links_in:
            self.app.open_dialog(menus.links(page, self.listing.notes or (), partial(self._go, page.note)))
        else:
            self.app.say("This note has no links, in or out.")

    def _go(self, source: CheckedNote, link: Link) -> None:
        if link.name is None:
            self.action_new(link.target)
        elif target := next((note for note in self.listing.notes or () if note.name == link.name), None):
            self.trail.append(source.id)
            self.reveal(target.id)
            self.refresh_bindings()
        else:
            self.app.say("That note is no longer in the notebook.", severity="warning")

    def action_unmute(self) -> None:
        if note := self._chosen_one():
            self.commands.unmute(note)

    def action_chat(self) -> None:
        from carnet.agents.chats.chat_list import of_note

        def go(chat: Chat | None) -> None:
            if chat:
                self.app.show_view("chats", chat.id)
            else:
                self.app.say("No chat wrote this note, or its chat was cleared.")

        if note := self._chosen_one():
            self.worker.ask(self, partial(of_note, note=note), go, key="chat")

    def action_graph(self) -> None:
        if note := self._chosen_one():
            self.app.show_view("graph", note.id)
