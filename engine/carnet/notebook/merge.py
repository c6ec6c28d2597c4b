"""Making one note out of several. The names of the others, and the links to them, lead to the kept one."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from carnet.errors import Conflict, Invalid
from carnet.gate.admission import admit
from carnet.gate.drafts import from_content, from_text
from carnet.notebook import checks, draft_evidence, kept_back, trash
from carnet.notebook.book import Book
from carnet.notebook.intent import Anchors, Intent
from carnet.notebook.write import revise
from carnet.notebook.written import Written
from carnet.notes import header, triggers
from carnet.notes.model import Anchor, Content, Evidence, Note
from carnet.notes.names import name_key
from carnet.notes.parse import tidy
from carnet.notes.stamp import MOST_ALIASES, MOST_PATHS, Stamp
from carnet.notes.text import one_line

_SENTENCE_END = re.compile(r"(?<=[.!?])\s|\n\n")


def joined(book: Book, keep: Note, others: Sequence[Note]) -> Content:
    """The kept note's text, followed by each of the others that it does not hold already."""
    _require_mergeable(book, keep, others)
    content = book.content(keep)
    for other in map(book.content, others):
        content = replace(
            content,
            body=_with_section(content, other),
            files=tuple(dict.fromkeys((*content.files, *other.files))),
            extra=_with_missing_keys(content.extra, other.extra),
        )
        if set(triggers.of(other)) - set(triggers.of(content)):
            content = triggers.added(content, triggers.of(other))
    return tidy(content)


def edited(book: Book, keep: Note, text: str) -> Content:
    """The content of a joined text that a person has edited. A new `name` in it renames the kept note."""
    draft = from_text(text, book.actor)
    admit(draft, book.screen)  # As it was typed, so that a refusal names the right line.
    return draft.content if draft.is_named else replace(draft.content, name=keep.name)


def merge(book: Book, keep: Note, others: Sequence[Note], content: Content | None = None) -> Written:
    """Give the kept note the joined text, or else `content`, which is an edit of it. Trash the others.

    Anchors are taken over as they are, so the result is stale if one of them no longer holds.
    """
    _require_mergeable(book, keep, others)
    book = book.owner_of(keep)
    content = content or joined(book, keep, others)
    stamp = Stamp("", 1, "", 0, 0, evidence=_united_evidence(book, [keep, *others]))
    intent = Intent(keep, Anchors.FROM_STAMP, stamp=stamp)
    new = draft_evidence.gather(book, from_content(content, book.actor), intent, keep)
    book.screen.ready()
    checks.checked_notes(book)  # The slow part, done before others have to wait for the lock.
    with book.writing():
        keep_one(book, keep, others, why=f"merged into {content.name}")
        written = revise(book, new.content, Intent(keep, new.evidence, "merge", keep.revision))
        draft_evidence.keep_passages(book, new)
    return written


def keep_one(book: Book, keep: Note, others: Sequence[Note], *, why: str = "") -> None:
    """Trash the others, and leave the kept note's text alone. It takes over their names, pins and locks."""
    _require_mergeable(book, keep, others)
    book = book.owner_of(keep)
    with book.writing():
        kept, *going = (_unchanged(book, note) for note in (keep, *others))
        aliases = _names_for_links(book, kept, going)
        kept_back.pass_on(book, going, into=kept)
        trash.remove(book, going, why=why or f"{kept.name} was kept instead")
        pinned, locked = any(n.pinned for n in (kept, *going)), any(n.locked for n in (kept, *going))
        paths = tuple(dict.fromkeys(path for note in (kept, *going) for path in note.paths))[:MOST_PATHS]
        book.ledger.notes.put(replace(kept, aliases=aliases, paths=paths, pinned=pinned, locked=locked))


def _require_mergeable(book: Book, keep: Note, others: Sequence[Note]) -> None:
    book.require_person("merge notes")
    if not others or keep.id in {note.id for note in others}:
        raise Invalid(f'"{keep.name}" cannot be merged with itself. Name at least one other note.')
    if any(note.is_global != keep.is_global for note in others):
        raise Invalid("A global note cannot be merged with a project's.")


def _unchanged(book: Book, note: Note) -> Note:
    """The note as it is stored. Raises `Conflict` if it has been changed or removed since it was read."""
    current = book.ledger.notes.get(note.id)
    if current is None or current.trashed is not None:
        raise Conflict(note.name, note.revision, None)
    if current.revision != (note.latest or note.revision):
        raise Conflict(note.name, note.revision, current.revision, current.author)
    return current


def _with_section(content: Content, other: Content) -> str:
    first, _, rest = other.body.partition("\n")
    has_title = first.startswith("#") and name_key(first.strip("# ")) == name_key(other.name)
    parts = [other.description, rest.strip("\n") if has_title else other.body]
    new = [part for part in parts if part.strip() and not _says_already(content, part)]
    return "\n\n".join(filter(None, [content.body, f"## {other.name}", *new])) if new else content.body


def _says_already(content: Content, text: str) -> bool:
    """Only as whole sentences or paragraphs: "Do not deploy" does not say "deploy"."""
    known, wanted = (_sentences(each) for each in (f"{content.description}\n\n{content.body}", text))
    return wanted in known


def _sentences(text: str) -> str:
    """Each on a line of its own, with a line break at both ends."""
    found = filter(None, map(one_line, _SENTENCE_END.split(text)))
    return "\n".join(["", *found, ""])


def _with_missing_keys(extra: str, other: str) -> str:
    def key(entry: header.Entry) -> str:
        return entry.lines[0].partition(":")[0].casefold()

    present = set(map(key, header.entries(extra)))
    missing = [line for entry in header.entries(other) if key(entry) not in present for line in entry.lines]
    return "\n".join(filter(None, [extra, *missing]))


def _united_evidence(book: Book, notes: Sequence[Note]) -> Evidence:
    """Where two notes have an anchor to the same place, the one that no longer holds is kept."""
    anchors: dict[str, Anchor] = {}
    for note in notes:
        places = checks.verdict_on(book, note.evidence).places
        for anchor, place in zip(note.evidence.anchors, places, strict=True):
            if anchor.spec not in anchors or not place:
                anchors[anchor.spec] = anchor
    first = next((note for note in notes if note.evidence.anchors), notes[0])
    return replace(first.evidence, anchors=tuple(anchors.values()))


def _names_for_links(book: Book, kept: Note, going: Sequence[Note]) -> tuple[str, ...]:
    """The kept note's aliases. If there are too many, those that a link uses come first."""
    names = [*(note.name for note in going), *kept.aliases]
    names += [name for note in going for name in (note.stem, *note.aliases) if name]
    graph, going_ids = book.graph(), {note.id for note in going}
    targets = (target for note in going for source in graph.linking_to(note) for target in source.links)
    linked = [each for each in targets if (found := graph.resolve(each)) and found.id in going_ids]
    by_key = {name_key(name): name for name in (*linked, *names)}
    by_key.pop(name_key(kept.name), None)
    return tuple(by_key.values())[:MOST_ALIASES]
