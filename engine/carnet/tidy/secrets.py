"""Suggestions for stored notes that the secret screen would refuse today. None of them holds the value."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from carnet.errors import Invalid, NotFound, ScreenUnavailable
from carnet.notebook import secret_findings
from carnet.notebook.book import Book
from carnet.notebook.intent import Intent
from carnet.notes.model import CheckedNote, Content, Note
from carnet.tidy.model import Suggestion


def suggestions(book: Book, notes: Sequence[CheckedNote]) -> Iterator[Suggestion]:
    try:
        found = secret_findings.findings(book)
    except ScreenUnavailable:
        return  # `sync` and `doctor` report it, and the other suggestions do not need the screen.
    for note in notes:
        if finding := found.get(note.id):
            shown = replace(note, name=finding.name, description="", excerpt="")
            yield Suggestion(
                finding.suggestion, "secret", (shown,), finding.reason, ("cut", "trash", "dismiss")
            )


def are_clean(book: Book, notes: Sequence[Note]) -> bool:
    """Whether the screen has run on these notes just now, and found nothing."""
    from carnet.notebook.stored_texts import match

    try:
        return not any(match(book, book.ledger.notes.get(note.id) or note) for note in notes)
    except (ScreenUnavailable, NotFound):
        return False


def masked_content(book: Book, note: Note) -> Content:
    """The note's latest text, with `[erased]` for each value."""
    from carnet.notebook.stored_texts import match

    note = book.ledger.notes.get(note.id) or note
    content = book.content(note)
    if not (found := match(book, note)):
        return content
    texts = {key: found.masked(text) for key, text in vars(content).items() if text and isinstance(text, str)}
    return replace(content, files=tuple(map(found.masked, content.files)), **texts)


def cut(book: Book, note: Note) -> None:
    """Make the masked text the note's next revision, and drop its other names that hold a value."""
    from carnet.notebook.stored_texts import match
    from carnet.notebook.write import revise, untaken_name

    if not (found := match(book, note)):
        raise Invalid("The screen finds nothing in that note now, so nothing was changed.")
    if not found.is_complete:
        raise Invalid("That note holds too many values to cut out. Edit it, or move it to the trash.")
    content = masked_content(book, note)
    if content.name != note.name:
        content = replace(content, name=untaken_name(book, content.name))
    with book.writing():
        intent = Intent(note, note.evidence, "edit", credit=note.author, replaces_latest=True)
        note = revise(book, content, intent).note
        aliases = tuple(each for each in note.aliases if found.masked(each) == each)
        paths = tuple(each for each in note.paths if found.masked(each) == each)
        stem = note.stem if found.masked(note.stem) == note.stem else ""
        note = replace(note, aliases=aliases, paths=paths, stem=stem)
        book.ledger.notes.put(note)
        if match(book, note):
            raise Invalid("The value cannot be cut out of that note. Edit it, or move it to the trash.")
