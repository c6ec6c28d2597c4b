"""Reading what a person needs in order to answer a suggestion. It runs in the worker's thread."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import unified_diff

from textual.content import Content

from carnet.notebook import activity, shown_notes
from carnet.notebook.book import Book
from carnet.notes.model import CheckedNote, Note, Revision
from carnet.notes.render import render
from carnet.tidy.model import Suggestion
from carnet_tui import diffs, formats, markdown
from carnet_tui.sanitize import DOT, shown
from carnet_tui.widgets.document import Block

_LONGEST_DIFF = 300
"""In lines. What stands above a note's text is laid out on the UI thread."""
_LONGEST_PASSAGE = 800
_COMPARED = ("conflict", "duplicate")
_MARKED = "reverse $accent"


@dataclass(frozen=True)
class Side:
    """One note: some lines about it, and its markdown."""

    head: Sequence[Block]
    body: str


def places_shown(suggestion: Suggestion, chosen: int) -> list[int]:
    """The places of the notes in sight: the chosen one and, where notes are compared, the newest."""
    last = len(suggestion.notes) - 1
    return [min(chosen, last - 1), last] if suggestion.kind in _COMPARED else [chosen]


def read(suggestion: Suggestion, places: Sequence[int], book: Book) -> list[Side]:
    passages = [_passage(suggestion, at) for at in places]
    if suggestion.kind in _COMPARED:
        passages = [*diffs.with_differing_words(passages[0], passages[1], _MARKED)]
    return [
        _side(book, suggestion, suggestion.notes[at], passage)
        for at, passage in zip(places, passages, strict=True)
    ]


def _side(book: Book, suggestion: Suggestion, note: Note, passage: Content) -> Side:
    content = book.content(note)
    description = markdown.inline(content.description[:_LONGEST_PASSAGE]).stylize("italic")
    found = [Block(passage)] if passage else []
    if suggestion.kind == "overwritten" and suggestion.before and note.trashed is None:
        found = [_diff(_replaced(book, suggestion.before, note))]
    elif suggestion.kind == "stale":
        found += map(_diff, shown_notes.code_changes(book, note).diffs)
    elif likeliest := suggestion.likeliest:
        lead = Content.assemble(("Likeliest: ", "$muted"), shown(likeliest.name, "bold $success"))
        found += [Block(Content()), Block(lead), Block(markdown.inline(likeliest.summary).stylize("$muted"))]
    head = [Block(_byline(book, note))]
    if found:
        title = Content.styled("The whole note", "$muted")
        head += [Block(Content()), *found, Block(Content()), Block(title, rule=True)]
    else:
        head.append(Block(Content()))
    if description and description.plain != passage.plain:
        head += [Block(description), Block(Content())]
    return Side(head, content.body)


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
    if note.trashed is not None:
        facts.append(Content.styled("in the trash", "$error"))
    return DOT.join(facts)


def _passage(suggestion: Suggestion, at: int) -> Content:
    """With the missing target, or the names that are gone, marked."""
    note, source = suggestion.notes[at], suggestion.passages[at] if suggestion.passages else ""
    if suggestion.kind in _COMPARED and not source:
        source = note.description
    passage = markdown.inline(source).truncate(_LONGEST_PASSAGE, ellipsis=True)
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
