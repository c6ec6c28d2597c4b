"""Commands for intake: one pass, and what it left in the trays."""

from __future__ import annotations

from collections.abc import Sequence

import click

from carnet.errors import Conflict, Invalid
from carnet.notebook import release, trays
from carnet.notebook.book import Book
from carnet.request.steps import sync_now
from carnet.sources.team import team_folder, team_intake
from carnet.store.model import TrayItem
from carnet.upkeep import tray_items
from carnet.upkeep.status import status
from carnet_cli import output
from carnet_cli.invocation import Invocation, command, group
from carnet_cli.write import report_written
from carnet_tui.formats import count

_ADVICE = {
    "pending": "`carnet trays show ID` prints one; `release` accepts it, and `drop` deletes it.",
    "refused": "`carnet trays release ID` lets one in, and `carnet trays drop ID` deletes it.",
    "quarantine": "Write it again without the value, then `carnet trays drop ID`. "
    "For a false alarm, `carnet secret allow ID`.",
}


def _record(book: Book, item: TrayItem) -> dict[str, object]:
    from carnet.serve.records import moment

    path = trays.path_of(book, item) if tray_items.is_kept(book, item) else None
    what = {"id": item.id, "tray": item.tray, "reason": item.reason, "agent": item.agent}
    return {**what, "time": moment(item.time), "file": item.file or None, "path": path}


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


@command("show", under=trays_command)
@click.argument("item_id", metavar="ID")
def _show(call: Invocation, item_id: str) -> None:
    """Print an item's text, or its diff if it would replace a note. Never from Quarantine."""
    with call.notebook() as book:
        item = tray_items.require_kept(book, tray_items.find(book, item_id))
        if (text := release.preview(book, item)) is None:
            raise Invalid(f"{item.id} is not shown: {item.reason}. Its file is {trays.path_of(book, item)}.")
        call.report(_record(book, item) | {"text": text}, text)


@command("release", under=trays_command, asks=True)
@click.argument("item_id", metavar="ID")
def _release(call: Invocation, item_id: str) -> None:
    """Let an item in. It passes the gate again, with a person's limit of 32 KiB."""
    with call.notebook(writes=True) as book:
        item = tray_items.require_kept(book, tray_items.find(book, item_id))
        try:
            written = release.release(book, item)
        except Conflict:
            output.warn(release.preview(book, item) or "")
            call.confirm("That note has been written since this text arrived. Replace the newer text?")
            written = release.release(book, item, overrule=True)
        report_written(call, written)


@command("drop", under=trays_command)
@click.argument("ids", nargs=-1, required=True, metavar="ID...")
def _drop(call: Invocation, ids: Sequence[str]) -> None:
    """Delete items for good."""
    with call.notebook() as book:
        items = [tray_items.find(book, item_id) for item_id in ids]
        for item in items:
            tray_items.drop(book, item)
    call.report([{"id": item.id} for item in items], *(f"Dropped {item.id}." for item in items))
