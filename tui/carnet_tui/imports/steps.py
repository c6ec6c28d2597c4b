"""The steps of an import: reading the source, showing the tick list, and importing what was ticked."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from carnet.notebook.book import Book, Progress
from carnet.sources import followed
from carnet.sources.importers import stores as importer
from carnet.sources.importers.folder import Candidate
from carnet.sources.importers.store import Store
from carnet.upkeep import row_files
from carnet_tui import dialogs
from carnet_tui.formats import count
from carnet_tui.imports.tick_list import TickList
from carnet_tui.notebook_app import NotebookApp
from carnet_tui.rich_formats import listed, paragraphs, short_path, typed_path

_ROWS = "rows"
"""The `source` of the one candidate that stands for all of an export's row documents."""


def from_stores(app: NotebookApp) -> None:
    def survey(book: Book, progress: Progress) -> tuple[list[Store], list[Candidate], bool]:
        stores = importer.find(book, os.environ)
        found = importer.dated(book, importer.survey(book, stores, progress))
        return stores, found, followed.current(book) is not None

    app.import_seen = True
    app.open_dialog(dialogs.Progress("Reading other tools' memory", survey, lambda f: offer_stores(app, *f)))


def offer_stores(
    app: NotebookApp, stores: list[Store], found: list[Candidate], follows: bool = False
) -> None:
    def take(ticked: Sequence[Candidate], replacing: Collection[str]) -> None:
        declined = {each.source for each in found if each.verdict == "imported"} - choice.ticked
        follow = bool(choice.follows)

        def finish(book: Book) -> None:
            importer.answer(book)
            if follow:
                followed.start(book, os.environ, declined)
            elif follows:
                followed.stop(book)

        change = "" if follow == follows else f"Claude Code is {'now' if follow else 'no longer'} followed."
        _take(app, found, finish, ticked, replacing, change)

    app.import_seen = True
    if stores or follows:
        offered = follows if follows or importer.of_kinds(stores) else None
        choice = TickList("Import other tools' memory", found, take, stores=stores, follows=offered)
        app.open_dialog(choice)
    else:
        app.say("No other tool has memory for this project.")


def from_folder(app: NotebookApp, value: str = "", problem: str = "") -> None:
    def then(typed: str) -> None:
        path = typed_path(typed, app.worker.actor.checkout)
        app.open_dialog(
            dialogs.Progress(
                "Reading the folder",
                partial(_survey_folder, path),
                partial(offer, typed, path),
                failed=lambda error: from_folder(app, typed, str(error)),
            )
        )

    def offer(typed: str, path: Path, found: list[Candidate]) -> None:
        if any(each.verdict != "left_out" for each in found):
            take = partial(_take, app, found, lambda _: None)
            app.open_dialog(TickList(f"Import {short_path(path)}", found, take, ticked=True))
        else:
            reasons = "; ".join(importer.left_out_by_reason(found))
            why = f" Left out: {reasons}." if reasons else ""
            from_folder(app, typed, f"There are no markdown notes in that folder.{why}")

    def check(typed: str) -> str | None:
        return None if typed.strip() else "Give the folder's path."

    body = (
        "A folder of markdown notes, or server-memory's .jsonl file. It is only read. "
        "The path starts in the project's folder."
    )
    app.open_dialog(
        dialogs.Prompt("Import a folder", body, then, value=value, check=check, problem=problem, verb="read")
    )


def _survey_folder(path: Path, book: Book, progress: Progress) -> list[Candidate]:
    found = importer.dated(book, importer.survey(book, [importer.at(path)], progress))
    documents = row_files.take(book, path.resolve(), dry_run=True)
    new = [each for each in documents if each.verdict == "imported"]
    if new:
        reason = f"New rows in {count(len(new), 'document')}."
        found.append(replace(new[0], name="Row documents", reason=reason, source=_ROWS))
    return found + [each for each in documents if each.verdict in ("held_back", "refused")]


def _take(
    app: NotebookApp,
    found: Sequence[Candidate],
    finish: Callable[[Book], None],
    ticked: Sequence[Candidate],
    replacing: Collection[str],
    remark: str = "",
) -> None:
    def job(book: Book, progress: Progress) -> tuple[list[Candidate], list[Candidate]]:
        notes = [each for each in ticked if each.source != _ROWS]
        results = importer.take(book, notes, replacing=replacing, progress=progress)
        rows = [r for e in ticked if e.source == _ROWS for r in row_files.take(book, e.folder, dry_run=False)]
        finish(book)
        return results, rows

    def report(taken: tuple[list[Candidate], list[Candidate]]) -> None:
        notes, documents = (sum(each.verdict == "imported" for each in results) for results in taken)
        rows = f" and {count(documents, 'row document')}" if documents else ""
        said = f"Imported {count(notes, 'note')}{rows}. {remark}".rstrip()
        every = [*taken[0], *taken[1], *found]
        left = paragraphs(
            listed("Held back:", ((e.place, e.reason) for e in every if e.verdict == "held_back")),
            listed("Refused:", ((e.place, e.reason) for e in every if e.verdict == "refused")),
        )
        if left:
            app.open_dialog(dialogs.Viewer("Import", paragraphs(said, left)))
        else:
            app.say(said)

    if ticked:
        app.open_dialog(dialogs.Progress("Importing", job, report))
    else:
        said = remark or "Imported nothing. Settings has it for later."
        app.worker.change(app, finish, lambda _: app.say(said))
