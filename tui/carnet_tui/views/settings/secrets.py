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
_FROM_FILE = "Stores each value in the file that is generated or password-like."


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
        again = partial(_ask_file, view, typed)

        def read(book: Book, _: notebook.Progress) -> tuple[stored_secrets.EnvFile, list[str]]:
            found = stored_secrets.read_file(path)
            books = all_projects.notebooks(book.home, lambda _: None)  # Erasing reports the same faults.
            return found, stored_secrets.notes_holding(books, book.actor, found)

        def ask(result: tuple[stored_secrets.EnvFile, list[str]]) -> None:
            found, lines = result

            def store() -> None:
                _store(
                    view,
                    lambda book: stored_secrets.store_from(book.home, book.actor, found),
                    again,
                    found.about_left_out,
                )

            if lines:
                title = f"Move {count(len(lines), 'note')} to Quarantine?"
                body = paragraphs(_ERASED, "\n".join(lines))
                view.app.open_dialog(Confirm(title, body, store, verb="store", danger=True))
            else:
                store()

        view.app.open_dialog(Progress("Reading it", read, ask, failed=lambda error: again(str(error))))

    body = paragraphs(f"{_FROM_FILE} The path starts in the project's folder.", _ERASED)
    view.app.open_dialog(Prompt("Add from a file", body, then, value=value, problem=problem, verb="store"))


def _store(
    view: SettingsView,
    store: Callable[[Book], tuple[list[str], list[str]]],
    again: Callable[[str], object],
    remark: str = "",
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
        view.app.say(
            "\n".join(filter(None, [said, remark, *problems])),
            severity="warning" if problems else "information",
        )
        view.tick()

    view.app.open_dialog(
        Progress("Erasing it from every project", job, done, failed=lambda error: again(str(error)))
    )


def _forget(name: str, view: SettingsView) -> None:
    def forget() -> None:
        view.change(lambda book: stored_secrets.forget(book.home, book.actor, name), f"Forgot {name}.")

    body = f"The value of {name} will get into notes again, unless it looks like a credential by itself."
    view.app.open_dialog(Confirm("Forget it?", body, forget, verb="forget", danger=True))
