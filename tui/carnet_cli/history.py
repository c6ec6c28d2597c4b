"""Commands for a note's past."""

from __future__ import annotations

import click

from carnet.notebook import checks, history, lookup
from carnet.serve.records import revision_record
from carnet_cli import output
from carnet_cli.invocation import Invocation, command, global_option
from carnet_cli.name_completion import note_names
from carnet_cli.write import report_written
from carnet_tui import formats


@command("history")
@click.argument("name", shell_complete=note_names)
@global_option
def history_command(call: Invocation, name: str) -> None:
    """List a note's revisions, oldest first."""
    with call.notebook() as book:
        note = lookup.live_or_trashed(book, name)
        revisions, here = history.revisions(book, note), checks.revision_here(book, note)
    with_branch = formats.several(each.evidence.branch for each in revisions)
    rows = []
    for each in revisions:
        branch = [each.evidence.branch] if with_branch else []
        given = "(given here)" if here.latest and each.number == here.revision else ""
        rows.append(
            (
                str(each.number),
                output.when(each.time),
                each.author,
                each.action,
                *branch,
                each.content.name,
                given,
            )
        )
    call.report(list(map(revision_record, revisions)), *output.table(rows))


@command("diff")
@click.argument("name", shell_complete=note_names)
@click.argument("old", type=int, required=False)
@click.argument("new", type=int, required=False)
@global_option
def diff_command(call: Invocation, name: str, old: int | None, new: int | None) -> None:
    """Show what changed between two revisions.

    NEW is the latest revision on any branch unless given, and OLD the one before it.
    """
    with call.notebook() as book:
        note = lookup.live_or_trashed(book, name)
        text = history.diff(book, note, old, new)
    if call.json:
        output.dump({"name": note.name, "diff": text})
    else:
        output.diff(text or "No difference.")


@command("rollback")
@click.argument("name", shell_complete=note_names)
@click.argument("revision", type=int)
@global_option
def rollback_command(call: Invocation, name: str, revision: int) -> None:
    """Make an earlier text the next revision."""
    with call.notebook(writes=True) as book:
        report_written(call, history.rollback(book, lookup.named(book, name), revision))
