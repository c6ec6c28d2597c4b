"""`carnet meaning`."""

from __future__ import annotations

from pathlib import Path

import click

from carnet.errors import CarnetError
from carnet.notebook import vectors
from carnet.request import all_projects
from carnet.request.steps import safe_errors
from carnet.search.meaning import switch
from carnet.upkeep import configure
from carnet_cli import output
from carnet_cli.invocation import Invocation, command, group
from carnet_tui.formats import count


@group("meaning")
def meaning_command(call: Invocation) -> None:
    """Search by meaning as well as by words, in every project."""
    _report(call)


@command("on", under=meaning_command)
@click.option(
    "--model",
    "folder",
    metavar="FOLDER",
    type=click.Path(path_type=Path),
    help="Copy the model from this folder, and download nothing.",
)
def _on(call: Invocation, folder: Path | None) -> None:
    """Download the model (24 MB, once) and embed the notes.

    It is safe to interrupt, and goes on from there when it is run again.
    """
    with output.progress("Downloading the model") as progress:
        configure.switch_meaning(call.home, call.actor, on=True, model=folder, progress=progress)
    for book in all_projects.notebooks(call.home, output.warn):
        try:
            with (
                safe_errors(call.home),
                output.progress(f"Embedding {output.safe(book.project.name)}") as progress,
            ):
                vectors.embed_all(book, progress)
        except CarnetError as error:
            output.warn(f"{book.project.name} is not embedded yet. {error}")
    _report(call)


@command("off", under=meaning_command)
def _off(call: Invocation) -> None:
    """Search by words alone. The model and the vectors are kept."""
    configure.switch_meaning(call.home, call.actor, on=False)
    _report(call)


def _report(call: Invocation) -> None:
    on, problem = switch.chosen(call.home) is not None, switch.problem(call.home)
    counts = [vectors.embedded(book) for book in all_projects.notebooks(call.home, output.warn)] if on else []
    done, notes = sum(each[0] for each in counts), sum(each[1] for each in counts)
    lines = [f"Search by meaning is on. Embedded: {done:,} of {count(notes, 'note')}."]
    if not on:
        lines = ["Search by meaning is off. `carnet meaning on` switches it on."]
    elif problem:
        lines.append(f"For now, search goes by words alone. {problem}")
    elif done < notes:
        lines.append("The rest follow while Carnet runs, or now with `carnet meaning on`.")
    call.report({"on": on, "embedded": done, "waiting": notes - done, "problem": problem}, *lines)
