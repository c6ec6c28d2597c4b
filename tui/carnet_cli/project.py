"""Commands for projects and their settings."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from carnet.errors import Invalid
from carnet.notebook.book import Book
from carnet.sources.team import team_folder
from carnet.store import project_setup, projects
from carnet.store.projects import Place, Project
from carnet.sync import sync
from carnet.upkeep import clear, configure
from carnet_cli import output
from carnet_cli.invocation import Invocation, command, group
from carnet_tui.formats import count

if TYPE_CHECKING:
    from carnet.store.home import Home


@command("on", asks=True)
@click.option(
    "--new", is_flag=True, help="Start a new notebook, even if a moved project looks like this one."
)
def on_command(call: Invocation, new: bool) -> None:
    """Give this repository or folder a notebook."""
    call.require_person("switch Carnet on")
    home, path = call.home, _folder_meant(call)
    moved = None if new else project_setup.moved_here(home, path)
    if moved and call.agrees(
        f"The project {moved[0].name} was in {moved[1]}, which is gone. Re-attach its notebook here?",
        ", or --new for a new notebook",
    ):
        project = project_setup.reattach(home, moved[0].id, moved[1], path)
    else:
        project = project_setup.switch_on(home, path)
    with Book.at(
        home, projects.locate([project], path.resolve()) or Place(project, project.folders[0])
    ) as book:
        try:
            source = team_folder.adopt(book)
        except Invalid as error:
            source = None
            output.warn(f"The team folder is not read yet: {error}")
        for problem in sync(book, wait=1).problems:
            output.warn(problem)
        notes = book.ledger.notes.count()
    call.report(
        _described(project),
        f"Carnet is on for {project.name} ({project.folders[0]}), with {count(notes, 'note')}.",
        *(
            [f"The team's notes are read from {source.folder}, on the branch {source.branch}."]
            if source
            else []
        ),
        "Start an agent with `carnet run -- COMMAND`. One that is running now joins only after a restart.",
        "`carnet instructions` prints what to tell agents.",
    )


@command("off")
def off_command(call: Invocation) -> None:
    """Stop taking in notes. Those already in stay."""
    call.require_person("switch Carnet off")
    project = projects.switch(
        call.home, projects.find(call.home, call.project, call.cwd).project.id, on=False
    )
    call.report(
        _described(project),
        f"Carnet is off for {project.name}. Its notes stay, and new sessions get nothing.",
        "A running agent keeps the paths that it has until a restart; what it writes stays Pending.",
    )


@group("project")
def project_command(call: Invocation) -> None:
    """List, extend, rename or delete projects."""
    _list_projects(call)


@command("list", under=project_command)
def _list(call: Invocation) -> None:
    """List the projects."""
    _list_projects(call)


@command("add-folder", under=project_command)
@click.argument("folder", type=click.Path(path_type=Path))
def _add_folder(call: Invocation, folder: Path) -> None:
    """Make another repository or folder part of this project."""
    call.require_person("change a project")
    project = project_setup.add_folder(
        call.home, projects.find(call.home, call.project, call.cwd).project.id, folder
    )
    call.report(_described(project), f"{project.folders[-1]} is now part of {project.name}.")


@command("rename", under=project_command)
@click.argument("name")
def _rename(call: Invocation, name: str) -> None:
    """Rename this project."""
    call.require_person("rename a project")
    with call.notebook(changes=True) as book:
        old = book.project.name
        configure.rename(book, name)
    call.report(_described(book.project), f"{old} is now {book.project.name}.")


@command("delete", under=project_command, asks=True)
@click.argument("name", required=False)
def _delete(call: Invocation, name: str | None) -> None:
    """Delete a project and all that it remembers. Its folders are not touched."""
    call.require_person("delete a project")
    project = projects.find(call.home, name or call.project, call.cwd).project
    output.warn(f"This deletes the project {_with_holdings(call.home, project)}.")
    call.confirm("It cannot be undone. Go on?")
    projects.delete(call.home, project.id)
    call.report({"deleted": project.name}, f"Deleted {project.name}.")


@command("clear")
@click.option("--confirm", metavar="NAME", help="The project's name. Without it, you are asked to type it.")
def clear_command(call: Invocation, confirm: str | None) -> None:
    """Erase this project's notes, history and trays."""
    call.require_person("clear a notebook")
    with call.notebook() as book:
        output.warn(f"This erases all that {book.project.name} remembers ({clear.holdings(book)}).")
        try:
            typed = confirm or click.prompt("Type the project's name to go on", err=True)
        except click.Abort:
            raise Invalid("\nNothing was cleared. Pass --confirm with the project's name.") from None
        clear.clear(book, typed)
    call.report({"cleared": book.project.name}, f"Cleared {book.project.name}.")


@command("reset", asks=True)
def reset_command(call: Invocation) -> None:
    """Delete all of Carnet's state, for every project."""
    call.require_person("reset Carnet")
    home = call.home
    if not home.exists:
        call.report({"deleted": []}, f"There is nothing of Carnet's in {home.root}.")
        return
    every = projects.every(home)
    output.warn(
        f"This deletes the skills, the stored secrets and {count(len(every), 'project')} in {home.root}:"
    )
    for project in every:
        output.warn(f"  {_with_holdings(home, project)}")
    call.confirm("It cannot be undone. Go on?")
    clear.reset(home)
    call.report({"deleted": [project.name for project in every]}, "Carnet is reset.")


def _folder_meant(call: Invocation) -> Path:
    if call.project is None:
        return call.cwd
    path = Path(call.project).expanduser()
    named = [
        each
        for each in projects.every(call.home)
        if call.project.casefold() in (each.name.casefold(), each.id)
    ]
    return named[0].folders[0] if named else path


def _list_projects(call: Invocation) -> None:
    every, damaged = projects.survey(call.home)
    for error in damaged:
        output.warn(str(error))
    rows = [
        (
            p.name,
            "on" if p.on else "off",
            ", ".join(f"{f}{'' if f.exists() else ' (gone)'}" for f in p.folders),
        )
        for p in every
    ]
    call.report(
        list(map(_described, every)), *output.table(rows) or ["No projects yet. `carnet on` makes one."]
    )


def _described(project: Project) -> dict[str, object]:
    return {"id": project.id, "name": project.name, "on": project.on, "folders": project.folders}


def _with_holdings(home: Home, project: Project) -> str:
    with Book.at(home, Place(project, project.folders[0])) as book:
        return f"{project.name} ({clear.holdings(book)})"
