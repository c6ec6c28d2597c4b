"""The notes that the search box lists for what is typed in it. No Textual here."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from carnet.errors import Invalid
from carnet.notebook import filters
from carnet.notebook.book import Book
from carnet.notebook.filters import Selector
from carnet.notes.model import CheckedNote
from carnet.notes.query import Query, Term, not_a_filter

_LITERAL = re.compile(r"\w[-_./:]+\w")
"""A word such as `slice-016` or `db.py`, whose parts would each match many notes."""


@dataclass(frozen=True)
class Matches:
    ids: Sequence[str] = ()
    """With words, the best first."""
    loose: frozenset[str] = frozenset()
    """Those that lack one of the words, and that `--where` would not select."""
    words: str = ""
    """What to highlight."""
    problem: str = ""
    """What is wrong with a filter. Then nothing matches, lest a bulk action hit more than was meant."""
    hint: str = ""
    """What may follow a filter that has no value yet, or that a word is not the filter that it looks like."""
    provisional: bool = False
    """Notes that still wait for their vectors may change it."""


def needs_book(query: Query) -> bool:
    return (
        bool(query.words) or query.unfinished in ("tag", "type") or any(map(filters.needs_book, query.terms))
    )


def find(
    query: Query, notes: Sequence[CheckedNote], now: float, new: Collection[str], book: Book | None = None
) -> Matches:
    """`notes` are the live ones or the trash. Without a `book`, the query must not need one."""
    selector = Selector(notes, now, book, new)
    phrases = [term.values[0] for term in query.terms if term.key == "text" and not term.negated]
    found = Matches(words=" ".join([*query.words, *phrases]), hint=_hint(query, selector))
    try:
        selected = selector.select(query.terms)
    except Invalid as error:
        return replace(found, problem=str(error))
    if not (query.words and book):
        return replace(found, ids=[note.id for note in selected])
    having = {word: {note.id for note in selector.select([Term("text", (word,))])} for word in query.words}
    exact = [note.id for note in selected if all(note.id in ids for ids in having.values())]
    if any(note.trashed is not None for note in notes):  # The index holds nothing of the trash.
        return replace(found, ids=exact)

    from carnet.notebook import search

    ranked = search.as_typed(book, " ".join(query.words))
    literals = [word for word, ids in having.items() if ids and _LITERAL.search(word)]
    allowed = {
        note.id: note
        for note in selected
        if all(note.id in having[word] or any(word in spec for spec in note.files) for word in literals)
    }
    ids = [each for each in dict.fromkeys([*ranked.ids, *(exact if literals else ())]) if each in allowed]
    names = {each: allowed[each].name.casefold() for each in ids}
    ids.sort(key=lambda each: (allowed[each].unmerged, -sum(w.casefold() in names[each] for w in literals)))
    return replace(found, ids=ids, loose=frozenset(ids) - set(exact), provisional=ranked.provisional)


def _hint(query: Query, selector: Selector) -> str:
    if query.unfinished:
        return f"{query.unfinished}: {' '.join(selector.values(query.unfinished))}"
    return not_a_filter(query.unknown[0]) if query.unknown else ""
