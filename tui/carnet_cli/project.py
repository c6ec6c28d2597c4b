"""Commands for projects and their settings."""

from __future__ import annotations

from pathlib import Path

import click

from carnet.errors import Invalid
from carnet.notebook.book import Book
from carnet.request.steps import sync_now
from carnet.sources.team import team_folder
from carnet.store import project_setup, projects
from carnet.store.projects import Place, Project
from carnet.upkeep import clear, configure, env_files
from carnet.upkeep.clear import Holdings
from carnet.upkeep.status import status
from carnet_cli import output
from carnet_cli.invocation import Invocation, command, group
from carnet_cli.name_completion import project_names
from carnet_tui.formats import count


@command("on", asks=True)
@click.option(
    "--new", is_flag=True, help="Start a new notebook, even if a moved project looks like this one."
)
def on_command(call: Invocation, new: bool) -> None:
    """Give this repository or folder a notebook."""
    path = _folder_meant(call)

    def reattach(moved: Project, old: Path) -> bool:
        question = f"The project {moved.name} was in {old}, which is gone. Re-attach its notebook here?"
        if project_setup.is_on_another_host(moved, old):
            question = f"The project {moved.name} is in {old} on another host. Use its notebook here too?"
        return not new and call.agrees(question, ", or --new for a new notebook")

    project = configure.switch_on(call.home, call.actor, path, reattach)
    place = projects.locate([project], path.resolve()) or Place(project, project.folders[0])
    team = []
    with Book.at(call.home, place) as book:
        try:
            if source := team_folder.adopt(book):
                team = [f"The team's notes are read from {source.folder}, {source.when_read}."]
        except Invalid as error:
            output.warn(f"The team folder is not read yet: {error}")
        for problem in sync_now(book, wait=1).problems:
            output.warn(problem)
        notes = status(book).notes
        about_env_files = [" ".join(sentences) for sentences in env_files.advice(book)]
    call.report(
        _record(project),
        f"Carnet is on for {project.name} ({project.folders[0]}), with {count(notes, 'note')}.",
        *team,
        "Start an agent with `carnet run -- COMMAND`. One that is running now joins only after a restart.",
        "`carnet instructions` prints what to tell agents.",
        *about_env_files,
    )


@command("off")
def off_command(call: Invocation) -> None:
    """Stop taking in notes. Those already in stay."""
    project = configure.switch(call.home, call.actor, _project_meant(call).id, on=False)
    call.report(
        _record(project),
        f"Carnet is off for {project.name}. Its notes stay, and new sessions get nothing.",
        "A running agent keeps the paths that it has until a restart; what it writes stays Pending.",
    )


@group("project")
def project_command(call: Invocation) -> None:
    """List, extend, rename or delete projects."""
    click.get_current_context().invoke(_list)


@command("list", under=project_command)
def _list(call: Invocation) -> None:
    """List the projects."""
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
    call.report(list(map(_record, every)), *output.table(rows) or ["No projects yet. `carnet on` makes one."])


@command("add-folder", under=project_command)
@click.argument("folder", type=click.Path(path_type=Path))
def _add_folder(call: Invocation, folder: Path) -> None:
    """Make another repository or folder part of this project."""
    project = configure.add_folder(call.home, call.actor, _project_meant(call).id, folder)
    call.report(_record(project), f"{project.folders[-1]} is now part of {project.name}.")


@command("rename", under=project_command)
@click.argument("name")
def _rename(call: Invocation, name: str) -> None:
    """Rename this project."""
    with call.notebook(writes=True) as book:
        old = book.project.name
        configure.rename(book, name)
    call.report(_record(book.project), f"{old} is now {book.project.name}.")


@command("delete", under=project_command, asks=True)
@click.argument("name", required=False, shell_complete=project_names)
def _delete(call: Invocation, name: str | None) -> None:
    """Delete a project and all that it remembers. Its folders are not touched."""
    project = _project_meant(call, name)

    def confirm(held: list[tuple[Project, Holdings]]) -> None:
        output.warn(f"This deletes the project {project.name} ({held[0][1]}).")
        call.confirm("It cannot be undone. Go on?")

    clear.delete_project(call.home, call.actor, project, confirm)
    call.report({"deleted": project.name}, f"Deleted {project.name}.")


@command("clear")
@click.option("--confirm", metavar="NAME", help="The project's name. Without it, you are asked to type it.")
def clear_command(call: Invocation, confirm: str | None) -> None:
    """Erase this project's notes, history and trays."""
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
    root = call.home.root

    def confirm(held: list[tuple[Project, Holdings]]) -> None:
        output.warn(
            f"This deletes the skills, the stored secrets and {count(len(held), 'project')} in {root}:"
        )
        for project, holdings in held:
            output.warn(f"  {project.name} ({holdings})")
        call.confirm("It cannot be undone. Go on?")

    deleted = clear.reset(call.home, call.actor, confirm)
    said = f"There is nothing of Carnet's in {root}." if deleted is None else "Carnet is reset."
    call.report({"deleted": [project.name for project in deleted or ()]}, said)


def _project_meant(call: Invocation, name: str | None = None) -> Project:
    return projects.find(call.home, name or call.project, call.cwd).project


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


def _record(project: Project) -> dict[str, object]:
    return {"id": project.id, "name": project.name, "on": project.on, "folders": project.folders}
