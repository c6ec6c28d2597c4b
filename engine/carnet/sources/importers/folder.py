"""What importing a store's files would do, and doing it. The files are only ever read."""

from __future__ import annotations

import hashlib
import math
import os
import re
from collections.abc import Callable, Collection, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Literal, NamedTuple

from carnet.errors import Invalid, Refused, SecretFound
from carnet.gate import admission, drafts, limits
from carnet.gate.drafts import Draft
from carnet.notebook import known_to_git
from carnet.notebook.book import Book, Progress
from carnet.notebook.intent import Anchors, Intent, Target
from carnet.notebook.write import backdate, notebook_full, same_text_beside, write
from carnet.notes.model import Actor, Content, Note
from carnet.notes.names import name_key
from carnet.notes.parse import tidy
from carnet.notes.render import render
from carnet.notes.stamp import Stamp
from carnet.sources.importers import cursor, links, naming, ownership, parts
from carnet.sources.importers.dates import Dates
from carnet.sources.importers.store import CURSOR_RULE, Owner, Part, Store
from carnet.store.ledger.intake_tables import Imported

Verdict = Literal["imported", "unchanged", "held_back", "refused", "left_out"]
VERDICTS: tuple[Verdict, ...] = ("imported", "unchanged", "held_back", "refused", "left_out")
ROWS_FILE = "carnet-rows.json"

_ACTION = "import"
_BATCH = 50
"""So many notes share one commit of the ledger, and other writers wait for no more."""
_WITHHELD = "(name withheld)"
# Claude Code stamps this key on every write, so it is no sign of change.
_MODIFIED = re.compile(r"^\s*modified:.*\n?", re.MULTILINE)


@dataclass(frozen=True)
class Candidate:
    """One source file or one section of it, and what importing does with it."""

    folder: Path
    file: str
    verdict: Verdict
    reason: str = ""
    name: str = ""
    taken: bool = False
    """Whether another note has its name. It then goes in beside that note, unless told to replace it."""
    draft: Draft | None = None
    """Only for a file that has passed the gate."""
    source: str = ""
    """Stands for the file's path."""
    digest: str = ""
    updates: Note | None = None
    """The note that an earlier import made of this file, if it has not been edited since."""
    stamp: Stamp | None = None
    """The file's stamp, if the source is trusted."""
    redated: bool = False
    """Whether importing has corrected the date of the note that an earlier import made."""
    section: str = ""
    """Its heading, if it is one of several notes in the file."""
    date: float | None = None
    """The date that its note would get. Only `stores.dated` looks it up."""

    @property
    def place(self) -> str:
        return f"{self.file} ({self.section})" if self.section else self.file


class _Plan(NamedTuple):
    candidate: Candidate
    draft: Draft
    intent: Intent


def survey(
    book: Book, folder: Path, label: str, *, trusted: bool, progress: Progress | None = None
) -> list[Candidate]:
    """What importing a folder would do, with `label` as the author of its notes."""
    book.require_person("import notes")
    if not folder.is_dir():
        raise Invalid(f"{folder} is not a folder. Import takes a folder of markdown notes.")
    return survey_stores(
        book, [Store(folder, kind="folder")], label=label, trusted=trusted, progress=progress
    )


