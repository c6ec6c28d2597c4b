"""The lines of Settings for stored secrets. A value is never shown, and never kept for a second try."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from carnet.notebook import book as notebook
from carnet.notebook.book import Book
from carnet.request import all_projects
from carnet.upkeep import stored_secrets
from carnet_tui.dialogs import Confirm, Progress, Prompt
from carnet_tui.formats import count
from carnet_tui.rich_formats import paragraphs, typed_path
from carnet_tui.views.settings.lines import Line

if TYPE_CHECKING:
    from carnet_tui.views.settings.view import SettingsView

_KEPT = "Only its length and a keyed fingerprint are kept."
_ERASED = "Notes that hold it already go to Quarantine, and it is erased from their history."
_FROM_FILE = "Stores each value in the file that looks like a secret."


def secrets(book: Book) -> list[Line]:
    stored = paragraphs("No note that holds this value gets in, in any project.", _KEPT)
    adding = paragraphs("Name a value that must never get in, in any project.", _KEPT, _ERASED)
    return [
        *(
            Line(f"secret {name}", name, "stored", stored, partial(_forget, name), "forget")
            for name in stored_secrets.names(book.home)
        ),
        Line("add secret", "Add a secret", "", adding, _ask_name, "add"),
        Line(
            "add secrets",
            "Add from a .env file",
            "",
            paragraphs(_FROM_FILE, _KEPT, _ERASED),
            _ask_file,
            "add",
        ),
    ]


def _ask_name(view: SettingsView, name: str = "", problem: str = "") -> None:
    def ask_value(name: str) -> None:
        def then(value: str) -> None:
            def store(book: Book) -> tuple[list[str], list[str]]:
                stored_secrets.store(book.home, book.actor, name.strip(), lambda: value)
                return [name.strip()], []

            _store(view, store, partial(_ask_name, view, name))

        body = paragraphs(f"It is not shown. {_KEPT}", _ERASED)
        view.app.open_dialog(Prompt("The secret's value", body, then, masked=True, verb="store"))

    def check(typed: str) -> str | None:
        return None if typed.strip() else "Give it a name."

    body = "Its name, such as DB_PASSWORD. The value comes next."
    view.app.open_dialog(
        Prompt("Add a secret", body, ask_value, value=name, check=check, problem=problem, verb="next")
    )


def _ask_file(view: SettingsView, value: str = ".env", problem: str = "") -> None:
    def then(typed: str) -> None:
        path = typed_path(typed, view.worker.actor.checkout)
        _store(
            view,
            lambda book: stored_secrets.store_from(book.home, book.actor, path),
            partial(_ask_file, view, typed),
        )

    body = paragraphs(f"{_FROM_FILE} The path starts in the project's folder.", _ERASED)
    view.app.open_dialog(Prompt("Add from a file", body, then, value=value, problem=problem, verb="store"))


def _store(
    view: SettingsView, store: Callable[[Book], tuple[list[str], list[str]]], again: Callable[[str], object]
) -> None:
    def job(book: Book, progress: notebook.Progress) -> tuple[str, list[str]]:
        stored, skipped = store(book)
        erased = all_projects.erase_stored_secrets(book.home, progress)
        moved = f" {count(erased.quarantined, 'item')} went to Quarantine." if erased.quarantined else ""
        moved += f" It was erased from the skills: {', '.join(erased.skills)}." if erased.skills else ""
        problems = [f"Skipped one entry: {reason}" for reason in skipped]
        problems += [f"It is not yet erased from {name}: {why}" for name, why in erased.failures.items()]
        return f"Stored {', '.join(stored) or 'nothing'}.{moved}", problems

    def done(result: tuple[str, list[str]]) -> None:
        said, problems = result
        view.app.say("\n".join([said, *problems]), severity="warning" if problems else "information")
        view.tick()

    view.app.open_dialog(
        Progress("Erasing it from every project", job, done, failed=lambda error: again(str(error)))
    )


def _forget(name: str, view: SettingsView) -> None:
    def forget() -> None:
        view.change(lambda book: stored_secrets.forget(book.home, book.actor, name), f"Forgot {name}.")

    body = f"The value of {name} will get into notes again, unless it looks like a credential by itself."
    view.app.open_dialog(Confirm("Forget it?", body, forget, verb="forget", danger=True))
