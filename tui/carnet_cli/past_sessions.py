"""`carnet session`: what each run of an agent did, and taking it back."""

from __future__ import annotations

import click

from carnet.serve.records import moment
from carnet.upkeep import undoing
from carnet_cli import output
from carnet_cli.context import Invocation, command, group
from carnet_tui.words import count

_WOULD = {
    "trashed": "would trash",
    "reverted": "would revert",
    "restored": "would restore",
    "spared": "would spare",
}


@group("session")
def session_command(call: Invocation) -> None:
    """List sessions, or undo one."""
    _list_sessions(call)


@command("list", under=session_command)
def _list(call: Invocation) -> None:
    """List the sessions, newest first."""
    _list_sessions(call)


@command("undo", under=session_command)
@click.argument("session_id", metavar="ID")
@click.option("--dry-run", is_flag=True, help="Say what would happen, and change nothing.")
def _undo(call: Invocation, session_id: str, dry_run: bool) -> None:
    """Undo all that a session wrote, replaced or deleted.

    What others have changed since is spared. Nothing is erased: its texts stay in the history and the trash.
    """
    with call.notebook(changes=not dry_run) as book:
        session = undoing.find(book, session_id)
        steps = undoing.plan(book, session) if dry_run else undoing.undo(book, session)
    rows = [(_WOULD[s.action] if dry_run else s.action, s.note.name, s.reason) for s in steps]
    call.report(
        [{"name": step.note.name, "action": step.action, "reason": step.reason} for step in steps],
        *output.table(rows) or [f"{session.id} has left nothing to undo."],
    )


def _list_sessions(call: Invocation) -> None:
    with call.notebook() as book:
        sessions, writes = book.ledger.sessions.every(), book.ledger.notes.written_by_session()
    records = [
        {"id": each.id, "agent": each.agent, "checkout": each.checkout, "started": moment(each.started)}
        | {"ended": moment(each.ended) if each.ended else None, "writes": writes.get(each.id, 0)}
        for each in sessions
    ]
    rows = [
        (
            s.id,
            output.when(s.started),
            "ended" if s.ended else "open",
            count(writes.get(s.id, 0), "write"),
            str(s.checkout),
        )
        for s in sessions
    ]
    call.report(records, *output.table(rows) or ["No sessions yet. `carnet run -- COMMAND` starts one."])
