"""Commands that find and show notes."""

from __future__ import annotations

from collections.abc import Sequence

import click

from carnet.notebook import reading
from carnet.notebook.book import Book
from carnet.notes.model import TYPE_ALIASES, TYPES, Note
from carnet.serve.records import note_record, page_record
from carnet_cli import output
from carnet_cli.context import Invocation, command
from carnet_tui.words import age, ago

_TYPE = click.Choice((*TYPES, *TYPE_ALIASES), case_sensitive=False)


@command("list")
@click.option("--type", "type_", type=_TYPE, metavar="TYPE", help="Only notes of this type.")
@click.option("--agent", metavar="LABEL", help="Only notes whose current text is this author's.")
@click.option("--trash", is_flag=True, help="List the trash instead.")
def list_command(call: Invocation, type_: str | None, agent: str | None, trash: bool) -> None:
    """List the notes: pinned ones, then the newest."""
    wanted = reading.Filter(type_, agent)
    with call.notebook() as book:
        if trash:
            book.require_person("read the trash")
        notes = (
            list(filter(wanted.admits, book.ledger.notes.trash())) if trash else reading.notes(book, wanted)
        )
        nothing = "The trash is empty." if trash else "No notes yet. `carnet add` writes one."
        _report(call, book, notes, "No note matches." if type_ or agent else nothing)


@command("search", context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("words", nargs=-1, required=True)
@click.option(
    "--limit", type=click.IntRange(1, 10**6), default=10, metavar="N", help="At most N. [default: 10]"
)
def search_command(call: Invocation, words: Sequence[str], limit: int) -> None:
    """Find notes by their words, best first.

    Whole questions, identifiers and paths all work. There are no operators.
    """
    from carnet.notebook import find

    with call.notebook() as book:
        with output.progress("Indexing") as progress:
            find.prepare(book, progress)
        _report(call, book, find.search(book, " ".join(words), limit=limit), "No note matches.")


@command("show")
@click.argument("name")
def show_command(call: Invocation, name: str) -> None:
    """Print one note, with its links."""
    with call.notebook() as book:
        page = reading.page(book, reading.resolve(book, name))
        if call.json:
            output.dump(page_record(book, page))
            return
        note, content = page.note, page.content
        kind = (
            note.type if content.type_word.casefold() == note.type else f"{note.type} ({content.type_word})"
        )
        output.say(note.name, bold=True)
        facts = f"{kind}, revision {note.revision}, by {note.author} {ago(book.clock() - note.updated)}"
        output.say(facts + ", pinned" * note.pinned, *filter(None, [note.description]), "", content.body)
        lines = [f"Files  {spec}" for spec in note.files]
        lines += [f"->  {link.name or f'{link.target} (missing)'}" for link in page.links_out]
        lines += [f"<-  {source}" for source in page.links_in]
        if lines:
            output.say("", *lines)


def _report(call: Invocation, book: Book, notes: Sequence[Note], nothing: str) -> None:
    if call.json:
        output.dump([note_record(book, note) for note in notes])
    elif notes:
        now = book.clock()
        rows = [
            ("^ " * n.pinned + n.name, n.type, n.author, age(now - n.updated), n.summary[:100]) for n in notes
        ]
        output.say(*output.table(rows))
    else:
        output.warn(nothing)
