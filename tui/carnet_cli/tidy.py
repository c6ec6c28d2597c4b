"""`carnet tidy`, which lists what needs a person, and `carnet merge`."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

import click

from carnet.errors import CarnetError, Invalid
from carnet.notebook import lookup, merge, typed_text
from carnet.notebook.book import Book
from carnet.notebook.written import Written
from carnet.notes.model import Note
from carnet.notes.render import render
from carnet.tidy import prompt, queue
from carnet.tidy.model import Suggestion
from carnet_cli.editing import edit_text, find_editor, show_refusal
from carnet_cli.invocation import Invocation, command, global_option, group
from carnet_cli.name_completion import note_names
from carnet_cli.selection import where_option
from carnet_tui.formats import count

_MOST_NAMED = 4


@group("tidy")
@click.option(
    "--prompt", "as_prompt", is_flag=True, help="Print a task for an agent: check notes against the code."
)
@where_option
def tidy_command(call: Invocation, as_prompt: bool, where: str | None) -> None:
    """List what needs a person, the most harmful first.

    To settle each with one key, run `carnet` and press 0. With --where, only what is about those notes.
    """
    with call.notebook() as book:
        notes = None if where is None else lookup.to_change(book, where)
        if as_prompt:
            task = prompt.task(book, notes)
            call.report({"prompt": task}, *task.split("\n"))
        else:
            found = queue.suggestions(book, notes)
            call.report([queue.record(each) for each in found], *_lines(found))


def _lines(found: Sequence[Suggestion]) -> list[str]:
    if not found:
        return ["Nothing needs tidying."]
    lines = []
    for kind, each_of_kind in groupby(found, lambda each: each.kind):
        of_kind = list(each_of_kind)
        lines.append(f"{kind} ({len(of_kind):,})")
        for each in of_kind:
            lines += [f"  {each.id}  {_names(each.notes)}", f"  {' ' * len(each.id)}  {each.reason}"]
        if kind == "secret":
            lines.append("  These are not shared until you edit the value out, or dismiss it as no secret.")
    return [*lines, "", f"{len(found):,} to settle: run `carnet` and press 0, or `carnet tidy dismiss ID`."]


def _names(notes: Sequence[Note]) -> str:
    more = [f"and {len(notes) - _MOST_NAMED} more"] if len(notes) > _MOST_NAMED else []
    return " / ".join([*(note.name for note in notes[:_MOST_NAMED]), *more])


@command("dismiss", under=tidy_command)
@click.argument("ids", nargs=-1, required=True, metavar="ID...")
@click.option("--undo", is_flag=True, help="List them again.")
def dismiss_command(call: Invocation, ids: Sequence[str], undo: bool) -> None:
    """Take suggestions off the list, until one of their notes changes."""
    with call.notebook(writes=True) as book:
        found = queue.dismiss(book, ids, undo=undo)
        did = "Listed again" if undo else "Dismissed"
        call.report(
            [queue.record(each) for each in found], *(f"{did}: {_names(each.notes)}" for each in found)
        )


@command("merge", asks=True)
@click.argument("keep", shell_complete=note_names)
@click.argument("others", nargs=-1, required=True, metavar="OTHER...", shell_complete=note_names)
@global_option
def merge_command(call: Invocation, keep: str, others: Sequence[str]) -> None:
    """Join notes into the first, and move the others to the trash.

    It opens the joined text in $VISUAL or $EDITOR; --yes takes it as it is. The kept note gets all their
    anchors. The others' names, and the links to them, lead to it.
    """
    with call.notebook(writes=True) as book:
        kept = lookup.named(book, keep)
        going = list(dict.fromkeys(lookup.named(book, name) for name in others))
        written = merge.merge(book, kept, going) if call.yes else _merge_edited(book, kept, going)
        note = written.note
        call.report(
            {"name": note.name, "revision": note.revision, "merged": [each.name for each in going]},
            f'Merged {count(len(going), "note")} into "{note.name}", revision {note.revision}.',
        )


def _merge_edited(book: Book, kept: Note, going: Sequence[Note]) -> Written:
    from carnet.request.steps import sync_now

    text = render(merge.joined(book, kept, going))
    program, refusal = find_editor(), None
    while True:
        typed = edit_text(book, text, program, kept.file)
        if refusal and typed in (None, text):
            is_kept = typed_text.keep_unsaved(book, text, "the merge was refused")
            raise Invalid(f"Nothing was merged.{' Your text is kept in Refused.' if is_kept else ''}")
        if not (typed and typed.strip()):
            raise Invalid("The editor ended with an error or an empty text, so nothing was merged.")
        text = typed
        try:
            sync_now(book)
            return merge.merge(book, kept, going, merge.edited(book, kept, text))
        except CarnetError as error:
            refusal = error
        show_refusal(refusal)
