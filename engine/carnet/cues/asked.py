"""The choice for someone who asks, as `carnet recall` does, with several cues or a topic at once."""

from __future__ import annotations

from collections.abc import Sequence

from carnet.cues import choice, passage
from carnet.cues.model import Cue, Match
from carnet.errors import Invalid
from carnet.evidence import specs
from carnet.notebook.book import Book


def matches(book: Book, topic: str, files: Sequence[str], command: str, error: str) -> list[Match]:
    """Each note once, for the first that brings it: the error, the command, a file, or the topic."""
    cues = [Cue("failure", error, command)] if error.strip() else []
    cues += [Cue("command", command, has_failed=bool(error.strip()))] if command.strip() else []
    cues += [Cue("file", _tree_path(book, file)) for file in files]
    found = [match for cue in cues for match in choice.choose(book, cue)]
    first: dict[str, Match] = {}
    for match in (*found, *(_on_topic(book, topic) if topic.strip() else ())):
        first.setdefault(match.note.id, match)
    return sorted(first.values(), key=lambda match: match.note.unmerged)


def _tree_path(book: Book, file: str) -> str:
    actor = book.actor
    if places := specs.places(book.tree(), file, [actor.folder or actor.checkout, actor.checkout]):
        return places[0]
    raise Invalid(f"{file} is not a path in the project.")


def _on_topic(book: Book, topic: str) -> list[Match]:
    from carnet.serve.recall import recall

    return [
        Match(note, passage.around(book.content(note), topic), "", "A search for the topic finds it.")
        for note in recall(book, topic, ()).notes
    ]
