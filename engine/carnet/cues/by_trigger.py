"""The notes with a trigger that a cue meets. A trigger does not say its kind, so each is tried as any."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from carnet.cues import shell, words
from carnet.cues.by_command import runs
from carnet.cues.index import Index
from carnet.cues.model import Hit
from carnet.cues.profile import Profile
from carnet.notes import globs

_SCORE = 1_000
"""Above any score from prose. The longer trigger wins among triggers."""
_PLACEHOLDER = re.compile(r"<[\w -]+>|\*|…|\.\.\.")
_GLOB_MARKS = re.compile(r"[*?]")


def for_file(index: Index, path: str) -> Iterator[Hit]:
    parts = path.split("/")
    keys = {"", *parts, *(f".{part.rpartition('.')[2]}" for part in parts)}
    for note, trigger in _candidates(index, "file", keys):
        # A lone word such as `test` or `make` is a command or an error, and seldom the folder of that name.
        is_word = trigger.isalpha() and trigger != parts[-1]
        if not is_word and globs.matches(trigger, path):
            yield _hit(note, trigger)


def for_commands(index: Index, commands: Sequence[shell.Command]) -> Iterator[Hit]:
    for note, trigger in _candidates(index, "command", {command[0] for command in commands}):
        wanted = _as_commands(trigger)
        if wanted and all(any(runs(command, each) for command in commands) for each in wanted):
            yield _hit(note, trigger)


def for_text(index: Index, text: str, *, is_prompt: bool = False) -> Iterator[Hit]:
    """The triggers that stand in an output or a prompt, whatever their numbers, ids and placeholders."""
    if not index.table(_keys):
        return
    found = [word.lower() for word in words.fixed_words(text)]
    joined = f" {' '.join(found)} "
    numbers = set(re.findall(r"\d\w*", text))
    for note, trigger in _candidates(index, "text", {*found, *numbers}):
        if is_prompt and trigger.isalpha() and trigger.islower():
            continue
        pieces = _as_pieces(trigger)
        is_in = _in_order(pieces, joined) if pieces else trigger in numbers
        # In a trigger as short as `exit 137`, the number is what it says.
        is_short = sum(len(piece.split()) for piece in pieces) <= 2
        if is_in and (not is_short or numbers.issuperset(re.findall(r"\b\d+\b", trigger))):
            yield _hit(note, trigger)


def prepare(index: Index) -> None:
    index.table(_keys)


def _hit(note: str, trigger: str) -> Hit:
    return Hit(note, _SCORE + len(trigger), trigger, f'It has the trigger "{trigger}".')


def _candidates(index: Index, kind: str, keys: set[str]) -> Iterator[tuple[str, str]]:
    table = index.table(_keys)
    for note in {note for key in keys for note in table.get(f"{kind} {key}", ())}:
        for trigger in index.profiles[note].triggers:
            yield note, trigger


def _keys(profile: Profile) -> Iterator[str]:
    """For each trigger and kind, one word that a cue must have to meet it."""
    for trigger in profile.triggers:
        literal = [part for part in trigger.split("/") if part.strip(".") and not _GLOB_MARKS.search(part)]
        ending = re.search(r"\.\w+$", trigger)
        yield f"file {literal[-1] if literal else ending[0] if ending else ''}"
        yield from (f"command {each[0]}" for each in _as_commands(trigger)[:1])
        yield f"text {max(' '.join(_as_pieces(trigger)).split(), key=len, default=trigger)}"


@lru_cache(maxsize=1 << 12)
def _as_commands(trigger: str) -> list[shell.Command]:
    return [
        tuple(word for word in each if not word.startswith("<")) or each for each in shell.commands(trigger)
    ]


@lru_cache(maxsize=1 << 12)
def _as_pieces(trigger: str) -> list[str]:
    """The runs of words that an output must have, in order. Paths may differ, and a glob has none."""
    if " " not in trigger and _GLOB_MARKS.search(trigger):
        return []
    parts = _PLACEHOLDER.split(re.sub(r"(?<!\S)\S*/\S*", "*", trigger) if " " in trigger else trigger)
    return [f" {' '.join(found).lower()} " for found in map(words.fixed_words, parts) if found]


def _in_order(pieces: list[str], text: str) -> bool:
    at = 0
    for piece in pieces:
        if (at := text.find(piece, at)) < 0:
            return False
        at += len(piece) - 1
    return True
