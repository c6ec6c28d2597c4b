"""The notes that give a rule for a command, or warn of it."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from carnet.cues import by_words, shell, words
from carnet.cues.index import Index
from carnet.cues.model import Candidate
from carnet.cues.profile import BODY, FORBIDDEN, HEADING, NEUTRAL, OPENING, RULE, WARNING, Profile, stance_at
from carnet.notes import globs
from carnet.notes.model import Note
from carnet.similarity.stems import word_set

_BY_PLACE = {BODY: 0.0, OPENING: 1.5, HEADING: 2.5}
_BY_STANCE = {NEUTRAL: 0.0, RULE: 0.5, WARNING: 2.0, FORBIDDEN: 3.0}
_LIKELIEST = 8
# Their names alone say nothing of what is done, or are English words too.
_MANY_USES = word_set(
    "git gh glab docker podman kubectl helm npm pnpm yarn bun cargo go make just uv pip poetry gradle "
    "gradlew mvn dotnet terraform aws gcloud az brew apt apt-get curl tmux claude codex bash sh python "
    "python3 node"
)
_REPLACEABLE = word_set("npm pnpm yarn bun pip poetry uv gradle mvn podman")
"""Those of them that a project may forbid in favour of another."""
_GROUPS = word_set("pr mr issue repo run exec compose api --filter --workspace -c -e")
"""Words that say nothing without the next, as in `gh pr merge` and `npm run build`."""
_ROUTINE = word_set("add commit push pull fetch checkout switch merge branch")
"""What git is asked all day. Without more words, only a heading that warns of it is enough."""
_RECORDS_WORK = word_set("git gh glab jj hg commit")
"""The messages in such a command tell of work that is done, and not of what it will do."""
_CHECKS = word_set(
    "build compile py_compile gcc g++ clang check typecheck tsc mypy pyright lint eslint ruff clippy vet fmt "
    "format prettier test pytest unittest vitest jest rspec phpunit"
)
"""Among a command's leading words, they mark one that is run all day and that many notes tell of."""
_LEADING_WORDS = 5
_PLAIN_WORD = re.compile(r"[\w:-]+")
"""A program, a subcommand or an option, and not a file or a value."""
_WORD = re.compile(r"[\w./*:=+-]*[\w*]|\.(?= )|[^\w\s]")
_Said = tuple[Sequence[str], int, int]
"""The words of a command as a note has them, where, and how it speaks of it."""


def candidates(index: Index, commands: Sequence[shell.Command], *, has_failed: bool) -> Iterator[Candidate]:
    case = "failed command" if has_failed else "command"
    ranked = [each for command in commands for each in _quoting(index, command)]
    ranked.sort(key=lambda each: (each[0], index.notes[each[1]].name))
    quoting = {note: said for _, note, said in ranked[-_LIKELIEST:]}
    acting = [command for command in commands if not shell.only_looks(command)]
    text = " ".join(word for command in acting for word in _without_messages(command))
    is_check = any(not _CHECKS.isdisjoint(command[:_LEADING_WORDS]) for command in acting)
    overlaps = by_words.overlaps(index, text, also=quoting)
    of_plain = by_words.of_notes(index, " ".join(filter(_PLAIN_WORD.fullmatch, text.split())), overlaps)
    for note, (signs, has_two_words, is_in_heading) in overlaps.items():
        said, _, stance = quoting.get(note, ((), BODY, NEUTRAL))
        if is_check and not is_in_heading and stance == NEUTRAL:
            continue
        signs |= {
            "quoted": float(bool(said)),
            "plain words": of_plain[note].signs["shared"],
            "build or test": float(is_check),
        }
        if on := " ".join(said):
            why = f"It {'warns of' if stance >= WARNING else 'is about'} `{on}`."
            is_certain = _is_plain_rule(index.profiles[note], said, stance)
            yield Candidate(note, case, signs, on, why, is_certain=is_certain)
        elif has_two_words:
            name = index.notes[note].name
            yield Candidate(note, case, signs, name, "It shares the command's rarer words.", text)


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
    """Each program that it quotes, with the subcommand if there is one, and each word of its heading."""
    keys = set(profile.heading_words.split())
    for text, _, _ in profile.commands:
        program, verb, *_ = *text.split(), ""
        keys.add(f"{program} {verb}" if verb.isalpha() else program)
    return keys


def _quoting(index: Index, command: shell.Command) -> Iterator[tuple[float, str, _Said]]:
    """Each note that quotes the command, how strongly, and its best quote."""
    verbs = [word.partition("=")[0] for word in command[1:] if not word.startswith("-")][:2]
    keys = [command[0].lower(), *(f"{command[0]} {verb}" for verb in verbs)]
    found = {
        note: said
        for note in {note for key in keys for note in index.table(_keys).get(key, ())}
        if (
            said := [
                each for each in _said(index, note, command) if _counts(command, index.profiles[note], each)
            ]
        )
    }
    # What many notes quote is routine, unless one of them says more of the command than the others.
    sizes = [max(len(each[0]) for each in said) for said in found.values()]
    for note, said in found.items():
        score, best = max((_score(each, sizes), each) for each in said)
        yield score + min(len(said) - 1, 2) / 4, note, best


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
    is_headline = place == HEADING and stance >= WARNING
    only_looks = shell.only_looks(command)
    is_bare_look = only_looks and all(map(str.isalpha, said))
    if stance == FORBIDDEN and profile.is_short and not is_bare_look:
        return True
    if only_looks:
        is_prominent = (place != BODY and stance >= WARNING) or (place == HEADING and len(said) > 2)
        return is_prominent and any(word.startswith("-") for word in said)
    if len(said) == 2 and said[0] == "git" and said[1] in _ROUTINE:
        return is_headline
    if len(said) > 1:
        return len(said) > 2 or said[1] not in _GROUPS or command[0] not in _MANY_USES
    if command[0] in _MANY_USES or words.is_common(command[0]):
        rivals = _REPLACEABLE.intersection(f"{profile.heading_words} {profile.opening}".split())
        return is_headline and command[0] in rivals and len(rivals) > 1
    return place != BODY


def _is_plain_rule(profile: Profile, said: Sequence[str], stance: int) -> bool:
    if stance == FORBIDDEN or (stance != NEUTRAL and profile.is_short):
        return True
    # A quote of such a command counts only if it is a prominent warning, so this one is.
    return " ".join(said) in _REPLACEABLE or shell.only_looks(tuple(said))


def _score(said: _Said, sizes: Sequence[int]) -> float:
    text, place, stance = said
    crowd = sum(size >= len(text) for size in sizes)
    says_run = "run" in (text[1:] if text[0] in _MANY_USES else text[1:2])
    return _BY_PLACE[place] + _BY_STANCE[stance] + min(len(text) - 1 - says_run, 3) - math.log2(crowd) / 2


def _without_messages(command: shell.Command) -> shell.Command:
    if _RECORDS_WORK.isdisjoint(command[:2]):
        return command
    return tuple(word for word in command if " " not in word)
