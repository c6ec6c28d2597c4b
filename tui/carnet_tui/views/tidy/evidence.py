"""Reading what a person needs in order to answer a suggestion. It runs off the UI thread."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import unified_diff

from textual.content import Content

from carnet.notebook import activity, shown_notes
from carnet.notebook.book import Book
from carnet.notes.model import CheckedNote, Note, Revision
from carnet.notes.model import Content as NoteContent
from carnet.notes.render import render
from carnet.tidy import secrets
from carnet.tidy.model import Suggestion
from carnet_tui import diffs, formats
from carnet_tui.sanitize import DOT, shown
from carnet_tui.widgets.document import Block

_LONGEST_DIFF = 300
"""In lines. What stands above a note's text is laid out on the UI thread."""
_SHORT_DIFF = 8
_LONGEST_PASSAGE = 800
_GAP = Block(Content())
COMPARED = ("conflict", "duplicate")
_MARKED = "reverse $accent"
_ABOUT_SECRET = (
    "Agents can read this note, and it is not shared until you decide. "
    "If the value is real, rotate it; carnet secret add erases it from history too."
)


@dataclass(frozen=True)
class Side:
    """One note: some lines about it, and its markdown."""

    head: Sequence[Block]
    body: str


def places_shown(suggestion: Suggestion, chosen: int) -> list[int]:
    """The places of the notes in sight: the chosen one and, where notes are compared, the newest."""
    last = len(suggestion.notes) - 1
    return [min(chosen, last - 1), last] if suggestion.kind in COMPARED else [chosen]


def read(suggestion: Suggestion, places: Sequence[int], book: Book) -> list[Side]:
    notes = [suggestion.notes[at] for at in places]
    if suggestion.kind == "secret":
        return [_masked_side(book, suggestion.note)]
    texts = [book.content(note) for note in notes]
    sources = [suggestion.passages[at] if suggestion.passages else "" for at in places]
    if suggestion.kind in COMPARED and not all(sources):
        are_short = all(len(text.body) <= _LONGEST_PASSAGE for text in texts)
        sources = [text.body if are_short else text.description for text in texts]
    passages = [_passage(suggestion, note, source) for note, source in zip(notes, sources, strict=True)]
    if suggestion.kind in COMPARED:
        passages = [*diffs.with_differing_words(passages[0], passages[1], _MARKED)]
    return [_side(book, suggestion, *each) for each in zip(notes, texts, passages, strict=True)]


def _side(book: Book, suggestion: Suggestion, note: Note, text: NoteContent, passage: Content) -> Side:
    """What the suggestion is about, and then whatever else the note says."""
    found = ([Block(passage)] if passage else []) + _findings(book, suggestion, note)
    description = _inline(text.description[:_LONGEST_PASSAGE]).stylize("italic")
    repeats = len(text.body) <= _LONGEST_PASSAGE and _inline(text.body).plain == passage.plain
    body = "" if repeats else text.body
    about = [Block(description), _GAP] if description and description.plain != passage.plain else []
    head = [Block(_byline(book, note)), _GAP]
    for block in found:
        head += [block, _GAP]
    if found and (body or about):
        head.append(Block(Content.styled("The note says", "$muted"), rule=True))
    return Side([*head, *about], body)


def _masked_side(book: Book, note: Note) -> Side:
    text = secrets.masked_content(book, note)
    head = [Block(_byline(book, note)), _GAP, Block(Content.styled(_ABOUT_SECRET, "$muted")), _GAP]
    head.append(Block(Content.styled("The note says, without the value", "$muted"), rule=True))
    for part in filter(None, (text.description, text.extra)):
        head += [Block(shown(part[:_LONGEST_PASSAGE], "italic", lines=True)), _GAP]
    return Side(head, text.body)


def _findings(book: Book, suggestion: Suggestion, note: Note) -> list[Block]:
    if suggestion.kind == "overwritten" and suggestion.before and note.trashed is None:
        return [_diff(_replaced(book, suggestion.before, note))]
    if suggestion.kind == "stale":
        changes = shown_notes.code_changes(book, note).diffs
        hides_note = sum(each.count("\n") for each in changes) > _SHORT_DIFF
        summary = [Block(_inline(note.summary).stylize("italic"))] if hides_note else []
        return [*summary, *map(_diff, changes)]
    if likeliest := suggestion.likeliest:
        lead = Content.assemble(("Likeliest: ", "$muted"), shown(likeliest.name, "bold $success"))
        return [Block(lead + "\n" + _inline(likeliest.summary).stylize("$muted"))]
    return []


def _byline(book: Book, note: Note) -> Content:
    reads = activity.times_read(book, note)
    facts = [
        shown(note.author) + Content.styled(f" {formats.ago(book.clock() - note.updated)}", "$muted"),
        Content.styled(note.type, f"$type-{note.type}"),
        Content.styled(f"read {formats.count(reads, 'time')}" if reads else "never read", "$muted"),
    ]
    if note.evidence.branch:
        facts.append(shown(f"on {note.evidence.branch}", "$muted"))
    if note.pinned:
        facts.append(Content.styled("pinned", "$accent"))
    if note.locked:
        facts.append(Content.styled("locked", "$accent"))
    if note.trashed is not None:
        facts.append(Content.styled("in the trash", "$error"))
    return DOT.join(facts)


def _passage(suggestion: Suggestion, note: Note, source: str) -> Content:
    """With the missing target, or the names that are gone, marked."""
    passage = _inline(source).truncate(_LONGEST_PASSAGE, ellipsis=True)
    names = note.gone if suggestion.kind == "gone" and isinstance(note, CheckedNote) else [suggestion.target]
    for name in filter(None, names):
        for found in re.finditer(re.escape(name), passage.plain, re.IGNORECASE):
            passage = passage.stylize(_MARKED, *found.span())
    return passage


def _replaced(book: Book, before: Revision, note: Note) -> str:
    old, new = (render(each).splitlines() for each in (before.content, book.content(note)))
    labels = (f"{before.author}, revision {before.number}", f"{note.author}, revision {note.revision}")
    return "\n".join(unified_diff(old, new, *labels, lineterm="", n=1))


def _diff(text: str) -> Block:
    lines = text.splitlines()
    if rest := lines[_LONGEST_DIFF:]:
        lines[_LONGEST_DIFF:] = [f"\\ and {formats.count(len(rest), 'more line')}"]
    return Block(diffs.coloured("\n".join(lines)), gutter=1)


def _inline(source: str) -> Content:
    from carnet_tui import markdown  # Slow to import, so not on the UI thread.

    return markdown.inline(source)
