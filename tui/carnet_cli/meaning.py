"""`carnet meaning`."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import click

from carnet.errors import CarnetError
from carnet.notebook import vectors
from carnet.notebook.book import Book
from carnet.search.meaning import switch
from carnet.store import projects
from carnet.store.faults import translated_errors
from carnet.store.home import GLOBAL
from carnet.store.projects import Place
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
    call.require_person("switch search by meaning on")
    with output.progress("Downloading the model") as progress:
        switch.on(call.home, folder, progress)
    for book in _notebooks(call):
        try:
            with (
                translated_errors(),
                output.progress(f"Embedding {output.safe(book.project.name)}") as progress,
            ):
                vectors.embed_all(book, progress)
        except CarnetError as error:
            output.warn(f"{book.project.name} is not embedded yet. {error}")
    _report(call)


@command("off", under=meaning_command)
def _off(call: Invocation) -> None:
    """Search by words alone. The model and the vectors are kept."""
    call.require_person("switch search by meaning off")
    switch.off(call.home)
    _report(call)


def _notebooks(call: Invocation) -> Iterator[Book]:
    """Every one that can be opened, the global one included."""
    known = projects.every(call.home)
    places = [Place(project, project.folders[0]) for project in known]
    if (call.home.projects / GLOBAL / projects.RECORD).exists():
        places.append(projects.global_place(call.home))
    for place in places:
        try:
            book = Book.at(call.home, place)
        except CarnetError as error:
            output.warn(f"{place.project.name} is left out. {error}")
            continue
        with book:
            yield book


def _report(call: Invocation) -> None:
    on, problem = switch.chosen(call.home) is not None, switch.problem(call.home)
    counts = [vectors.embedded(book) for book in _notebooks(call)] if on else []
    done, notes = sum(each[0] for each in counts), sum(each[1] for each in counts)
    lines = [f"Search by meaning is on. Embedded: {done:,} of {count(notes, 'note')}."]
    if not on:
        lines = ["Search by meaning is off. `carnet meaning on` switches it on."]
    elif problem:
        lines.append(f"For now, search goes by words alone. {problem}")
    elif done < notes:
        lines.append("The rest follow while Carnet runs, or now with `carnet meaning on`.")
    call.report({"on": on, "embedded": done, "waiting": notes - done, "problem": problem}, *lines)
