"""`carnet status`."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

import click

from carnet.errors import NoProject
from carnet.gate.limits import LIVE_NOTES
from carnet.upkeep.status import status
from carnet_cli.invocation import Invocation, command
from carnet_cli.status_line import line

if TYPE_CHECKING:
    from carnet.upkeep.unimported import Unimported


@command("status")
@click.option(
    "--short", is_flag=True, help="One line for a status bar, or none outside a project. It does not sync."
)
def status_command(call: Invocation, short: bool) -> None:
    """Show the project, its notes and its trays."""
    try:
        book = call.open()
    except NoProject:
        if not short or call.json or call.project:
            raise
        return
    with book:
        if short:
            found = status(book)
            call.report(found, line(found))
            return
        from carnet.notebook import restarts
        from carnet.request.steps import sync_now
        from carnet.sources.team.team_folder import unread
        from carnet.tidy.queue import suggestions
        from carnet.upkeep.share import unshared
        from carnet.upkeep.unimported import unimported

        problems = [*sync_now(book).problems, *filter(None, [unread(book), restarts.warn(book)])]
        found, project, to_share = status(book), book.project, unshared(book)
        to_tidy, claude = len(suggestions(book)), unimported(book, os.environ)
        trays = f"{found.pending} pending, {found.refused} refused, {found.quarantine} in quarantine"
        call.report(
            vars(found)
            | {"id": project.id, "folders": project.folders, "path": book.layout.root, "problems": problems}
            | {"unshared": to_share, "tidy": to_tidy, "claude_memory": claude},
            f"{project.name} is {'on' if project.on else 'off: `carnet on` switches it on again'}",
            *(f"  Folder    {folder}" for folder in project.folders),
            f"  Notes     {found.notes:,} of {LIVE_NOTES:,}",
            f"  Trays     {trays}",
            f"  Tidy      {to_tidy:,} to settle{': `carnet tidy` lists them' if to_tidy else ''}",
            *([] if to_share is None else [f"  Team      {to_share:,} not yet shared"]),
            *_claude_lines(claude),
            f"  Sessions  {found.sessions} open",
            f"  Kept in   {book.layout.root}",
            *(f"  Problem   {problem}" for problem in problems),
        )


def _claude_lines(found: Unimported) -> list[str]:
    if found.followed:
        kept_out = f", {len(found.kept_out):,} kept out: `carnet doctor` says why" if found.kept_out else ""
        return [f"  Claude    followed{kept_out}"]
    advice = "`carnet import --all --follow` takes them"
    return [f"  Claude    {found.new:,} new in its own memory: {advice}"] if found.new else []
