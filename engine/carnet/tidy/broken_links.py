"""Suggestions about links that lead to no note, and rewriting such links."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches
from posixpath import basename
from urllib.parse import quote

from carnet.notebook.book import Book
from carnet.notes.links import find_links, link_targets
from carnet.notes.model import CheckedNote, Note
from carnet.notes.names import name_key
from carnet.tidy.model import Answer, Suggestion, suggest

_LEAST_SHARED_WORDS = 0.6
_LEAST_SHARED_LETTERS = 0.8


def suggestions(book: Book, notes: Sequence[CheckedNote]) -> Iterator[Suggestion]:
    """One for each missing target, however many notes link to it. A link to a file of the project is fine."""
    graph, missing = book.graph(), defaultdict(list)
    for note in notes:
        for key, target in {name_key(to): to for to, found in graph.follow(note) if not found}.items():
            if not os.path.lexists(book.actor.checkout / f"{target.removesuffix('.md')}.md"):
                missing[key].append((target, note))
    if not missing:
        return
    names, trashed = _Names(book.visible()), {name_key(note.name) for note in book.ledger.notes.trash()}
    for key, found in sorted(missing.items(), key=lambda each: -len(each[1])):
        target, sources = found[0][0], [note for _, note in found]
        likeliest = None if key in trashed else names.likeliest(target, sources)
        reason = f'links to "{target}", which {"is in the trash" if key in trashed else "is not a note"}'
        point: list[Answer] = []
        if likeliest:
            reason, point = f'{reason}; the likeliest is "{likeliest.name}"', ["point"]
        suggestion = suggest("link", sources, reason, *point, "write", "unlink", "dismiss", detail=key)
        lines = tuple(_line_of_link(book.content(note).body, key) for note in sources)
        yield replace(suggestion, passages=lines, target=target, likeliest=likeliest)


def relinked(body: str, target: str, to: Note | None, resolve: Callable[[str], Note | None]) -> str:
    """The body with its links to the target leading to that note. Without a note, they become plain text.

    `resolve` says where a link in this body leads.
    """
    for link in reversed([each for each in find_links(body) if name_key(each.target) == name_key(target)]):
        old = body[link.start : link.end]
        if old.endswith("]]"):
            inside, bar, label = old[2:-2].partition("|")
            bar = "\\|" if inside.endswith("\\") else bar
            new = f"[[{_wiki_name(to, resolve)}{bar}{label}]]" if to else label or inside
        else:
            label = old[1 : old.rindex("](")]
            new = f"[{label}]({quote(_file(to, resolve))})" if to else label
        body = body[: link.start] + new + body[link.end :]
    return body


def _wiki_name(note: Note, resolve: Callable[[str], Note | None]) -> str:
    """Its name, unless that cannot stand between double brackets or would lead elsewhere."""
    stems = _stems(note, resolve)
    names = [name for name in (note.name, *stems) if link_targets(f"[[{name}]]") == (name,)]
    return next((name for name in names if _leads_to(note, name, resolve)), stems[-1])


def _file(note: Note, resolve: Callable[[str], Note | None]) -> str:
    return f"{_stems(note, resolve)[0]}.md"


def _stems(note: Note, resolve: Callable[[str], Note | None]) -> list[str]:
    """Those of its file's stem and its source paths that lead to it; failing all, the stem."""
    stems = [note.file.removesuffix(".md"), *(path.partition("/")[2] for path in note.paths)]
    return [stem for stem in stems if _leads_to(note, stem, resolve)] or stems[:1]


def _leads_to(note: Note, target: str, resolve: Callable[[str], Note | None]) -> bool:
    found = resolve(target)
    return found is not None and found.id == note.id


def _line_of_link(body: str, key: str) -> str:
    start = next((link.start for link in find_links(body) if name_key(link.target) == key), 0)
    return body[body.rfind("\n", 0, start) + 1 :].partition("\n")[0].strip()


class _Names:
    """Every name that a note can be linked by, found by its words."""

    def __init__(self, notes: Sequence[Note]) -> None:
        self._notes = {
            name_key(n): note for note in notes for n in (*note.aliases, note.stem, note.name) if n
        }
        self._by_word: dict[str, list[str]] = defaultdict(list)
        self._by_start: dict[str, list[str]] = defaultdict(list)
        for key in self._notes:
            self._by_start[key[0]].append(key)
            for word in set(key.split("-")):
                self._by_word[word].append(key)

    def likeliest(self, target: str, sources: Sequence[Note]) -> Note | None:
        """By shared words, rare ones most; else by spelling. Never a note that has the link."""
        key, own = name_key(basename(target).removesuffix(".md")), {note.id for note in sources}
        words = set(key.split("-"))
        sharing = {k for word in words for k in self._by_word.get(word, ()) if self._notes[k].id not in own}
        scores = {each: self._overlap(words, set(each.split("-"))) for each in sorted(sharing)}
        best = max(scores, key=scores.__getitem__, default="")
        if best and scores[best] >= _LEAST_SHARED_WORDS:
            return self._notes[best]
        alike = [k for k in self._by_start.get(key[0], ()) if abs(len(k) - len(key)) <= 2]
        close = get_close_matches(key, alike, cutoff=_LEAST_SHARED_LETTERS)
        return next((self._notes[each] for each in close if self._notes[each].id not in own), None)

    def _overlap(self, wanted: set[str], has: set[str]) -> float:
        """From 0 to 1. A word that the name lacks counts against it more than one that it adds."""
        shared, lacking, added = (
            sum(1 / (1 + len(self._by_word.get(word, ()))) ** 0.5 for word in words)
            for words in (wanted & has, wanted - has, has - wanted)
        )
        return float(shared / (shared + lacking + added / 4))
