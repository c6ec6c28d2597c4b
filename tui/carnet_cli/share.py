"""Commands for the team folder."""

from __future__ import annotations

import click

from carnet.sources.team import team_folder, team_intake
from carnet.upkeep import share
from carnet.upkeep.share import Change
from carnet_cli import output
from carnet_cli.invocation import Invocation, command
from carnet_tui.formats import count


@command("share", asks=True)
@click.option(
    "--dry-run", is_flag=True, help="Print each file as teammates would get it, and change nothing."
)
@click.option("--this-branch", is_flag=True, help="Read the folder on the present branch from now on.")
def share_command(call: Invocation, dry_run: bool, this_branch: bool) -> None:
    """Write the notes to .carnet/memory, for you to commit.

    It first shows what teammates will see. Notes of type user are never shared. From then on, what you pull
    into that folder on this branch is taken in.
    """
    with call.notebook(writes=True) as book:
        planned = share.plan(book, here=this_branch)
        source, changes = planned.source, planned.changes
        lines = output.table([(c.action, c.name, c.reason or _gist(c)) for c in (*changes, *planned.skipped)])
        if dry_run:
            lines += [f"\n==> {each.path}\n{each.text}" for each in changes] or ["Nothing to share."]
        else:
            if changes:
                output.warn("\n".join([f"Teammates will see, in {source.folder}:", *lines]))
                call.confirm(f"Write {count(len(changes), 'file')}?")
                lines = []
            share.share(book, planned)
            lines.append(
                f"Wrote {count(len(changes), 'file')}. Commit {source.folder} to share."
                if changes
                else "Nothing new to share."
            )
        if not source.is_checked_out:
            lines.append(
                f"Teammates' notes are read only on the branch {source.branch}; --this-branch changes that."
            )
        lines += [f"Withheld: {item.file or 'a file'} {item.reason}" for item in team_intake.faults(book)]
    records = [
        {"name": c.name, "action": c.action, "path": c.path, "reason": c.reason or None}
        for c in (*changes, *planned.skipped)
    ]
    call.report({"folder": source.folder, "branch": source.branch, "changes": records}, *lines)


@command("unshare")
def unshare_command(call: Invocation) -> None:
    """Stop reading the team folder. Its files and your notes stay."""
    with call.request() as request:
        team_folder.stop(request.book)
    call.report({"sharing": False}, f"{team_folder.PATH} is no longer read. `carnet share` starts again.")


def _gist(change: Change) -> str:
    return change.text.partition("\n---\n")[2].strip()[:100]