def survey_stores(
    book: Book,
    stores: Sequence[Store],
    *,
    label: str = "",
    trusted: bool = True,
    progress: Progress | None = None,
) -> list[Candidate]:
    """What importing would do, with at least one candidate for everything that the stores hold.

    `trusted` lets Carnet's own exports keep their authors, dates and pins. A tool's store is never trusted.
    """
    book.require_person("import notes")
    entries = []
    for given in stores:
        store = replace(given, path=given.path.resolve())
        if store.path.is_relative_to(book.layout.root):
            raise Invalid(f"{store.path} is part of this notebook already.")
        folder = store.path if store.path.is_dir() else store.path.parent
        entries += [(store, folder, *entry) for entry in store.entries(book.home.projects)]
    owner = cache(partial(ownership.of, book))
    candidates, done, total = [], 0, sum(not reason for *_, reason in entries)
    for store, folder, path, reason in entries:
        candidate = _candidate(book, folder, path)
        is_export = trusted and store.kind == "folder"
        if not reason:
            author = Actor(store.author or label or book.actor.label, book.actor.checkout)
            candidates += _examine_file(book, candidate, store, path, author, owner, trusted=is_export)
            done += 1
            if progress:
                progress(done, total)
        elif not (is_export and candidate.file == ROWS_FILE and path.is_file() and not path.is_symlink()):
            file = f"{candidate.file}/" if os.path.isdir(path) else candidate.file  # noqa: PTH112
            candidates.append(replace(candidate, file=file, verdict="left_out", reason=reason))
    return candidates


def was_imported(book: Book, store: Store) -> bool:
    """Whether any of its files has ever been taken in. None is opened. Raises `OSError`."""
    files = replace(store, path=store.path.resolve()).files()
    return any(book.ledger.imports.starting_with(_source(path)) for path in files)


def preview(book: Book, candidates: Sequence[Candidate]) -> list[Candidate]:
    """The candidates, with those that would find the notebook full marked so."""
    room = limits.LIVE_NOTES - book.ledger.notes.count()
    foreseen, full = [], None
    for each in candidates:
        is_new = each.verdict == "imported" and each.draft is not None and each.updates is None
        room -= is_new
        if is_new and room < 0:
            full = full or notebook_full(book)
            foreseen.append(_turned_down(each, full))
        else:
            foreseen.append(each)
    return foreseen


def take(
    book: Book,
    candidates: Sequence[Candidate],
    *,
    replacing: Collection[str] = (),
    progress: Progress | None = None,
) -> list[Candidate]:
    """Import them. `replacing` holds the `source` of those that should replace the note with their name."""
    results: list[Candidate] = []
    dates = Dates(book)
    for start in range(0, len(candidates), _BATCH):
        batch = candidates[start : start + _BATCH]
        # Git is asked before the lock is taken.
        plans = [_plan(book, each, dates, replaces=each.taken and each.source in replacing) for each in batch]
        with book.writing() if any(isinstance(each, _Plan) for each in plans) else nullcontext():
            taken = [_take(book, each) if isinstance(each, _Plan) else each for each in plans]
        for each in taken:
            results.append(_corrected(book, each, dates) if each.verdict == "unchanged" else each)
            if progress:
                progress(len(results), len(candidates))
    return results


def _plan(book: Book, candidate: Candidate, dates: Dates, *, replaces: bool) -> _Plan | Candidate:
    """The write that imports it, or its result if there is nothing to write."""
    if (draft := candidate.draft) is None:
        return candidate
    earlier, stamp = candidate.updates, candidate.stamp
    target = earlier or (Target.SAME_NAME if replaces else Target.NEW)
    anchors = Anchors.FROM_STAMP if stamp else Anchors.FROM_FILES
    base = earlier.revision if earlier else None
    intent = Intent(target, anchors, _ACTION, base, replaces_latest=True, stamp=stamp)
    if stamp:
        origin = dates.origin_of_export(stamp)
        if earlier and stamp.updated <= earlier.updated:  # It was edited by hand, which leaves the stamp.
            origin = replace(origin, updated=dates.of_file(candidate.folder, candidate.file).updated)
    else:
        found = dates.of_file(candidate.folder, candidate.file)
        if found.commit:  # The order in which git wrote files does not show that code changed after the note.
            draft = replace(draft, written=math.inf)
        try:
            origin = dates.origin(found, dates.scope_of(draft, intent))
        except Refused as refusal:
            return _turned_down(candidate, refusal)
    return _Plan(candidate, draft, replace(intent, origin=origin))


