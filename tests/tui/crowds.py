"""Many linked notes, with a few hubs, long names and wide characters."""

import random

from carnet.gate import drafts
from carnet.notebook import write
from carnet.notes.model import TYPES, CheckedNote

_NAMES = (
    "cache rules",
    "認証の再試行と待ち時間",
    "lock order when the nightly import overlaps a deploy",
    "[b]x",
)


def notes(count):
    chance = random.Random(count)
    names = [f"{_NAMES[number % len(_NAMES)]} {number}" for number in range(count)]
    found = []
    for number, name in enumerate(names):
        links = [
            names[int(count * chance.random() ** 4)] for _ in range(chance.randrange(4) if number else 5)
        ]
        links += [f"todo {number % 7}"] * (number % 9 == 0)
        session = f"codex-{number % 12:02}aaaa"
        kind = chance.choice(TYPES)
        found.append(
            CheckedNote(f"n{number}", name, kind, session=session, links=tuple(links), freshness="fresh")
        )
    return found


def crowd(book, count):
    with book.writing():
        for note in notes(count):
            text = "See " + " and ".join(f"[[{link}]]" for link in note.links)
            write.write(book, drafts.from_text(text, book.actor, name=note.name, type_word=note.type))
