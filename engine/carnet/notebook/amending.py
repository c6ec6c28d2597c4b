"""A person correcting the text of a tray item before letting it in."""

from __future__ import annotations

from carnet.errors import Invalid, SecretFound, TooLarge
from carnet.gate import limits
from carnet.notebook import trays
from carnet.notebook.book import Book
from carnet.store import disk
from carnet.store.model import TrayItem


def amend(book: Book, item: TrayItem, text: str) -> None:
    """The text takes the file's place in its tray, so it is safe there whatever the gate then says."""
    book.require_person("edit a tray item")
    if item.tray == "quarantine":
        raise Invalid("What is in Quarantine is kept unchanged. Write it again without the value.")
    data = text.encode(errors="replace")
    if len(data) > limits.SCREENED_FILE:
        raise TooLarge(len(data), limits.PERSON_NOTE)
    book.screen.ready()
    with book.locked():
        if hit := book.screen.check(text):
            raise SecretFound(hit.rule, hit.line)
        disk.write_durably(trays.path_of(book, trays.find(book, item.id)), data)