def _take(book: Book, plan: _Plan) -> Candidate:
    """A refusal undoes this note alone, and not the rest of its batch."""
    candidate, draft, intent = plan
    earlier, table = candidate.updates, book.ledger.notes
    try:
        with book.writing():
            replaced = table.get(earlier.id) if earlier else table.named(draft.content.name)
            if replaced and replaced.locked and intent.target is not Target.NEW:
                raise _locked(replaced)
            written = write(book, draft, intent)
            note = written.note
            book.ledger.imports.put(candidate.source, Imported(candidate.digest, note.id, note.revision))
            _record_links(book, candidate)
    except Refused as refusal:
        return _turned_down(candidate, refusal)
    return replace(
        candidate, name=note.name, verdict="unchanged" if written.outcome == "unchanged" else "imported"
    )


def _corrected(book: Book, unchanged: Candidate, dates: Dates) -> Candidate:
    """Put right what an earlier import recorded of the file."""
    if _correct_date(book, unchanged, dates):
        unchanged = replace(unchanged, redated=True, reason="its date was corrected")
    _record_links(book, unchanged)
    return unchanged


def _record_links(book: Book, candidate: Candidate) -> None:
    """An export's stamp has what the links need already."""
    is_markdown = candidate.file.lower().endswith((*drafts.NOTE_SUFFIXES, CURSOR_RULE))
    if is_markdown and not candidate.stamp:
        is_new_text = candidate.verdict == "imported"
        links.record(book, candidate.source, candidate.folder, candidate.file, is_new_text=is_new_text)


def _correct_date(book: Book, candidate: Candidate, dates: Dates) -> bool:
    """A date only moves back, since a copy or a touch gives the same text a later one."""
    earlier = book.ledger.imports.get(candidate.source)
    if earlier is None or earlier.digest != candidate.digest or candidate.stamp:
        return False
    note = book.ledger.notes.get(earlier.note)
    revision = book.ledger.notes.revision(earlier.note, earlier.revision)
    if not (note and revision and note.revision == revision.number and revision.action == _ACTION):
        return False
    found = dates.of_file(candidate.folder, candidate.file)
    if note.trashed is not None or found.updated >= note.updated:
        return False
    return backdate(book, note, dates.origin(found, note.evidence.scope))


def _candidate(book: Book, folder: Path, path: Path) -> Candidate:
    file = str(path.relative_to(folder))
    return Candidate(
        folder, _WITHHELD if book.screen.check_file_name(file) else file, "imported", source=_source(path)
    )


def _source(path: Path) -> str:
    return hashlib.sha256(os.fsencode(path)).hexdigest()[:32]


def _examine_file(
    book: Book,
    candidate: Candidate,
    store: Store,
    path: Path,
    author: Actor,
    owner: Callable[[], Owner],
    *,
    trusted: bool,
) -> list[Candidate]:
    try:
        found = parts.of_file(store, path, owner)
        if found is not None:
            return _examine_parts(book, candidate, found, author, path)
        draft = drafts.from_file(path, author)
        earlier = book.ledger.imports.get(candidate.source)
        digest = _digest(naming.stable_content(draft))
        candidate = replace(candidate, digest=digest, stamp=draft.stamp if trusted else None)
        if earlier and earlier.digest == digest:
            return [_as_before(book, candidate, earlier)]
        draft = naming.named(book, draft, earlier)
        if store.kind == "cursor" or path.suffix.lower() == CURSOR_RULE:
            draft = cursor.with_triggers(draft)
        _admit(book, draft)
    except FileNotFoundError:
        return [replace(candidate, verdict="left_out", reason="it was removed while it was being read")]
    except Refused as refusal:
        hit = admission.hit_in_file(path, path.name, book.screen)
        return [_turned_down(candidate, admission.refusal(*hit) if hit else refusal)]
    return [_placed(book, replace(candidate, name=draft.content.name), draft, earlier)]


