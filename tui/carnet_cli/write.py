"""Commands that write, change and remove notes."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence

import click

from carnet.errors import BadAnchor, CarnetError, Conflict, Invalid, NeedsReview, Refused, TooLarge
from carnet.gate import drafts, limits
from carnet.notebook import edits, erase, lookup, submit, trash, trays
from carnet.notebook.book import Book
from carnet.notebook.filters import MOST_TRASHED_UNASKED
from carnet.notebook.written import Written
from carnet.notes.model import TYPE_ALIASES, TYPES, Note
from carnet.notes.text import decode
from carnet_cli import output
from carnet_cli.editing import edit_text, find_editor, show_refusal
from carnet_cli.invocation import Invocation, TextCommand, command, global_option
from carnet_cli.name_completion import note_names, trashed_names
from carnet_cli.selection import change_each, chosen, confirm, where_option
from carnet_tui.formats import count


def written_line(written: Written) -> str:
    said = str(written)
    return f"{said[0].upper()}{said[1:]}."


def report_written(call: Invocation, written: Written) -> None:
    call.report(submit.record(written), written_line(written))


@command("add", cls=TextCommand)
@click.argument("text", metavar="TEXT|-")
@click.option("--name", default="", help="Its name. The same name replaces, as a new revision.")
@click.option("--type", "type_", default="", metavar="TYPE", help=f"One of: {', '.join(TYPES)}.")
@click.option("--description", default="", help="One line that says when the note matters.")
@click.option(
    "--files",
    multiple=True,
    metavar="SPEC",
    help="The code it is about: PATH::NAME, PATH:10-20 or PATH. Repeats.",
)
@click.option(
    "--trigger",
    "triggers",
    multiple=True,
    metavar="TEXT",
    help="An error, command or path glob to push it on. Repeats.",
)
@click.option("--base-revision", type=click.IntRange(0), metavar="N", help="Refuse unless the note is at N.")
@global_option
def add_command(
    call: Invocation,
    text: str,
    name: str,
    type_: str,
    description: str,
    files: Sequence[str],
    triggers: Sequence[str],
    base_revision: int | None,
) -> None:
    """Write a note. `-` reads it from standard input.

    The text may have frontmatter; the options win over it.
    """
    with call.notebook(writes=True) as book:
        if text == "-":
            data = sys.stdin.buffer.read(limits.SCREENED_FILE + 1)
            if len(data) > limits.SCREENED_FILE:
                raise TooLarge(limits.SCREENED_FILE, drafts.limit_for(book.actor), "bytes or more")
        else:
            data = os.fsencode(text)
        draft = drafts.from_text(
            decode(data),
            book.actor,
            name=name,
            type_word=type_,
            description=description,
            files=files,
            triggers=triggers,
        )
        report_written(call, submit.add(book, draft, base_revision))


@command("edit")
@click.argument("name", shell_complete=note_names)
@global_option
def edit_command(call: Invocation, name: str) -> None:
    """Edit a note in $VISUAL or $EDITOR.

    If the gate refuses the text, or the note changes meanwhile, the editor opens again on what you typed.
    """
    program = find_editor()
    with call.notebook(writes=True) as book:
        report_written(call, _edit(call, book, lookup.named(book, name), program))


def _edit(call: Invocation, book: Book, note: Note, program: str) -> Written:
    from carnet.request.steps import sync_now

    text = edits.text_of(book, note)
    refusal: CarnetError | None = None
    while True:
        typed = edit_text(book, text, program, note.file)
        if refusal and typed in (None, text) and not (typed and _agrees_to_overwrite(call, refusal)):
            raise _with_text_kept(book, note, text, refusal)
        if typed is None:
            raise Invalid("The editor ended with an error, so nothing was saved.")
        text = typed
        try:
            sync_now(book)
            return edits.save(book, note, text)
        except NeedsReview:
            raise
        except CarnetError as error:
            refusal = error
        if isinstance(refusal, Conflict):
            if not (call.at_terminal and refusal.revision):
                raise _with_text_kept(book, note, text, refusal)
            note = _show_their_change(book, note)
        show_refusal(refusal)


def _show_their_change(book: Book, note: Note) -> Note:
    from carnet.notebook import history

    current = next((each for each in book.owner_of(note).notes() if each.id == note.id), note)
    output.diff(history.diff(book, current, note.revision))
    return current


def _agrees_to_overwrite(call: Invocation, refusal: CarnetError) -> bool:
    return isinstance(refusal, Conflict) and call.agrees(
        "Save your text over theirs? Theirs stays in the history."
    )


def _with_text_kept(book: Book, note: Note, text: str, refusal: CarnetError) -> CarnetError:
    if isinstance(refusal, BadAnchor):
        refusal = Refused(f"cannot anchor to {refusal.spec}: {refusal.cause}", "")
    if isinstance(refusal, Refused) and (item := trays.keep_text(book, text, note.file, refusal)):
        return Refused(
            refusal.reason, f"Your text is kept in Refused: `carnet trays release {item.id}` saves it."
        )
    return refusal


@command("rename")
@click.argument("name", shell_complete=note_names)
@click.argument("new_name")
@global_option
def rename_command(call: Invocation, name: str, new_name: str) -> None:
    """Rename a note. Links to its old name keep working."""
    with call.notebook(writes=True) as book:
        old = lookup.named(book, name)
        note = edits.rename(book, old, new_name).note
        call.report({"name": note.name, "revision": note.revision}, f'"{old.name}" is now "{note.name}".')


@command("retype", epilog=f"The types are: {', '.join(TYPES)}.")
@click.argument("type_", metavar="TYPE", type=click.Choice((*TYPES, *TYPE_ALIASES), case_sensitive=False))
@click.argument("names", nargs=-1, metavar="NAME...", shell_complete=note_names)
@where_option
@global_option
def retype_command(call: Invocation, type_: str, names: Sequence[str], where: str | None) -> None:
    """Give notes another type.

    Their text and anchors stay, and `carnet rollback` undoes it.
    """

    def retype(note: Note) -> tuple[object, str]:
        try:
            written = edits.retype(book, note, type_)
        except NeedsReview as waiting:
            return submit.waiting_record(note.name), str(waiting)
        now = "was already" if written.outcome == "unchanged" else "is now"
        return submit.record(written), f'"{note.name}" {now} of type {written.note.type}.'

    with call.notebook(writes=True) as book:
        change_each(call, chosen(book, names, where), retype, single=False)


@command("pin")
@click.argument("names", nargs=-1, metavar="NAME...", shell_complete=note_names)
@click.option("--off", is_flag=True, help="Unpin it.")
@where_option
@global_option
def pin_command(call: Invocation, names: Sequence[str], off: bool, where: str | None) -> None:
    """Put a note first in what agents are given."""

    def pin(note: Note) -> tuple[object, str]:
        edits.pin(book, note, pinned=not off)
        return {"name": note.name, "pinned": not off}, f'{"Unpinned" if off else "Pinned"} "{note.name}".'

    with call.notebook(writes=True) as book:
        change_each(call, chosen(book, names, where), pin, single=len(names) == 1)


@command("rm", asks=True)
@click.argument("names", nargs=-1, metavar="NAME...", shell_complete=note_names)
@click.option("--purge", is_flag=True, help="Erase them and their history for good, from the trash too.")
@where_option
@global_option
def rm_command(call: Invocation, names: Sequence[str], purge: bool, where: str | None) -> None:
    """Move notes to the trash.

    --where selects among the live notes. It asks before it trashes more than 20, or erases any.
    """
    with call.notebook(writes=True) as book:
        notes = chosen(book, names, where, find=lookup.live_or_trashed if purge else None)
        if purge:
            if names and os.isatty(0):
                call.confirm(f"Erase {count(len(notes), 'note')} with all history? It cannot be undone.")
            elif notes and not names:
                confirm(call, notes, f"erase {count(len(notes), 'note')} for good, with all history")
            if notes:
                erase.purge(book, notes)
            lines = [f'Erased "{note.name}" and its history.' for note in notes]
        else:
            if not names and len(notes) > MOST_TRASHED_UNASKED:
                confirm(call, notes, f"move {count(len(notes), 'note')} to the trash")
            notes = trash.remove(book, notes)
            lines = [f'Moved "{note.name}" to the trash. `carnet restore` brings it back.' for note in notes]
        call.report([{"name": note.name} for note in notes], *lines)


@command("restore")
@click.argument("names", nargs=-1, metavar="NAME...", shell_complete=trashed_names)
@where_option
@global_option
def restore_command(call: Invocation, names: Sequence[str], where: str | None) -> None:
    """Bring a note back from the trash."""

    def restore(trashed: Note) -> tuple[object, str]:
        note = trash.restore(book, trashed)
        beside = "" if note.name == trashed.name else f' as "{note.name}", since another note has its name'
        return {"name": note.name, "revision": note.revision}, f'Restored "{trashed.name}"{beside}.'

    with call.notebook(writes=True) as book:
        change_each(call, chosen(book, names, where, trashed=True), restore, single=len(names) == 1)
