"""Commands that bring notes in from elsewhere, and write them out."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

import click

from carnet.notebook import lookup, search
from carnet.sources.importers import folder
from carnet.sources.importers import stores as importer
from carnet.sources.importers.folder import VERDICTS, Candidate
from carnet.sources.importers.store import Store
from carnet.upkeep import export, row_files
from carnet_cli import output
from carnet_cli.invocation import Invocation, command, global_option
from carnet_cli.selection import where_option
from carnet_tui.formats import count


@command("import")
@click.argument("source", metavar="[FOLDER]", required=False, type=click.Path(path_type=Path))
@click.option("--all", "everything", is_flag=True, help="Take every importable store of Claude Code's.")
@click.option(
    "--replace", is_flag=True, help="Replace notes of the same name, instead of going in beside them."
)
@click.option("--dry-run", is_flag=True, help="Say what would happen, and change nothing.")
@global_option
def import_command(
    call: Invocation, source: Path | None, everything: bool, replace: bool, dry_run: bool
) -> None:
    """Import a folder, or Claude Code's memory.

    With no FOLDER it lists Claude Code's stores for this project, and --all takes them. The sources are only
    read. Importing again takes only what changed.
    """
    with call.notebook(writes=True) as book:
        stores = [] if source else importer.find(book, os.environ)
        if not (source or everything or dry_run):
            advice = "`carnet import --all` takes the importable ones; --dry-run shows what that would do."
            call.report(_record([], stores), *_store_lines(stores), *([advice] if stores else []))
            return
        with output.progress("Reading  ") as progress:
            if source:
                found = folder.survey(book, source, book.actor.label, trusted=True, progress=progress)
            else:
                found = importer.survey(book, stores, progress)
        if dry_run:
            results = folder.preview(book, found)
        else:
            replacing = {each.source for each in found if replace}
            with output.progress("Importing") as progress:
                results = folder.take(book, found, replacing=replacing, progress=progress)
            if not source:
                importer.answer(book)
            with output.progress("Indexing ") as progress:
                search.prepare(book, progress)
        documents = row_files.take(book, source.resolve(), dry_run=dry_run) if source else []
    lines = _result_lines(results, dry_run=dry_run, replace=replace)
    if source and not results:
        lines = [f"There are no markdown notes in {source}."]
    lines += [
        f"A row document: {each.verdict.replace('_', ' ')}. {each.reason}".strip() for each in documents
    ]
    call.report(_record([*results, *documents], stores), *([] if source else _store_lines(stores)), *lines)


def _record(results: Sequence[Candidate], stores: Sequence[Store]) -> dict[str, object]:
    def entry(each: Candidate) -> dict[str, object]:
        return {
            "file": each.file,
            "folder": each.folder,
            "name": each.name or None,
            "reason": each.reason or None,
        }

    verdicts: dict[str, object] = {
        v: [entry(each) for each in results if each.verdict == v] for v in VERDICTS
    }
    return verdicts | {"stores": stores}


def _store_lines(stores: Sequence[Store]) -> list[str]:
    lines = (
        []
        if stores
        else ["Claude Code has no memory for this project. `carnet import FOLDER` takes a folder."]
    )
    for store in stores:
        lines += [
            f"{store.path} ({count(store.notes, 'note')}{'' if store.importable else ', not importable'})"
        ]
        lines += [f"  {store.reason}"]
    return lines


def _result_lines(results: Sequence[Candidate], *, dry_run: bool, replace: bool) -> list[str]:
    lines = []
    for each in results:
        if each.verdict in ("held_back", "refused"):
            lines.append(f"{each.verdict.replace('_', ' ')}: {each.file}: {each.reason}")
        elif each.verdict == "imported" and each.taken and not replace:
            beside = "it would go in beside that note" if dry_run else f'it went in as "{each.name}"'
            lines.append(f"{each.file}: {each.reason or 'its name is taken'}; {beside}")
    if redated := sum(each.redated for each in results):
        lines.append(f"Corrected the date of {count(redated, 'note')}.")
    totals = {verdict: sum(each.verdict == verdict for each in results) for verdict in VERDICTS}
    rest = "".join(f", {totals[v]:,} {v.replace('_', ' ')}" for v in VERDICTS[1:] if totals[v])
    return [*lines, f"{'Would import' if dry_run else 'Imported'} {count(totals['imported'], 'note')}{rest}."]


@command("export", asks=True)
@click.argument("path", type=click.Path(path_type=Path))
@where_option
@global_option
def export_command(call: Invocation, path: Path, where: str | None) -> None:
    """Write the notes to a folder, or to one .md file.

    `carnet import` reads the folder back. The single file is for reading. With --where, row documents
    are left out.
    """
    with call.request() as request:
        book = request.book
        notes = export.exportable(book, request.notes(lookup.Filter(where=where)))
        planned = export.files(book, notes, path, rows=where is None)
    if taken := export.in_the_way(planned):
        others = f" and {count(len(taken) - 1, 'other file')}" if taken[1:] else ""
        call.confirm(f"This would overwrite {taken[0]}{others}. Go on?")
    export.write(planned)
    call.report(
        {"path": path.resolve(), "notes": len(notes)}, f"Exported {count(len(notes), 'note')} to {path}."
    )