def _admit(book: Book, draft: Draft) -> None:
    try:
        admission.admit(draft, book.screen)
    except SecretFound:
        known_to_git.ask_about_draft(book, draft)
        admission.admit(draft, book.screen)


def _examine_parts(
    book: Book, file: Candidate, found: Sequence[Part], author: Actor, path: Path
) -> list[Candidate]:
    notes = [replace(each, content=tidy(each.content)) for each in found if not each.left_out]
    digests = [_digest(each.content) for each in notes]
    sources = parts.sources(book, file.source, [each.content for each in notes], digests)
    written, candidates = path.lstat().st_mtime, []
    for part, source, digest in zip(notes, sources, digests, strict=True):
        content, earlier = part.content, book.ledger.imports.get(source)
        candidate = replace(file, source=source, digest=digest)
        if earlier and earlier.digest == digest:
            candidates.append(_as_before(book, candidate, earlier))
            continue
        size, limit = drafts.weight(content), drafts.limit_for(author)
        draft = Draft(content, author, part.text, size, limit, path.name, written=written)
        try:
            _admit(book, draft)
        except Refused as refusal:
            candidates.append(_part_turned_down(book, candidate, part, refusal))
        else:
            candidate = replace(candidate, name=content.name, section=content.name)
            candidates.append(_placed(book, candidate, draft, earlier))
    return candidates + [replace(file, verdict="left_out", reason=e.left_out) for e in found if e.left_out]


def _part_turned_down(book: Book, candidate: Candidate, part: Part, refusal: Refused) -> Candidate:
    """It is named by its line, since its name may be made of the words that hold a secret."""
    if part.text and (hit := book.screen.check("\n" * part.line + part.text)):
        refusal = admission.refusal(hit, "")
    return _turned_down(replace(candidate, section=f"from line {part.line + 1}"), refusal)


def _as_before(book: Book, candidate: Candidate, earlier: Imported) -> Candidate:
    # The notebook's name, since the file's has not met the screen this time.
    note = book.ledger.notes.get(earlier.note)
    return replace(candidate, verdict="unchanged", name=note.name if note else "")


def _placed(book: Book, candidate: Candidate, draft: Draft, earlier: Imported | None) -> Candidate:
    """Where a new or changed file goes, given what has been done here since it was last taken."""
    namesake = book.ledger.notes.named(draft.content.name)
    if earlier:
        note = book.ledger.notes.get(earlier.note)
        if note is None or note.trashed is not None:
            return replace(candidate, verdict="unchanged", reason="deleted here, so it stays deleted")
        if note.revision == earlier.revision and note.locked:
            return _turned_down(candidate, _locked(note))
        if note.revision == earlier.revision:
            name = (
                note.name
                if namesake and name_key(namesake.name) != name_key(note.name)
                else draft.content.name
            )
            content = replace(draft.content, name=name)
            return replace(candidate, name=name, draft=replace(draft, content=content), updates=note)
        candidate = replace(candidate, reason=f"{note.name!r} was edited here too, so both are kept")
    if same_text_beside(book, draft.content):
        return replace(candidate, verdict="unchanged", reason="already in the notebook", draft=draft)
    return replace(candidate, draft=draft, taken=namesake is not None)


def _locked(note: Note) -> Refused:
    return Refused(f"it would replace {note.name!r}, which is locked", "Unlock it, and import again.")


def _turned_down(candidate: Candidate, refusal: Refused) -> Candidate:
    verdict: Verdict = "held_back" if isinstance(refusal, SecretFound) else "refused"
    return Candidate(
        candidate.folder,
        candidate.file,
        verdict,
        refusal.reason,
        source=candidate.source,
        section=candidate.section,
    )


def _digest(content: Content) -> str:
    content = replace(content, extra=_MODIFIED.sub("", content.extra).rstrip())
    return hashlib.sha256(render(content).encode()).hexdigest()[:32]
