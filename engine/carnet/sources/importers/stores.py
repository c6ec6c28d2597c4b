"""Finding a project's stores of every kind, and importing them."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from carnet.errors import Invalid, Refused
from carnet.evidence import git
from carnet.gate import drafts
from carnet.notebook import search
from carnet.notebook.book import Book, Progress
from carnet.notes.text import decode
from carnet.sources.importers import (
    claude,
    claude_stores,
    codex,
    folder,
    gemini,
    memory_file,
    ownership,
    parts,
    server_memory,
)
from carnet.sources.importers.dates import Dates
from carnet.sources.importers.folder import Candidate
from carnet.sources.importers.store import CURSOR_RULE, Owner, Store

_ANSWERED = "import answered"
_IN_PROJECT = {"serena": ".serena/memories", "cursor": ".cursor/rules", "memory-bank": "memory-bank"}
_WRITING = 0.85
"""The share of an import's progress bar that is for writing the notes. The rest is for indexing them."""


def find(book: Book, environ: Mapping[str, str]) -> list[Store]:
    """Every store that may be this project's. Each says whether it can be imported, and why."""
    book.require_person("import notes")
    owner = ownership.of(book)
    home = Path(environ["HOME"]) if environ.get("HOME") else None
    places = [
        *codex.stores(home, environ),
        *gemini.stores(home, environ, owner),
        *_in_project(owner, book.actor.checkout),
        *_of_user(home, environ),
    ]
    found = claude.stores(book, environ, owner)
    seen = {os.path.realpath(store.path) for store in found}
    for store in places:
        real = os.path.realpath(store.path)
        if os.path.exists(real) and real not in seen:  # noqa: PTH110 (`Path.exists` can raise)
            seen.add(real)
            found += filter(None, [_counted(_confined(store, owner), owner)])
    return found


def at(path: Path) -> Store:
    """The store at a path that a person has given."""
    if path.is_dir():
        return codex.store_at(path) if _is_codex(path / memory_file.NAME) else Store(path, kind="folder")
    if path.is_file():
        if path.name == gemini.INSTRUCTIONS:
            return gemini.store_at(path)
        if path.name == memory_file.NAME and _is_codex(path):
            return codex.store_at(path)
        if path.suffix.lower() in server_memory.SUFFIXES:
            return Store(path, kind="server-memory")
        if path.suffix.lower() in (*drafts.NOTE_SUFFIXES, CURSOR_RULE):
            return Store(path, kind="folder")
    raise Invalid(
        f"{path} is not a folder. Import takes a folder of markdown notes, one such note, "
        "or server-memory's .jsonl file."
    )


def of_kinds(found: Sequence[Store], kinds: Collection[str] = ()) -> list[Store]:
    """The project's own stores of these kinds. With none named they are Claude Code's, as for `--all`."""
    return [store for store in found if store.kind in (kinds or ("claude",)) and not store.all_projects]


def survey(book: Book, found: Sequence[Store], progress: Progress | None = None) -> list[Candidate]:
    """What importing the importable ones would do."""
    return folder.survey_stores(book, [store for store in found if store.importable], progress=progress)


def dated(book: Book, candidates: Sequence[Candidate]) -> list[Candidate]:
    """The candidates, each new one with the date that its note would get."""
    dates = Dates(book)

    def date(each: Candidate) -> float:
        return each.stamp.updated if each.stamp else dates.of_file(each.folder, each.file).updated

    return [replace(e, date=date(e)) if e.verdict == "imported" and e.draft else e for e in candidates]


def take(
    book: Book,
    candidates: Sequence[Candidate],
    *,
    replacing: Collection[str] = (),
    progress: Progress | None = None,
) -> list[Candidate]:
    """Import and index them, with progress that goes once from none to all."""
    notes = sum(each.verdict != "left_out" for each in candidates)
    results = folder.take(book, candidates, replacing=replacing, progress=stage(progress, 0, _WRITING, notes))
    search.prepare(book, stage(progress, _WRITING, 1, notes))
    return results


def left_out_by_reason(candidates: Sequence[Candidate]) -> dict[str, list[Candidate]]:
    """So that a report need not have a line for each of a vault's images."""
    groups: dict[str, list[Candidate]] = {}
    for each in candidates:
        if each.verdict == "left_out":
            groups.setdefault(each.reason, []).append(each)
    return groups


def stage(progress: Progress | None, start: float, end: float, steps: int) -> Progress:
    """The progress of one stage of some work, reported as that part of a bar of so many steps."""

    def report(done: int, total: int) -> None:
        if progress and total:
            progress(round(steps * (start + (end - start) * done / total)), steps)

    return report


def unanswered(book: Book, environ: Mapping[str, str]) -> tuple[list[Store], list[Candidate]] | None:
    """What to offer on opening a project, if there is anything and no person has answered yet."""
    if book.actor.is_agent or not book.project.on or book.ledger.fact(_ANSWERED):
        return None
    found = find(book, environ)
    candidates = survey(book, found)
    is_new = any(each.verdict not in ("unchanged", "left_out") for each in candidates)
    return (found, dated(book, candidates)) if is_new or any(each.also_fits for each in found) else None


def answer(book: Book) -> None:
    """Record that a person has answered the offer to import, so it is not made again until a clear."""
    with book.writing():
        book.ledger.set_fact(_ANSWERED, "yes")


def _in_project(owner: Owner, checkout: Path) -> Iterator[Store]:
    for kind, place in _IN_PROJECT.items():
        # Every worktree has a copy of a committed store, so this one's counts only if there is no other.
        paths = [path for root in owner.roots for path in _folders_in(root, kind)]
        if not paths and owner.owns(checkout):
            paths = _folders_in(checkout, kind)
        for path in paths:
            if owner.owns(path.parents[place.count("/")]):
                yield Store(path, True, "It lies inside the project.", kind=kind)


def _folders_in(root: Path, kind: str) -> list[Path]:
    """The stores of this kind in a folder. Cursor also reads the rules of subfolders."""
    place = _IN_PROJECT[kind]
    files = git.files(root) if kind == "cursor" else []
    below = sorted({file.partition(f"/{place}/")[0] for file in files if f"/{place}/" in file})
    return list(filter(os.path.isdir, (root / each / place for each in ("", *below))))


def _of_user(home: Path | None, environ: Mapping[str, str]) -> Iterator[Store]:
    if home is None:
        return
    reason = "It is for all of your projects."
    yield Store(home / ".serena/memories/global", True, reason, kind="serena", all_projects=True)
    for account in claude_stores.accounts(environ, home):
        for path in sorted(account.glob("agent-memory/*/")):
            yield Store(path, True, "It is a subagent's store for all of your projects.", all_projects=True)


def _confined(store: Store, owner: Owner) -> Store:
    """Whoever wrote the repository could point a link in it at any folder."""
    real = Path(os.path.realpath(store.path))
    is_inside = any(map(real.is_relative_to, owner.folders))
    if not is_inside and any(map(store.path.is_relative_to, owner.folders)):
        return replace(store, importable=False, reason="It really lies outside the project.")
    return store


def _counted(store: Store, owner: Owner) -> Store | None:
    if not store.importable:
        return store
    try:
        notes = parts.count_notes(replace(store, path=store.path.resolve()), owner)
    except OSError:
        return replace(store, importable=False, reason="Its folder cannot be read.")
    return replace(store, notes=notes) if notes else None


def _is_codex(path: Path) -> bool:
    with suppress(Refused, OSError):
        return codex.has_blocks(decode(drafts.read(path)))
    return False
