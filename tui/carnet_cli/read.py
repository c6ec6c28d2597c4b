"""Commands that find and show notes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import click

from carnet.notebook import alternates, checks, lookup, orders
from carnet.notebook.book import Book
from carnet.notes import properties, triggers
from carnet.notes.model import FRESHNESS, TYPE_ALIASES, TYPES, CheckedNote
from carnet.request.steps import Request
from carnet.serve.records import note_record, page_record
from carnet_cli import output
from carnet_cli.invocation import Invocation, command, global_option
from carnet_cli.name_completion import note_names
from carnet_cli.selection import where_option
from carnet_tui import formats
from carnet_tui.formats import age, ago, count

_COLOURS = {"aging": "yellow", "stale": "red"}


def _filters(function: Callable[..., None]) -> Callable[..., None]:
    """The options that become a `lookup.Filter`."""
    types = click.Choice((*TYPES, *TYPE_ALIASES), case_sensitive=False)
    for option in (
        click.option("--scope", metavar="FOLDER", help="Only notes about this sub-repository of a hub."),
        click.option("--freshness", type=click.Choice(FRESHNESS, case_sensitive=False), help="Only these."),
        click.option("--agent", metavar="LABEL", help="Only notes whose current text is this author's."),
        click.option("--type", type=types, metavar="TYPE", help="Only notes of this type."),
        where_option,
    ):
        function = option(function)
    return function


@command("list")
@_filters
@click.option(
    "--sort",
    type=click.Choice(orders.ORDERS, case_sensitive=False),
    metavar="ORDER",
    help=f"One of: {', '.join(orders.ORDERS)}. The largest and the most used come first.",
)
@click.option("--twins", is_flag=True, help="List the duplicates: notes that say nearly the same.")
@click.option("--trash", is_flag=True, help="List the trash instead.")
@global_option
def list_command(call: Invocation, sort: str | None, twins: bool, trash: bool, **filters: Any) -> None:
    """List the notes: pinned ones, then the newest, then those from unmerged work."""
    if twins and trash:
        raise click.UsageError("--twins compares live notes, so it cannot go with --trash.")
    wanted = lookup.Filter(**filters)
    with call.request() as request:
        book = request.book
        if twins:
            _report_duplicates(call, request, wanted)
            return
        if trash:
            notes, nothing = wanted.select(book, checks.trashed_notes(book)), "Nothing in the trash."
        else:
            notes, nothing = request.notes(wanted), "No notes yet. `carnet add` writes one."
        if any(filters.values()):
            nothing = "Nothing in the trash matches." if trash else "No note matches."
        _report(call, book, orders.ordered(notes, sort, orders.use_of_notes(book) if sort else {}), nothing)


@command("search", context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("words", nargs=-1, required=True)
@click.option(
    "--limit", type=click.IntRange(1, 10**6), default=10, metavar="N", help="At most N. [default: 10]"
)
@click.option("--include-stale", is_flag=True, help="Also the notes whose code has changed.")
@_filters
@global_option
def search_command(
    call: Invocation, words: Sequence[str], limit: int, include_stale: bool, **filters: Any
) -> None:
    """Find notes, best first.

    Whole questions, identifiers and paths all work. The words have no operators; --where narrows the
    search exactly. After `carnet meaning on`, other words for the same thing work too.
    """
    from carnet.notebook import search

    query, wanted = " ".join(words), lookup.Filter(**filters)
    with call.request() as request:
        book = request.book
        with output.progress("Indexing") as progress:
            search.prepare(book, progress)
        found = request.search(query, limit, wanted, stale=include_stale)
        _report(call, book, found.notes, "No note matches.")
    if found.weak and found.notes:
        output.warn("No note matches well. These are the nearest.")
    for note in found.withheld:
        output.warn(f'Withheld as stale: "{note.name}" ({note.reason})')


@command("show")
@click.argument("name", shell_complete=note_names)
@global_option
def show_command(call: Invocation, name: str) -> None:
    """Print one note, with its evidence and links.

    For a stale note it shows how the anchored code has changed.
    """
    from carnet.agents.chats.chat_list import of_note
    from carnet.notebook import verify

    with call.request() as request:
        book = request.book
        page = request.read(name)
        note, content = page.note, page.content
        from carnet.notebook import activity

        reads = activity.times_read(book, note)
        anchor_states = verify.anchor_states(book, note) if note.files else []
        diff = "\n".join(each.diff for each in anchor_states if each.diff)
        chat = of_note(book, note)
        if call.json:
            more = {"diff": diff or None, "reads": reads, "chat": chat and chat.id}
            output.dump(vars(page_record(book, page)) | more)
            return
        output.say(note.name, bold=True)
        output.say(_facts(book, page, reads))
        if formats.state(note) != "fresh":
            output.say(formats.state_and_reason(note), fg=_COLOURS.get(note.freshness))
        output.say(*_marks(book, note), fg="yellow")
        output.say(*filter(None, [note.description]), *properties.lines(content), "", content.body)
        states = {
            True: "holds",
            False: "not merged here" if note.unmerged else "changed",
            None: "not anchored",
        }
        lines = [f"Evidence  {each.spec} ({states[each.holds]})" for each in anchor_states]
        lines += [f"Trigger   {each}" for each in triggers.of(content)]
        lines += [f"->  {link.name or f'{link.target} (missing)'}" for link in page.links_out]
        lines += [f"<-  {source}" for source in page.links_in]
        lines += [f"Chat      {chat.id} (`carnet chat show {chat.id}`)"] if chat else []
        if lines:
            output.say("", *lines)
        if diff:
            output.diff(f"\n{diff}")
            if note.unmerged:
                output.say("", f"Agents are not given it here until {note.evidence.branch} is merged.")
            else:
                output.say("", "Agents are not given it. If it still holds, `carnet verify` says so.")


def _marks(book: Book, note: CheckedNote) -> list[str]:
    later = alternates.later(book, note)
    marks = [*formats.marks(note), note.disputed_mark, formats.later_revision(later) if later else ""]
    return [mark for mark in marks if mark]


def _facts(book: Book, page: lookup.Page, reads: int) -> str:
    note, word = page.note, page.content.type_word
    facts = [
        note.type if word.casefold() == note.type else f"{note.type} ({word})",
        f"revision {note.revision}",
        f"by {note.author} {ago(book.clock() - note.updated)}",
    ]
    if note.is_global:
        facts.append("global")
    if reads:
        facts.append(f"read {count(reads, 'time')}")
    if note.evidence.commit:
        facts.append(f"at {note.evidence.commit[:7]}")
    if note.evidence.branch:
        facts.append(f"on {note.evidence.branch}")
    if note.pinned:
        facts.append("pinned")
    if note.locked:
        facts.append("locked")
    return ", ".join(facts)


def _report_duplicates(call: Invocation, request: Request, wanted: lookup.Filter) -> None:
    from carnet.notebook import duplicates

    book, notes = request.book, {note.id: note for note in request.notes()}
    pairs = [(notes[a.id], notes[b.id]) for a, b in duplicates.pairs(book) if a.id in notes and b.id in notes]
    selected = {note.id for note in wanted.select(book, list(notes.values()))}
    pairs = [pair for pair in pairs if any(note.id in selected for note in pair)]
    if call.json:
        others: dict[str, list[str]] = {}
        for one, other in (*pairs, *(pair[::-1] for pair in pairs)):
            others.setdefault(one.id, []).append(other.name)
        output.dump(
            [vars(note_record(book, notes[each])) | {"twins": names} for each, names in others.items()]
        )
        return
    lines = output.table([_row(book, note) for pair in pairs for note in pair])
    for place in range(0, len(lines), 2):
        if place:
            output.say("")
        output.say(*lines[place : place + 2])
    if not pairs:
        output.warn("No note has a duplicate.")


def _report(call: Invocation, book: Book, notes: Sequence[CheckedNote], nothing: str) -> None:
    if call.json:
        output.dump([note_record(book, note) for note in notes])
    elif notes:
        output.say(*output.table([_row(book, note) for note in notes]))
    else:
        output.warn(nothing)


def _row(book: Book, note: CheckedNote) -> tuple[str, ...]:
    marks = [f"({mark})" for mark in _marks(book, note)]
    if note.freshness == "stale":
        said = [f"stale: {note.reason}", *marks]
    elif note.freshness == "aging":
        said = ["(aging)", *marks, note.summary[:92]]
    else:
        said = [*marks, note.summary[:100]]
    name = f"^ {note.name}" if note.pinned else note.name
    name = f"{name} (locked)" if note.locked else name
    return (
        f"{name} (global)" if note.is_global else name,
        note.type,
        note.author,
        age(book.clock() - note.updated),
        " ".join(said),
    )
