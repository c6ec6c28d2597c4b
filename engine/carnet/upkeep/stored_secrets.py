"""Storing and forgetting secrets, which belong to the home and so to every project."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from carnet.errors import Invalid, NotFound
from carnet.gate.limits import SCREENED_FILE
from carnet.gate.secrets.fingerprints import Fingerprints, Table, visible
from carnet.gate.secrets.masks import ERASED
from carnet.notebook.book import Book
from carnet.notes.model import Actor
from carnet.notes.render import render
from carnet.notes.text import text_in
from carnet.store.home import Home

_MOST_NAMED = 100


def names(home: Home) -> list[str]:
    return Fingerprints(home.secrets).names()


def store(home: Home, by: Actor, name: str, read_value: Callable[[], str]) -> None:
    """`read_value` is called only for a person, so that an agent is never asked for a secret."""
    by.require_person("store a secret")
    value = read_value()
    home.create()
    Fingerprints(home.secrets).add(name, value)


@dataclass(frozen=True)
class EnvFile:
    values: Mapping[str, str] = field(repr=False)
    """The generated or password-like ones, by name."""
    left_out: Sequence[str]
    """The names of the others."""

    @property
    def about_left_out(self) -> str:
        if not self.left_out:
            return ""
        more = f" and {len(self.left_out) - _MOST_NAMED:,} more" if self.left_out[_MOST_NAMED:] else ""
        named = ", ".join(self.left_out[:_MOST_NAMED])
        return (
            f"Left out, as too short or not like a key or a password: {named}{more}. "
            "`carnet secret add NAME` stores any value."
        )


def read_file(file: Path) -> EnvFile:
    """Raises `Invalid` if it cannot be read, or has no value to store."""
    from carnet.gate.secrets import dotenv

    try:
        with file.open("rb") as opened:
            text = text_from(opened.read(SCREENED_FILE + 1), str(file))
    except OSError as error:
        raise Invalid(f"Cannot read {file}: {error.strerror}.") from None
    found = EnvFile(dotenv.secret_values(text), dotenv.left_out(text))
    if not found.values:
        advice = found.about_left_out or "`carnet secret add NAME` stores any value."
        raise Invalid(f"No value in {file} looks like a secret. {advice}")
    return found


def notes_holding(books: Iterable[Book], by: Actor, file: EnvFile) -> list[str]:
    """A line for each live note that storing the file's values would move to Quarantine."""
    by.require_person("store a secret")
    table, lines = Table.of(file.values), []
    for book in books:
        for note in book.notes():
            if found := table.find(visible(render(book.content(note)))):
                name = ERASED if table.find(visible(note.name)) else note.name
                lines.append(f'"{name}" in {book.project.name} holds {found[0]}')
    return lines


def store_from(home: Home, by: Actor, file: EnvFile) -> tuple[list[str], list[str]]:
    """Store the file's values. Returns their names, and why any of them was skipped."""
    by.require_person("store a secret")
    stored, skipped = [], []
    home.create()
    for name, value in file.values.items():
        try:
            Fingerprints(home.secrets).add(name, value)
            stored.append(name)
        except Invalid as error:
            skipped.append(str(error))
    return stored, skipped


def forget(home: Home, by: Actor, name: str) -> None:
    by.require_person("forget a stored secret")
    if not Fingerprints(home.secrets).remove(name):
        raise NotFound("stored secret", name, "`carnet secret list` shows them.")


def allow(book: Book, read_value: Callable[[], str]) -> None:
    """Let a harmless value past the screen. `read_value` gives the value, or the line that holds it."""
    book.require_person("allow a value past the secret screen")
    value = read_value()
    hit = book.screen.check(value)
    Fingerprints(book.home.secrets).allow(hit.value if hit else value)


def allow_unexplained(book: Book, text: str) -> None:
    """Let the strings in this text that the screen is only unsure of past it."""
    book.require_person("allow a value past the secret screen")
    for _ in book.screen.suspects(text):
        hit = book.screen.check(text)
        if not (hit and hit.is_unsure):
            return
        Fingerprints(book.home.secrets).allow(hit.value)


def text_from(data: bytes, source: str) -> str:
    if len(data) > SCREENED_FILE:
        raise Invalid(f"{source} is too large: the limit is {SCREENED_FILE:,} bytes.")
    if (text := text_in(data)) is None:
        raise Invalid(f"{source} is not text.")
    return text
