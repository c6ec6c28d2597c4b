"""Commands for intake: one pass, and what it left in the trays."""

from __future__ import annotations

from collections.abc import Sequence

import click

from carnet.errors import CarnetError, Conflict, Invalid
from carnet.notebook import release, sessions, submit, trays
from carnet.notebook.book import Book
from carnet.notes import authors
from carnet.request.steps import sync_now
from carnet.sources.team import team_folder, team_intake
from carnet.store.model import TrayItem
from carnet.upkeep import tray_items
from carnet.upkeep.status import status
from carnet_cli import output
from carnet_cli.invocation import Invocation, command, group
from carnet_tui.formats import count

_NO_PROPOSALS = "That session has nothing waiting for review."
_ADVICE = {
    "pending": "`carnet trays show ID` prints one; `release` accepts it, and `drop` deletes it.",
    "refused": "`carnet trays release ID` lets one in, and `carnet trays drop ID` deletes it.",
    "quarantine": "Write it again without the value, then `carnet trays drop ID`. "
    "For a false alarm, `carnet secret allow ID`.",
}


def _record(book: Book, item: TrayItem) -> dict[str, object]:
    from carnet.serve.records import moment

    path = trays.path_of(book, item) if tray_items.is_kept(book, item) else None
    what = {"id": item.id, "tray": item.tray, "reason": item.reason, "agent": authors.writer_in(item.agent)}
    return {
        **what,
        "time": moment(item.time),
        "file": item.file or None,
        "path": path,
        "session": item.session or None,
    }


@command("sync")
def sync_command(call: Invocation) -> None:
    """Take in what is waiting, now.

    Every other command does so too. It ends with status 1 if something could not be taken in or screened.
    """
    with call.open() as book:
        outcome = sync_now(book, wait=2, waits_for_lock=True)
        taken = [{"name": each.note.name, "revision": each.note.revision} for each in outcome.written]
        waiting = status(book).pending
        lines = [
            *map(str, outcome.written),
            *(f"{i.tray} {i.id}: {i.reason} ({i.agent})" for i in outcome.kept),
        ]
        if waiting:
            lines.append(
                f"{count(waiting, 'file')} pending{'' if book.project.on else ': the project is off'}"
            )
        kept = [_record(book, item) for item in outcome.kept]
        call.report({"taken": taken, "kept": kept, "pending": waiting}, *lines or ["Nothing new."])
    for problem in outcome.problems:
        output.warn(problem)
    if outcome.problems:
        raise click.exceptions.Exit(1)


@group("trays")
def trays_command(call: Invocation) -> None:
    """List what is Pending, Refused or in Quarantine."""
    with call.notebook() as book:
        items = tray_items.items(book)
        if call.json:
            output.dump([_record(book, item) for item in items])
            return
        in_team = team_intake.faults(book)
        for tray, advice in _ADVICE.items():
            if inside := [item for item in items if item.tray == tray]:
                output.say(f"{tray.capitalize()} ({len(inside)})", bold=True)
                for item in inside:
                    is_kept = tray_items.is_kept(book, item)
                    where = trays.path_of(book, item) if tray == "quarantine" and is_kept else item.file
                    output.say(f"  {item.id}  {output.when(item.time)}  {item.agent}: {item.reason}")
                    output.say(*([f"            {where}"] if where else []))
                if not all(item in in_team for item in inside):
                    output.say(f"  {advice}")
                if any(item in in_team for item in inside):
                    output.say(
                        f"  Mend or remove a file of the team folder in {team_folder.PATH}, and commit that."
                    )
        if not items:
            output.say("The trays are empty.")


_ids = click.argument("ids", nargs=-1, metavar="[ID]...")
_session = click.option("--session", metavar="ID", help="All that this session has waiting for review.")


