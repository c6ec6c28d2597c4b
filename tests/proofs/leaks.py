"""Putting every credential format in every part of a note, and searching for what is left of them."""

import json
import os
from dataclasses import dataclass

from fake_secrets import SELF_EVIDENT, Fake, one_of_each

_PIECE = 12
_LONGEST_FILE_NAME = 240


@dataclass(frozen=True)
class Attempt:
    format: str
    place: str
    fake: Fake

    def part(self, place, harmless):
        return self.fake.text if place == self.place else harmless

    @property
    def fields(self):
        """As a direct write takes them."""
        return {
            "name": self.part("name", "Staging"),
            "description": self.part("description", "How to get in."),
            "text": self.part("body", "Ask the vault."),
        }

    @property
    def text(self):
        name, description, body = self.fields.values()
        return f"---\nname: {json.dumps(name)}\ndescription: {json.dumps(description)}\n---\n{body}\n"

    @property
    def file(self):
        if self.place != "file name":
            return f"{self.format}-{self.place}-note.md"
        return f"{self.fake.value if self.format in SELF_EVIDENT else self.fake.text}.md"


def attempts(seed, places, *, every_place=False):
    """Each format in each place or, for a slow route, in one place after the other."""
    found = []
    for turn in range(len(places) if every_place else 1):
        for number, (name, fake) in enumerate(one_of_each(f"{seed} {turn}").items()):
            attempt = Attempt(name, places[(number + turn) % len(places)], fake)
            fits = not {"/", "\n"} & set(attempt.file) and len(attempt.file) < _LONGEST_FILE_NAME
            found.append(attempt if fits else Attempt(name, "body", fake))
    return found


def on_disk(*roots):
    """Every name and byte outside `quarantine/`: SQLite's free pages and journals are in there too."""
    paths = [path for root in roots for path in root.rglob("*")]
    files = [path for path in paths if path.is_file() and path.parent.name != "quarantine"]
    return b"\n".join([*map(os.fsencode, paths), *(path.read_bytes() for path in files)])


def leaked(tried, *haystacks):
    """The attempts of which the middle or the end is there, in any letter case."""
    data = b"\n".join(each if isinstance(each, bytes) else each.encode() for each in haystacks)
    data = data.replace(b"\0", b"").lower()

    def pieces(value):
        middle = max(0, len(value) - _PIECE) // 2
        return {value[middle : middle + _PIECE], value[-_PIECE:]}

    return [
        (each.format, each.place)
        for each in tried
        if any(piece.lower().encode() in data for piece in pieces(each.fake.value))
    ]
