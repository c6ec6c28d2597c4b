"""Stored secrets, and erasing one from everything that a notebook took in before it was stored."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from carnet.errors import NotText, Refused, ScreenUnavailable, SecretFound
from carnet.gate.secrets.masks import ERASED
from carnet.notebook import erase, trash, trays
from carnet.notebook.book import Book
from carnet.notes.model import Actor, Content, Evidence, Note
from carnet.notes.text import decode, readings
from carnet.sources.outcome import Outcome
from carnet.store import backups, disk, projects
from carnet.store.note_files import file_bytes

_SWEPT = "secrets swept"
_SWEPT_FOR = "secrets swept for"


def sweep_if_due(book: Book, outcome: Outcome) -> None:
    """Every pass asks, so a sweep that was killed, or undone by a restored backup, is made again."""
    state = disk.signature_of(book.home.secrets)
    if state == book.ledger.fact(_SWEPT):
        return
    try:
        book.screen.ready()
    except ScreenUnavailable as error:
        outcome.problem(error)
        return
    from carnet.gate.secrets.fingerprints import Fingerprints

    with book.locked():
        table = Fingerprints(book.home.secrets).read()
        # Allowing or forgetting a value leaves nothing to erase, and must not cost the backups.
        if table.stored and table.addition != book.ledger.fact(_SWEPT_FOR):
            # The copies go in any case: they may hold a text that the ledger no longer does.
            with erase.with_copies(book, lambda line: book.screen.check_stored(line) is not None):
                _sweep(book, outcome)
        with book.writing():
            book.ledger.set_fact(_SWEPT, state)
            book.ledger.set_fact(_SWEPT_FOR, table.addition)


def _sweep(book: Book, outcome: Outcome) -> None:
    for note in (*book.ledger.notes.live(), *book.ledger.notes.trash()):
        _sweep_note(book, note, outcome)
    for item in trays.kept(book):
        path = trays.path_of(book, item)
        if item.tray != "quarantine" and (refusal := _secret_in(book, item.file, path)):
            _quarantine(book, path, Actor(item.agent, book.actor.checkout, item.session), refusal, outcome)
    for path in backups.damaged(book.layout):
        if refusal := _secret_among(book, readings(path.read_bytes())):
            _quarantine(book, path, book.actor, refusal, outcome)
    trays.reconcile(book)
    with book.writing():
        book.ledger.redact(lambda text: _redacted(book, text))
        book.ledger.passages.erase(lambda text: book.screen.check_stored(text) is not None)
    book.ledger.compact()
    if book.screen.check_stored(book.project.name):
        book.project = projects.change(
            book.home, book.project.id, lambda p: replace(p, name=f"erased-{p.id}")
        )


def _sweep_note(book: Book, note: Note, outcome: Outcome) -> None:
    """A note that holds the value is quarantined as it is. Its history stays in the trash, without it."""
    from carnet.notebook.derived import with_derived_fields

    revisions = book.ledger.notes.revisions(note.id)
    cleaned = {each.number: _redacted_content(book, each.content) for each in revisions}
    changed = [each for each in revisions if each.content != cleaned[each.number]]
    aliases = tuple(alias for alias in note.aliases if _redacted(book, alias) == alias)
    stem = note.stem if _redacted(book, note.stem) == note.stem else ""
    paths = tuple(path for path in note.paths if _redacted(book, path) == path)
    branches = [each for each in revisions if _redacted(book, each.evidence.branch) != each.evidence.branch]
    if not (changed or branches) and (aliases, stem, paths) == (note.aliases, note.stem, note.paths):
        return
    holds = note.trashed is None and any(each.number == note.revision for each in changed)
    if holds:
        data = file_bytes(note, book.content(note))
        refusal = _secret_among(book, [data.decode()]) or SecretFound("stored secret", None, "frontmatter")
        author = Actor(note.author, book.actor.checkout, note.session)
        _quarantine(
            book, disk.stage(disk.make_folder(book.layout.tray("quarantine")), data), author, refusal, outcome
        )
    with book.writing():
        for each in (*changed, *branches):
            evidence = _redacted_evidence(book, each.evidence)
            book.ledger.notes.put_revision(
                note.id, replace(each, content=cleaned[each.number], evidence=evidence)
            )
        if holds:
            # Whoever happens to run the pass did not decide this, and may not be allowed to.
            carnet = Actor("carnet", book.actor.checkout)
            (note,) = trash.remove(book, [note], by=carnet, why="it held a stored secret")
        note = replace(note, aliases=aliases, stem=stem, paths=paths)
        note = replace(note, evidence=_redacted_evidence(book, note.evidence))
        book.ledger.notes.put(with_derived_fields(note, cleaned[note.revision]))


def _quarantine(book: Book, path: Path, author: Actor, refusal: SecretFound, outcome: Outcome) -> None:
    outcome.kept.append(trays.put(book, path, "", author, "quarantine", refusal.reason))


def _secret_in(book: Book, name: str, path: Path) -> SecretFound | None:
    from carnet.gate import drafts

    if hit := book.screen.check_stored(name):
        return SecretFound(hit.rule, None, "file name")
    try:
        data = drafts.read(path)
    except Refused:
        return None
    try:
        return _secret_among(book, [decode(data)])
    except NotText:
        return _secret_among(book, readings(data))


def _secret_among(book: Book, texts: list[str]) -> SecretFound | None:
    hit = next(filter(None, map(book.screen.check_stored, texts)), None)
    return SecretFound(hit.rule, hit.line) if hit else None


def _redacted_content(book: Book, content: Content) -> Content:
    fields: Mapping[str, str] = {key: text for key, text in vars(content).items() if isinstance(text, str)}
    files = tuple(_redacted(book, spec) for spec in content.files)
    return Content(**{key: _redacted(book, text) for key, text in fields.items()}, files=files)


def _redacted_evidence(book: Book, evidence: Evidence) -> Evidence:
    anchors = tuple(replace(each, path=_redacted(book, each.path)) for each in evidence.anchors)
    texts = {key: _redacted(book, getattr(evidence, key)) for key in ("scope", "caveat", "branch")}
    return Evidence(evidence.commit, anchors=anchors, aging_from=evidence.aging_from, **texts)


def _redacted(book: Book, text: str) -> str:
    while hit := book.screen.check_stored(text):
        if hit.value not in text or hit.value in ERASED:  # Disguised, so there is no cutting it out.
            return ERASED
        text = text.replace(hit.value, ERASED)
    return text
