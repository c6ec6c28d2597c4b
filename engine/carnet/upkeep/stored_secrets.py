"""Storing and forgetting secrets, which belong to the home and so to every project."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from carnet.errors import Invalid, NotFound
from carnet.gate.limits import SCREENED_FILE
from carnet.gate.secrets.fingerprints import Fingerprints
from carnet.notebook.book import Book
from carnet.notes.model import Actor
from carnet.notes.text import text_in
from carnet.store.home import Home


def names(home: Home) -> list[str]:
    return Fingerprints(home.secrets).names()


def store(home: Home, by: Actor, name: str, read_value: Callable[[], str]) -> None:
    """`read_value` is called only for a person, so that an agent is never asked for a secret."""
    by.require_person("store a secret")
    value = read_value()
    home.create()
    Fingerprints(home.secrets).add(name, value)


def store_from(home: Home, by: Actor, file: Path) -> tuple[list[str], list[str]]:
    """Store each secret-looking value of a .env file. Returns their names, and why any other was skipped."""
    by.require_person("store a secret")
    stored, skipped = [], []
    values = _values_in(file)
    home.create()
    for name, value in values.items():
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


def text_from(data: bytes, source: str) -> str:
    if len(data) > SCREENED_FILE:
        raise Invalid(f"{source} is too large: the limit is {SCREENED_FILE:,} bytes.")
    if (text := text_in(data)) is None:
        raise Invalid(f"{source} is not text.")
    return text


def _values_in(file: Path) -> dict[str, str]:
    from carnet.gate.secrets.dotenv import secret_values

    try:
        with file.open("rb") as opened:
            text = text_from(opened.read(SCREENED_FILE + 1), str(file))
    except OSError as error:
        raise Invalid(f"Cannot read {file}: {error.strerror}.") from None
    if values := secret_values(text):
        return values
    raise Invalid(f"No value in {file} looks like a secret. `carnet secret add NAME` stores any value.")
