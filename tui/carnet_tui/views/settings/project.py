"""The lines of Settings that are about the project as a whole."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from textual.content import Content

from carnet.notebook.book import Book
from carnet.serve.instructions import INSTRUCTIONS
from carnet.upkeep import clear, configure
from carnet_tui.dialogs import Confirm, Prompt, TypeName
from carnet_tui.formats import count
from carnet_tui.projects import whereabouts
from carnet_tui.rich_formats import listed, paragraphs
from carnet_tui.sanitize import shown
from carnet_tui.views.settings.lines import Line

if TYPE_CHECKING:
    from carnet_tui.views.settings.view import SettingsView

_ON = (
    "Agents that you start with `carnet run -- COMMAND` read the notebook and write to it. One that was "
    "running before it was switched on joins only after a restart."
)
_OFF = (
    "Nothing is taken in, agents' tools stop, and new sessions get nothing. The notes stay. A running agent "
    "keeps the paths that it has until a restart; what it writes stays Pending."
)


def project(book: Book) -> list[Line]:
    on, name = book.project.on, book.project.name
    states = [Content.assemble((f"{word}\n", "bold"), text) for word, text in (("On", _ON), ("Off", _OFF))]
    state = paragraphs(*states if on else reversed(states))
    named = paragraphs(
        "The name that you see here, and give to --project.", shown(whereabouts(book.project), "$muted")
    )
    telling = paragraphs(shown("Add this to CLAUDE.md, AGENTS.md or GEMINI.md:", "$muted"), INSTRUCTIONS)
    others = "Open another project. This works from any screen too."
    return [
        Line("on", "Carnet", on, state, partial(_switch, not on), "switch off" if on else "switch on"),
        Line("name", "Name", name, named, partial(_rename, name), "rename"),
        Line("instructions", "Instructions for agents", "", telling, _copy_instructions, "copy"),
        Line("projects", "Other projects", "", others, lambda view: view.app.action_projects(), "choose"),
    ]


def imports(_: Book) -> list[Line]:
    only_read = "The files are only read, and importing again takes only what has changed."
    memory = paragraphs(
        "Choose from the notes that Claude Code and other tools have kept for this project.", only_read
    )
    folder = paragraphs("Choose from any folder of markdown notes, such as an export.", only_read)
    return [
        Line("import", "Other tools' memory", "", memory, lambda v: v.app.action_import_claude(), "import"),
        Line("folder", "A folder of notes", "", folder, lambda v: v.app.action_import_folder(), "import"),
    ]


def team(_: Book) -> list[Line]:
    about = paragraphs(
        "Choose the notes to write to .carnet/memory, for you to commit.",
        "From then on, the notes that you pull into that folder are taken in.",
    )
    return [Line("share", "Share notes", "", about, lambda view: view.app.action_share(), "choose")]


def appearance(_: Book) -> list[Line]:
    about = "The colours, for every project. Moving through the list tries each one."
    return [Line("theme", "Theme", "", about, _choose_theme, "choose")]


def danger(_: Book) -> list[Line]:
    about = paragraphs(
        "Erases the notes, their history, the rows, the trays and what was imported. It cannot be undone.",
        "The project keeps its folders and settings. You see what goes first, and type its name.",
    )
    return [Line("clear", "Clear the notebook", "", about, _clear, "clear", danger=True)]


def _switch(on: bool, view: SettingsView) -> None:
    def switch(book: Book) -> None:
        book.project = configure.switch(book.home, book.actor, book.project.id, on=on)

    if on:
        view.change(switch, f"Carnet is on. {_ON}")
        return
    running = view.app.state.status.sessions if view.app.state else 0
    body = paragraphs(_OFF, shown(f"Running now: {count(running, 'session')}.", "bold") if running else "")
    view.app.open_dialog(Confirm("Switch Carnet off?", body, lambda: view.change(switch), verb="switch off"))


def _rename(value: str, view: SettingsView, problem: str = "") -> None:
    def then(typed: str) -> None:
        view.change(
            lambda book: configure.rename(book, typed), failed=lambda error: _rename(typed, view, str(error))
        )

    view.app.open_dialog(Prompt("Rename the project", "", then, value=value, problem=problem, verb="rename"))


def _copy_instructions(view: SettingsView) -> None:
    view.app.copy(INSTRUCTIONS, "the instructions")


def _choose_theme(view: SettingsView) -> None:
    if view.app.no_color:
        view.app.say("NO_COLOR is set, so no theme applies.")
    else:
        view.app.action_theme()


def _clear(view: SettingsView) -> None:
    def ask(found: tuple[str, clear.Holdings]) -> None:
        name, holdings = found
        erase = partial(view.change, lambda book: clear.clear(book, name), f"Cleared {name}.")
        body = listed("Erases for good:", ((each, "") for each in str(holdings).split(", ")))
        view.app.open_dialog(TypeName("Clear the notebook", body, name, erase, verb="clear"))

    view.worker.ask(view, lambda book: (book.project.name, clear.holdings(book)), ask, key="holdings")
