"""Commands for stale notes: verify them, or trash them all."""

from __future__ import annotations

from collections.abc import Sequence

import click

from carnet.errors import BadAnchor, Invalid
from carnet.notebook import submit, verify
from carnet.notes.model import Note
from carnet.tidy.model import Suggestion
from carnet.upkeep import gc
from carnet.upkeep.retention import Plan
from carnet_cli import output
from carnet_cli.invocation import Invocation, command
from carnet_cli.name_completion import note_names
from carnet_cli.selection import change_each, chosen, where_option
from carnet_cli.write import written_line
from carnet_tui.formats import count, paused


@command("verify")
@click.argument("names", nargs=-1, metavar="NAME...", shell_complete=note_names)
@click.option("--files", multiple=True, metavar="SPEC", help="Anchor it to these instead. Repeats.")
@where_option
def verify_command(call: Invocation, names: Sequence[str], files: Sequence[str], where: str | None) -> None:
    """Verify that a note holds, and anchor it to the code as it is."""
    if files and len(names) != 1:
        raise click.UsageError("--files anchors one note, so give exactly one name.")

    def verify_one(note: Note) -> tuple[object, str]:
        try:
            written = verify.verify(book, note, files)
        except BadAnchor as fault:
            if files:
                raise
            raise Invalid(
                f"Cannot verify it: {fault.spec}: {fault.cause}. "
                "Say where the code is now with --files, or trash the note with `carnet rm`."
            ) from None
        evidence = [f"Evidence  {anchor.spec}" for anchor in written.note.evidence.anchors]
        return submit.record(written), "\n".join([written_line(written), *evidence])

    with call.notebook(writes=True) as book:
        change_each(call, chosen(book, names, where), verify_one, single=len(names) == 1)


@command("gc")
@click.option("--dry-run", is_flag=True, help="List them, and change nothing.")
def gc_command(call: Invocation, dry_run: bool) -> None:
    """Move the stale notes to the trash.

    It spares pinned and locked notes, those that hold in any checkout, on the trunk or on a local branch with
    unmerged work, and those about files outside a sparse checkout. It takes nothing during a rebase, merge,
    cherry-pick or bisect.
    """
    with call.request(writes=not dry_run) as request:
        planned, spared = gc.collect(request.book, dry_run=dry_run)
    lines = plan_lines(planned, done=not dry_run) or ["Nothing to trash."]
    lines += [f'Spared "{note.name}": {reason}.' for note, reason in spared]
    if call.json and planned.paused:
        output.warn(paused(planned))
    call.report(expired_records(planned.to_trash), *lines)


def expired_records(expired: Sequence[Suggestion]) -> list[dict[str, str]]:
    return [{"name": each.note.name, "reason": each.reason} for each in expired]


def plan_lines(planned: Plan, *, done: bool) -> list[str]:
    lines = [paused(planned)] if planned.paused else []
    for expired, did, would, where in (
        (planned.to_trash, "Moved", "Would move", "to the trash"),
        (planned.to_erase, "Erased", "Would erase", "for good"),
    ):
        if expired:
            lines.append(f"{did if done else would} {count(len(expired), 'note')} {where}:")
            lines += output.table([("", each.note.name, each.reason) for each in expired])
    if planned.revisions:
        lines.append(
            f"{'Erased' if done else 'Would erase'} {count(len(planned.revisions), 'old revision')}."
        )
    return lines