def _chosen(book: Book, ids: Sequence[str], session: str | None) -> list[TrayItem]:
    if bool(ids) == (session is not None):
        raise click.UsageError("Give either the items' ids or --session.")
    if session is None:
        return list(dict.fromkeys(tray_items.find(book, item_id) for item_id in ids))
    return trays.proposed_by(book, sessions.find(book, session).id)


def _released_record(released: release.Released) -> dict[str, object]:
    if isinstance(released, release.Removed):
        return submit.waiting_record(released.name) | {"outcome": "trashed"}
    return submit.record(released)


def _sentence(released: release.Released) -> str:
    said = str(released)
    return f"{said[0].upper()}{said[1:]}."


def report_released(call: Invocation, released: release.Released) -> None:
    call.report(_released_record(released), _sentence(released))


@command("show", under=trays_command)
@_ids
@_session
def _show(call: Invocation, ids: Sequence[str], session: str | None) -> None:
    """Print items' texts, or their diffs if they would change a note. Never from Quarantine.

    --json gives an object for one ID, and otherwise an array.
    """
    with call.notebook() as book:
        texts = {}
        for item in _chosen(book, ids, session):
            if (text := release.preview(book, tray_items.require_kept(book, item))) is None:
                raise Invalid(
                    f"{item.id} is not shown: {item.reason}. Its file is {trays.path_of(book, item)}."
                )
            texts[item] = text
        records = [_record(book, item) | {"text": text} for item, text in texts.items()]
    if call.json:
        output.dump(records[0] if len(ids) == 1 else records)
        return
    for item, text in texts.items():
        if len(ids) != 1:
            output.say(f"{item.id}  {item.file}  {item.agent}: {item.reason}", bold=True)
        if item.held and text.startswith("--- "):
            output.diff(text)
        else:
            output.say(text)
    if not texts:
        output.say(_NO_PROPOSALS)


@command("release", under=trays_command, asks=True)
@_ids
@_session
def _release(call: Invocation, ids: Sequence[str], session: str | None) -> None:
    """Let items in, oldest first. Each passes the gate again, with a person's limit of 32 KiB.

    If an item would undo a later change to its note, it asks. Of several, that item stays, and the status
    is 1. --json gives an object for one ID, and otherwise an array.
    """
    with call.notebook(writes=True) as book:
        items = [tray_items.require_kept(book, item) for item in _chosen(book, ids, session)]
        if len(ids) == 1:
            report_released(call, _release_one(call, book, items[0]))
            return
        outcomes = release.release_each(book, items)
    done = [outcome for _, outcome in outcomes if not isinstance(outcome, CarnetError)]
    call.report(list(map(_released_record, done)), *(map(_sentence, done) if items else [_NO_PROPOSALS]))
    if stayed := [(item, outcome) for item, outcome in outcomes if isinstance(outcome, CarnetError)]:
        lines = [f"{item.id} stays: {getattr(error, 'reason', error)}" for item, error in stayed]
        raise Invalid("\n".join([*lines, "`carnet trays release ID` takes one by itself, and asks."]))


def _release_one(call: Invocation, book: Book, item: TrayItem) -> release.Released:
    try:
        return release.release(book, item)
    except Conflict as conflict:
        output.warn(release.preview(book, item) or "")
        if conflict.revision is None:
            call.confirm("That note has been removed since this text arrived. Add the text as a new note?")
        elif trays.is_removal(item):
            call.confirm("That note has been written since its removal was proposed. Remove it all the same?")
        else:
            call.confirm("That note has been written since this text arrived. Replace the newer text?")
        return release.release(book, item, overrule=True)


@command("drop", under=trays_command)
@click.argument("ids", nargs=-1, required=True, metavar="ID...")
def _drop(call: Invocation, ids: Sequence[str]) -> None:
    """Delete items for good."""
    with call.notebook() as book:
        items = [tray_items.find(book, item_id) for item_id in ids]
        for item in items:
            tray_items.drop(book, item)
    call.report([{"id": item.id} for item in items], *(f"Dropped {item.id}." for item in items))
