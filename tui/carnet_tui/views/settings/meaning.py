"""The line of Settings for search by meaning."""

from __future__ import annotations

from typing import TYPE_CHECKING

from carnet.notebook import book as notebook
from carnet.notebook import vectors
from carnet.notebook.book import Book
from carnet.search.meaning import switch
from carnet.upkeep import configure
from carnet_tui.dialogs import Confirm, Progress
from carnet_tui.formats import count
from carnet_tui.rich_formats import paragraphs
from carnet_tui.sanitize import shown
from carnet_tui.views.settings.lines import Line

if TYPE_CHECKING:
    from carnet_tui.views.settings.view import SettingsView

_LABEL = "Search by meaning"
_ABOUT = "Search also finds notes that say the same in other words, in every project. The model runs here."


def meaning(book: Book) -> list[Line]:
    shell = shown("From a shell: carnet meaning", "$muted")
    if switch.chosen(book.home) is None:
        act = _switch_on if switch.has_model(book.home) else _ask
        return [Line("meaning", _LABEL, False, paragraphs(_ABOUT, shell), act, "switch on")]
    done, notes = vectors.embedded(book)
    problem = switch.problem(book.home)
    about = paragraphs(_ABOUT, problem or f"Embedded here: {done:,} of {count(notes, 'note')}.", shell)
    value = "not working" if problem else done == notes or f"{done:,} of {notes:,}"
    return [Line("meaning", _LABEL, value, about, _switch_off, "switch off")]


def _ask(view: SettingsView) -> None:
    body = f"This downloads {switch.NAME} (24 MB) from Hugging Face, once. No note leaves this machine."
    view.app.open_dialog(Confirm(f"{_LABEL}?", body, lambda: _switch_on(view), verb="download"))


def _switch_on(view: SettingsView) -> None:
    def job(book: Book, progress: notebook.Progress) -> None:
        configure.switch_meaning(book.home, book.actor, on=True, progress=progress)

    def done(_: None) -> None:
        view.app.say("Search by meaning is on. Notes are embedded in the background.")
        view.tick()

    view.app.open_dialog(Progress("Getting the model", job, done))


def _switch_off(view: SettingsView) -> None:
    view.change(lambda book: configure.switch_meaning(book.home, book.actor, on=False))
