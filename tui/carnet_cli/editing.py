"""The steps that `edit`, `merge` and `skill edit` share when they open a text in the user's editor."""

from __future__ import annotations

import os
import shutil

import click

from carnet.errors import CarnetError, Invalid
from carnet.notebook.book import Book
from carnet_cli import output
from carnet_tui import editor


def find_editor() -> str:
    program = editor.configured(os.environ) or next(filter(shutil.which, ("editor", "nano", "vi")), None)
    if program is None:
        raise Invalid("No editor was found. Set $EDITOR.")
    return program


def edit_text(book: Book, text: str, program: str, file: str) -> str | None:
    """The text as the editor saved it, or None if the editor ended with an error."""
    edited = editor.run(text, program, book.layout.scratch, file)
    return None if edited.failed else edited.text


def show_refusal(refusal: CarnetError) -> None:
    """Say why the text was not saved, and wait for a key before the editor covers the message."""
    output.warn(str(refusal))
    click.pause("Press a key to edit your text again. Leave it as it is to give up.", err=True)
