"""Commands that bring notes in from elsewhere, and write them out."""

from __future__ import annotations

import os
import shlex
from collections.abc import Sequence
from pathlib import Path

import click

from carnet.notebook import lookup
from carnet.sources import followed
from carnet.sources.importers import folder
from carnet.sources.importers import stores as importer
from carnet.sources.importers.folder import VERDICTS, Candidate
from carnet.sources.importers.store import FOUND_UNASKED, KINDS, Store
from carnet.upkeep import export, row_files
from carnet_cli import output
from carnet_cli.invocation import Invocation, command, global_option
from carnet_cli.selection import where_option
from carnet_tui.formats import count

_READING = 0.25
"""The share of the progress bar that is for reading the files."""
_STEPS = 1_000
_NAMED = 5
"""How many files a line names, of those that are left out for one reason."""


@command("import")
@click.argument("source", metavar="[FOLDER]", required=False, type=click.Path(path_type=Path))
@click.option("--all", "everything", is_flag=True, help="Take Claude Code's stores for this project.")
@click.option(
    "--from",
    "kinds",
    multiple=True,
    type=click.Choice(FOUND_UNASKED),
    metavar="TOOL",
    help=f"Take this tool's stores for this project: {', '.join(FOUND_UNASKED)}. May be repeated.",
)
@click.option(
    "--replace", is_flag=True, help="Replace notes of the same name, instead of going in beside them."
)
@click.option(
    "--follow", is_flag=True, help="With --all: let Claude Code's later notes arrive by themselves."
)
@click.option("--unfollow", is_flag=True, help="Stop following. The notes that have arrived stay.")
@click.option("--dry-run", is_flag=True, help="Say what would happen, and change nothing.")
@global_option
def import_command(
    call: Invocation,
    source: Path | None,
    everything: bool,
    kinds: tuple[str, ...],
    replace: bool,
    follow: bool,
    unfollow: bool,
    dry_run: bool,
) -> None:
    """Import other tools' memory, or a folder.

    With no FOLDER it lists the stores that it finds for this project. --all takes Claude Code's, and --from
    another tool's. FOLDER may also be one markdown file, or server-memory's .jsonl file. The sources are only
    read. Importing again takes only what changed.
    """
    if source and kinds:
        raise click.UsageError("Give a FOLDER or --from, not both.")
    if unfollow:
        if source or everything or kinds or replace or follow or dry_run:
            raise click.UsageError("--unfollow goes alone.")
        _unfollow(call)
        return
    if follow and (source or kinds or not everything):
        raise click.UsageError("Only Claude Code's stores can be followed: `carnet import --all --follow`.")
    with call.notebook(writes=True) as book:
        stores = [] if source else importer.find(book, os.environ)
        if not (source or everything or kinds or dry_run):
            call.report(_record([], stores), *_listing(stores))
            return
        chosen = [importer.at(source)] if source else importer.of_kinds(stores, kinds)
        with output.progress("Reading" if dry_run else "Importing") as progress:
            found = importer.survey(
                book, chosen, importer.stage(progress, 0, 1 if dry_run else _READING, _STEPS)
            )
            if dry_run:
                results = folder.preview(book, found)
            else:
                replacing = {each.source for each in found if replace}
                writing = importer.stage(progress, _READING, 1, _STEPS)
                results = importer.take(book, found, replacing=replacing, progress=writing)
        if not (source or dry_run):
            importer.answer(book)
        if follow and not dry_run:
            followed.start(book, os.environ)
        is_folder = source and chosen[0].kind == "folder"
        documents = row_files.take(book, chosen[0].path.resolve(), dry_run=dry_run) if is_folder else []
    lines = _result_lines(results, dry_run=dry_run, replace=replace)
    if source and not results:
        lines = [f"There are no markdown notes in {source}."]
    lines += [
        f"A row document: {each.verdict.replace('_', ' ')}. {each.reason}".strip() for each in documents
    ]
    if follow and not dry_run:
        lines.append("Claude Code's later notes will arrive by themselves, until `carnet import --unfollow`.")
    before = [] if source else _chosen_lines(stores, chosen, kinds)
    call.report(_record([*results, *documents], [] if source else chosen), *before, *lines)


def _unfollow(call: Invocation) -> None:
    with call.notebook(writes=True) as book:
        was_followed = followed.stop(book)
    said = "is no longer followed. Its notes stay." if was_followed else "was not followed."
    call.report(_record([], []), f"Claude Code's memory {said}")


def _record(results: Sequence[Candidate], stores: Sequence[Store]) -> dict[str, object]:
    def entry(each: Candidate) -> dict[str, object]:
        return {
            "file": each.file,
            "folder": each.folder,
            "name": each.name or None,
            "reason": each.reason or None,
        }

    def store_entry(each: Store) -> dict[str, object]:
        keys = ("path", "importable", "reason", "notes", "kind", "all_projects")
        return {key: getattr(each, key) for key in keys}

    verdicts: dict[str, object] = {
        v: [entry(each) for each in results if each.verdict == v] for v in VERDICTS
    }
    return verdicts | {"stores": list(map(store_entry, stores))}


def _listing(stores: Sequence[Store]) -> list[str]:
    if not stores:
        return ["No other tool has memory for this project. `carnet import FOLDER` takes a folder."]
    lines = []
    for store in stores:
        lines += _store_lines(store)
        if store.importable or store.also_fits:
            lines.append(f"  To take it: {_command_for(store)}")
    return [*lines, "--dry-run shows what an import would do."]


def _chosen_lines(stores: Sequence[Store], chosen: Sequence[Store], kinds: Sequence[str]) -> list[str]:
    missing = [kind for kind in kinds or ("claude",) if all(each.kind != kind for each in chosen)]
    lines = [f"{KINDS[kind].label} has no memory for this project." for kind in missing]
    lines += [line for store in chosen for line in _store_lines(store)]
    if others := [each for each in stores if each.importable and each not in chosen]:
        labels = ", ".join(dict.fromkeys(each.label for each in others))
        lines.append(
            f"Not taken: {count(len(others), 'other store')} ({labels}). `carnet import` lists them."
        )
    return lines


def _store_lines(store: Store) -> list[str]:
    state = "" if store.importable else ", not importable"
    return [f"{store.label}: {store.path} ({count(store.notes, 'note')}{state})", f"  {store.reason}"]


def _command_for(store: Store) -> str:
    if store.all_projects or store.also_fits:
        return f"carnet import {shlex.quote(str(store.path))}"
    return "carnet import --all" if store.kind == "claude" else f"carnet import --from {store.kind}"


def _left_out_lines(results: Sequence[Candidate]) -> list[str]:
    lines, is_one_store = [], len({each.folder for each in results}) == 1
    for reason, group in importer.left_out_by_reason(results).items():
        files = list(
            dict.fromkeys(each.file if is_one_store else f"{each.folder}/{each.file}" for each in group)
        )
        more = f" and {len(files) - _NAMED:,} more, which --json names" if len(files) > _NAMED else ""
        lines.append(f"left out: {', '.join(files[:_NAMED])}{more}: {reason}")
    return lines


def _result_lines(results: Sequence[Candidate], *, dry_run: bool, replace: bool) -> list[str]:
    lines = _left_out_lines(results)
    for each in results:
        if each.verdict in ("held_back", "refused"):
            lines.append(f"{each.verdict.replace('_', ' ')}: {each.place}: {each.reason}")
        elif each.verdict == "imported" and each.taken and not replace:
            beside = "it would go in beside that note" if dry_run else f'it went in as "{each.name}"'
            lines.append(f"{each.place}: {each.reason or 'its name is taken'}; {beside}")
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
