"""`carnet session`: what each run of an agent did, and taking it back."""

from __future__ import annotations

from collections.abc import Sequence

import click

from carnet.notebook import sessions
from carnet.notebook.pushes import Pushed
from carnet.serve.records import moment
from carnet.upkeep import undo
from carnet.upkeep.session_report import Activity, every_session, misses, pushed_to
from carnet_cli import output
from carnet_cli.invocation import Invocation, command, group
from carnet_tui.formats import count, cue, several

_WOULD = {
    "trashed": "would trash",
    "reverted": "would revert",
    "restored": "would restore",
    "spared": "would spare",
    "refused": "would refuse",
    "removed": "would remove",
}


@group("session")
def session_command(call: Invocation) -> None:
    """List sessions, show one, or undo one."""
    click.get_current_context().invoke(_list)


@command("list", under=session_command)
def _list(call: Invocation) -> None:
    """List the sessions, newest first."""
    with call.request() as request:
        found = sorted(every_session(request.book), key=lambda each: -each.session.started)
    with_branch = several(each.session.branch for each in found)
    rows = [_row(each, with_branch) for each in found]
    call.report(
        list(map(_record, found)),
        *output.table(rows) or ["No sessions yet. `carnet run -- COMMAND` starts one."],
    )


@command("show", under=session_command)
@click.argument("session_id", metavar="ID")
def _show(call: Invocation, session_id: str) -> None:
    """Show the notes that were pushed to a session, and its searches that found nothing."""
    with call.request() as request:
        book = request.book
        session = sessions.find(book, session_id)
        activity = next(each for each in every_session(book) if each.session.id == session.id)
        pushed, missed = pushed_to(book, session), misses(book, session)
    record = {
        "pushes": list(map(_push_record, pushed)),
        "misses": [{"time": moment(each.time), "query": each.query} for each in missed],
    }
    call.report(
        _record(activity) | record,
        *output.table([_row(activity, bool(session.branch))]),
        *_section("Was pushed", list(map(_push_row, pushed))),
        *_section("Searches that found nothing", [(output.when(each.time), each.query) for each in missed]),
    )


@command("undo", under=session_command)
@click.argument("session_id", metavar="ID")
@click.option("--dry-run", is_flag=True, help="Say what would happen, and change nothing.")
def _undo(call: Invocation, session_id: str, dry_run: bool) -> None:
    """Undo all that a session wrote, replaced or trashed.

    What others have changed since is spared. Nothing is erased: its texts stay in the history and the trash.
    """
    with call.notebook(writes=not dry_run) as book:
        session = sessions.find(book, session_id)
        steps = undo.plan(book, session) if dry_run else undo.undo(book, session)
    said = list(map(undo.described, steps))
    rows = [(_WOULD[action] if dry_run else action, name, reason) for name, action, reason in said]
    call.report(
        [{"name": name, "action": action, "reason": reason} for name, action, reason in said],
        *output.table(rows) or [f"{session.id} has left nothing to undo."],
    )


def _section(title: str, rows: Sequence[Sequence[str]]) -> list[str]:
    if not rows:
        return ["", f"{title}: none"]
    return ["", f"{title}:", *output.table([("", *row) for row in rows])]


def _push_record(pushed: Pushed) -> dict[str, object]:
    push = pushed.push
    what = {"name": pushed.name or None, "moment": push.kind, "cue": push.cue or None}
    return {"time": moment(push.time), **what, "muted": pushed.is_muted}


def _push_row(pushed: Pushed) -> tuple[str, ...]:
    name = pushed.name or "(no longer in the notebook)"
    return output.when(pushed.push.time), f"{name} (muted)" if pushed.is_muted else name, cue(pushed.push)


def _record(activity: Activity) -> dict[str, object]:
    session = activity.session
    times = {
        "started": session.started,
        "ended": session.ended,
        "last_read": activity.last_read,
        "last_write": activity.last_write,
    }
    who = {
        "id": session.id,
        "agent": session.agent,
        "checkout": session.checkout,
        "branch": session.branch or None,
        "pane": session.pane or None,
    }
    counts = {"writes": activity.writes, "refusals": activity.refusals}
    return {**who, **{key: time and moment(time) for key, time in times.items()}, **counts}


def _row(activity: Activity, with_branch: bool) -> tuple[str, ...]:
    session = activity.session
    did = count(activity.writes, "write")
    if activity.refusals:
        did += f", {activity.refusals} refused"
    return (
        session.id,
        output.when(session.started),
        "ended" if session.ended else "open",
        did,
        *([session.branch] if with_branch else []),
        str(session.checkout),
    )
