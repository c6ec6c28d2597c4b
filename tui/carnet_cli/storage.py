"""`carnet storage`."""

from __future__ import annotations

from carnet.errors import Invalid, NoProject
from carnet.request.steps import sync_now
from carnet.upkeep import footprint
from carnet.upkeep.footprint import PARTS, Footprint, ProjectFootprint
from carnet_cli import output
from carnet_cli.invocation import Invocation, command
from carnet_tui.formats import count, size


@command("storage")
def storage_command(call: Invocation) -> None:
    """Show what each project keeps on disk.

    With --project, only that project. The parts add up to the sizes of the files.
    """
    only = call.project is not None
    try:
        book = call.open()
    except (NoProject, Invalid):
        if only:
            raise
        here = None
    else:
        with book:
            for problem in sync_now(book).problems:
                output.warn(problem)
            here = book.project.id
    found = footprint.measure_for(call.actor, call.home, here, only=only)
    call.report(found, *_lines(found, whole=found.path == call.home.root))


def _lines(found: Footprint, *, whole: bool) -> list[str]:
    lines = [line for project in found.projects for line in (*_project_lines(project), "")]
    if whole:
        lines.append(f"Outside projects: {size(found.home.bytes)}")
    return [*lines, f"Total: {size(found.bytes)} in {found.path}"]


def _project_lines(project: ProjectFootprint) -> list[str]:
    notes, inbox = project.caps["notes"], project.caps["inbox"]
    caps = {
        "notes": f" of {notes.limit:,} allowed",
        "inboxes": f"; the fullest has {inbox.used} waiting, of {inbox.limit} allowed" if inbox.used else "",
    }
    return [
        f"{project.name}: {size(project.bytes)}",
        *(
            f"  {part:<8} {size(use.bytes):>10}  {count(use.count, PARTS[part])}{caps.get(part, '')}"
            for part, use in project.parts.items()
        ),
    ]
