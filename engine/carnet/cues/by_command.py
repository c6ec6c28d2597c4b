"""The notes that give a rule for a command, or warn of it."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from carnet.cues import by_words, shell, words
from carnet.cues.index import Index
from carnet.cues.model import Hit
from carnet.cues.profile import BODY, HEADING, NEUTRAL, OPENING, RULE, WARNING, Profile, stance_at
from carnet.notes import globs
from carnet.notes.model import Note
from carnet.similarity.stems import word_set

_BY_PLACE = {BODY: 0.0, OPENING: 1.5, HEADING: 2.5}
_BY_STANCE = {NEUTRAL: 0.0, RULE: 0.5, WARNING: 2.0}
_ENOUGH = 3.0
_USUAL_TERMS = 150
# Their names alone say nothing of what is done, or are English words too.
_MANY_USES = word_set(
    "git gh glab docker podman kubectl helm npm pnpm yarn bun cargo go make just uv pip poetry gradle "
    "gradlew mvn dotnet terraform aws gcloud az brew apt apt-get curl tmux claude codex bash sh python "
    "python3 node"
)
_REPLACEABLE = word_set("npm pnpm yarn bun pip poetry uv gradle mvn podman")
"""Those of them that a project may forbid in favour of another."""
_GROUPS = word_set("pr mr issue repo run exec compose api --filter --workspace")
"""Words that say nothing without the next, as in `gh pr merge` and `npm run build`."""
_ROUTINE = word_set("add commit push pull fetch checkout switch merge branch")
"""What git is asked all day. Without more words, only a heading that warns of it is enough."""
_RECORDS_WORK = word_set("git gh glab jj hg commit")
"""The messages and branch names in such a command tell of work that is done, and not of what it will do."""
_ENOUGH_OVERLAP, _FEWEST_WORDS = 0.9, 3
"""Two words are only the name of a task, as in `db:migrate`."""
_WORD = re.compile(r"[\w./*:=+-]*[\w*]|\.(?= )|[^\w\s]")
_Said = tuple[Sequence[str], int, int]
"""The words of a command as a note has them, where, and how it speaks of it."""


def hits(index: Index, commands: Sequence[shell.Command]) -> Iterator[Hit]:
    for command in commands:
        found = {
            note: said
            for note in index.table(_keys).get(command[0].lower(), ())
            if (
                said := [
                    each
                    for each in _said(index, note, command)
                    if _counts(command, index.profiles[note], each)
                ]
            )
        }
        # What many notes quote is routine, unless one of them says more of the command than the others.
        sizes = [max(len(each[0]) for each in said) for said in found.values()]
        for note, said in found.items():
            score, best = max((_score(each, sizes), each) for each in said)
            score += min(len(said) - 1, 2) / 4
            if best[1] == BODY:  # A long note quotes many commands.
                score -= math.log2(max(1, index.profiles[note].body.count(" ") / _USUAL_TERMS))
            if score >= _ENOUGH:
                on = " ".join(best[0])
                yield Hit(note, score, on, f"It {'warns of' if best[2] == WARNING else 'is about'} `{on}`.")
        if not shell.only_looks(command):
            yield from _by_argument(index, command)
            yield from _by_words(index, command)


def runs(command: shell.Command, wanted: Sequence[str]) -> bool:
    """Whether the command is that program with those subcommands, and has the other arguments anywhere."""
    if command[0] != wanted[0]:
        return False
    given = [word for word in command[1:] if not word.startswith("-")]
    verbs = list(takewhile(lambda word: word[:1].isalpha() and "/" not in word, wanted[1:2]))
    if verbs and not any(
        _is(word, verbs[0]) for word in given[: 2 if command[1:2] != tuple(given[:1]) else 1]
    ):
        return False
    return all(any(_is(word, each) for word in command[1:]) for each in wanted[1:])


def prepare(index: Index) -> None:
    index.table(_keys)
    index.table(_names_in_heading)


def _is(word: str, wanted: str) -> bool:
    if word == wanted or word.startswith(f"{wanted}="):
        return True
    if wanted.startswith("-"):  # `-rf` has `-f`.
        return (
            "--" not in (word[:2], wanted[:2])
            and word.startswith("-")
            and len(word) <= 5
            and set(wanted) <= set(word)
        )
    return wanted == "*" or ("*" in wanted and globs.matches(wanted, word))


def _keys(profile: Profile) -> set[str]:
    return {each[0].partition(" ")[0].lower() for each in profile.commands} | set(
        profile.heading_words.split()
    )


def _names_in_heading(profile: Profile) -> list[str]:
    return [name for name, (place, _) in profile.names.items() if place == HEADING]


def _said(index: Index, note: str, command: shell.Command) -> Iterator[_Said]:
    profile = index.profiles[note]
    for text, place, stance in profile.commands:
        if text.startswith(command[0]) and runs(command, text.split()):
            yield text.split(), place, stance
    if command[0] in profile.heading_words:
        yield from _unquoted(index.notes[note], command)


def _unquoted(note: Note, command: shell.Command) -> Iterator[_Said]:
    """A heading seldom has backticks, so the command is looked for among its words."""
    heading = re.sub(r"`[^`]*`", "…", f"{note.name}.\n\n{note.description}")
    found = list(_WORD.finditer(heading))
    for at, first in enumerate(found):
        if first[0].lower() == command[0]:
            following = [each[0] for each in found[at + 1 :]]
            taken = list(takewhile(lambda word: any(_is(given, word) for given in command[1:]), following))
            is_other = "".join(following[len(taken) :][:1]).startswith("-")
            if not is_other and runs(command, [command[0], *taken]):
                yield (
                    [command[0], *taken],
                    HEADING,
                    stance_at(heading, first.start(), found[at + len(taken)].end()),
                )


def _counts(command: shell.Command, profile: Profile, how: _Said) -> bool:
    """Whether the note says enough of the command, prominently enough for one so common."""
    said, place, stance = how
    is_headline = place == HEADING and stance == WARNING
    if shell.only_looks(command):
        is_prominent = (place != BODY and stance == WARNING) or (place == HEADING and len(said) > 2)
        return is_prominent and any(word.startswith("-") for word in said)
    if len(said) == 2 and said[0] == "git" and said[1] in _ROUTINE:
        return is_headline
    if len(said) > 1:
        return len(said) > 2 or said[1] not in _GROUPS or command[0] not in _MANY_USES
    if command[0] in _MANY_USES or words.is_common(command[0]):
        rivals = _REPLACEABLE.intersection(f"{profile.heading_words} {profile.opening}".split())
        return is_headline and command[0] in rivals and len(rivals) > 1
    return place != BODY


def _score(said: _Said, sizes: Sequence[int]) -> float:
    text, place, stance = said
    crowd = sum(size >= len(text) for size in sizes)
    says_run = "run" in (text[1:] if text[0] in _MANY_USES else text[1:2])
    return _BY_PLACE[place] + _BY_STANCE[stance] + min(len(text) - 1 - says_run, 3) - math.log2(crowd) / 2


def _by_argument(index: Index, command: shell.Command) -> Iterator[Hit]:
    """A heading that has an identifier from the arguments, together with the program or a subcommand."""
    table = index.table(_names_in_heading)
    verbs = {word for word in command[:3] if word.isalpha() and not words.is_common(word)}
    verbs -= {*_MANY_USES, *_GROUPS, "commit"}
    for name in table.keys() & words.identifiers(" ".join(command[1:])):
        for note in table[name] if len(table[name]) <= 2 else ():
            if not verbs.isdisjoint(index.profiles[note].heading_words.split()):
                yield Hit(note, _ENOUGH, name, f"It is about `{name}`.")


def _by_words(index: Index, command: shell.Command) -> Iterator[Hit]:
    """The notes that describe the command without quoting it. They come after those that quote it."""
    if not _RECORDS_WORK.isdisjoint(command[:2]):
        return
    text = " ".join(word for word in command if word not in _MANY_USES)
    without_paths = " ".join(word for word in text.split() if "/" not in word)
    if described := by_words.with_two_in_heading(index, without_paths):
        for note, overlap in by_words.overlaps(index, text).items():
            if note in described and overlap.terms >= _FEWEST_WORDS and overlap.score >= _ENOUGH_OVERLAP:
                name = index.notes[note].name
                yield Hit(note, overlap.score, name, "It shares the command's rarer words.", text)
