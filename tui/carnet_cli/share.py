"""Commands for the team folder."""

from __future__ import annotations

import click

from carnet.sources.team import team_folder, team_intake
from carnet.upkeep import share
from carnet.upkeep.share import Change
from carnet_cli import output
from carnet_cli.invocation import Invocation, command
from carnet_cli.selection import where_option
from carnet_tui.formats import count

_MOST_NAMED = 5


@command("share", asks=True)
@click.option(
    "--dry-run", is_flag=True, help="Print each file as teammates would get it, and change nothing."
)
@click.option("--this-branch", is_flag=True, help="Read the folder on the present branch from now on.")
@click.option("--here", is_flag=True, help="Write into this worktree, so that its branch carries the notes.")
@where_option
def share_command(call: Invocation, dry_run: bool, this_branch: bool, here: bool, where: str | None) -> None:
    """Write the notes to .carnet/memory, for you to commit.

    It first shows what teammates will see. Notes of type user are never shared. What --where leaves out is
    kept back until a --where with name: selects it. From then on, what you pull into that folder on this
    branch is taken in.
    """
    with call.notebook(writes=True) as book:
        planned = share.plan(book, this_branch=this_branch, here=here, where=where)
        source, folder, changes = planned.source, planned.target.folder, planned.changes
        rows = [
            (c.action, c.name, f"{'(kept back so far) ' if c.was_kept_back else ''}{_gist(c)}")
            for c in changes
        ]
        lines = output.table([*rows, *((c.action, c.name, c.reason) for c in planned.skipped)])
        if where is not None and not changes:
            output.warn("No note that matches has anything to share, so nothing was changed.")
        elif dry_run:
            lines += [f"\n==> {each.path}\n{each.text}" for each in changes] or ["Nothing to share."]
        else:
            if changes:
                output.warn("\n".join([f"Teammates will see, in {folder}:", *lines]))
                call.confirm(f"Write {count(len(changes), 'file')}?")
                lines = []
            share.share(book, planned)
            lines.append(
                f"Wrote {count(len(changes), 'file')}. Commit {folder} to share."
                if changes
                else "Nothing new to share."
            )
        kept = planned.kept_back
        if where is not None and not changes:
            kept = [each for each in kept if each.was_kept_back]
        if kept:
            lines.append(f"Kept back: {_some(kept)}. To share one, select it with --where name:NAME.")
        if not (here or source.is_checked_out):
            lines.append(f"Teammates' notes are read only {source.when_read}; --this-branch changes that.")
        lines += [f"Withheld: {item.file or 'a file'} {item.reason}" for item in team_intake.faults(book)]
    records = [
        {"name": c.name, "action": c.action, "path": c.path, "reason": c.reason or None}
        for c in (*changes, *planned.skipped)
    ]
    record = {"folder": folder, "branch": source.branch or None, "changes": records}
    call.report(record | {"kept_back": [each.name for each in kept]}, *lines)


@command("unshare")
def unshare_command(call: Invocation) -> None:
    """Stop reading the team folder. Its files and your notes stay."""
    with call.request() as request:
        team_folder.stop(request.book)
    call.report({"sharing": False}, f"{team_folder.PATH} is no longer read. `carnet share` starts again.")


def _some(changes: list[Change]) -> str:
    named = ", ".join(f'"{each.name}"' for each in changes[:_MOST_NAMED])
    return f"{named} and {len(changes) - _MOST_NAMED:,} more" if changes[_MOST_NAMED:] else named


def _gist(change: Change) -> str:
    return change.text.partition("\n---\n")[2].strip()[:100]
