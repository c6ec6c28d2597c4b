"""The notes that are anchored to a file, or are about it and do not merely name it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from carnet.cues import by_words, words
from carnet.cues.index import Index
from carnet.cues.model import Candidate, Hit
from carnet.cues.profile import BODY, HEADING, OPENING, Profile
from carnet.evidence.tree import Tree
from carnet.similarity.stems import word_set

_ANCHORED = 100
_LIKELIEST = 8
# Many folders have a file of such a name, so the name alone does not say which.
_USUAL_NAMES = word_set(
    "index main mod lib __init__ readme skill util utils types config conftest package cargo page route "
    "layout makefile dockerfile build tsconfig pyproject settings models test tests"
)
_WHY = {
    BODY: "It names {} again and again.",
    OPENING: "It opens with {}.",
    HEADING: "Its name or description has {}.",
}


def candidates(index: Index, tree: Tree, path: str) -> Iterator[Candidate]:
    name = path.rpartition("/")[2]
    table = index.table(_keys)
    naming = {
        note: found
        for note in {*table.get(name, ()), *table.get(name.partition(".")[0], ())}
        if (found := named(index.profiles[note], tree, path))
    }
    if any(
        _is_namesake_above(tree, each[0], path)
        for note in table.get(name, ())
        for each in index.profiles[note].paths
    ):
        naming = {note: found for note, found in naming.items() if "/" in found[0]}
    likeliest = sorted(naming, key=lambda note: (naming[note][1:], index.notes[note].name))[-_LIKELIEST:]
    of_name = by_words.of_notes(index, re.sub(r"[-_]", " ", name.rpartition(".")[0] or name), likeliest)
    of_path = by_words.of_notes(index, path.replace("/", " "), likeliest)
    for note in likeliest:
        text, place, times = naming[note]
        is_once = place == BODY and times == 1
        if is_once and not of_path[note].is_in_heading:
            continue  # It names the file in passing.
        files = sum(each[2] for each in index.profiles[note].paths if "." in each[0][-6:])
        signs = {
            "best word": of_name[note].signs["best word"],
            "share of the name": of_name[note].signs["share of the name"],
            "path": of_path[note].signs["shared"],
            "named with a folder": float("/" in text),
            "share of the files named": times / max(1, times, files),
        }
        why = "It names {}." if is_once else _WHY[place]
        yield Candidate(note, "file", signs, path, why.format(path), text)


def anchored(note: str, path: str) -> Hit:
    return Hit(note, _ANCHORED, path, f"It is anchored to {path}.", path.rpartition("/")[2])


def named(profile: Profile, tree: Tree, path: str) -> tuple[str, int, int] | None:
    """The words by which the note names the file, the most prominent place, and how many times."""
    name = path.rpartition("/")[2]
    same_name = [each for each in profile.paths if each[0].rpartition("/")[2] == name]
    fits = [each for each in same_name if _fits(tree, each[0], path)]
    is_bare = name != path and all("/" not in each[0] for each in fits)
    if is_bare and (len(fits) < len(same_name) or not _is_plain_which(profile, path)):
        return None
    stem = name.partition(".")[0]
    if stem in profile.names and not (same_name and not fits):  # A class, say, in the file of its name.
        place, times = profile.names[stem]
        fits.append((stem, place, max(0, times - sum(each[2] for each in fits))))
    if not fits:
        return None
    return (
        max((each[0] for each in fits), key=len),
        max(each[1] for each in fits),
        sum(each[2] for each in fits),
    )


def prepare(index: Index) -> None:
    index.table(_keys)


def _keys(profile: Profile) -> list[str]:
    return [*(each[0].rpartition("/")[2] for each in profile.paths), *profile.names]


def _fits(tree: Tree, text: str, path: str) -> bool:
    """Whether one ends with the other, unless they are two files of the project."""
    if text == path:
        return True
    if not (
        path.endswith(f"/{text}")
        or (text.startswith(("/", "~", "$")) and "/" in path and text.endswith(f"/{path}"))
    ):
        return False
    return not os.path.lexists(tree.abs_path(text) or "")


def _is_namesake_above(tree: Tree, text: str, path: str) -> bool:
    """Whether it is another file of that name, nearer to the top, which the bare name more likely means."""
    is_namesake = text.endswith(path[path.rfind("/") :]) and 0 < text.count("/") < path.count("/")
    return is_namesake and os.path.lexists(tree.abs_path(text) or "")


def _is_plain_which(profile: Profile, path: str) -> bool:
    """Whether the file's bare name can be taken to mean this one."""
    *_, folder, name = path.split("/")
    is_usual = name.partition(".")[0].lower() in _USUAL_NAMES
    return not is_usual or set(words.terms(folder)) <= by_words.terms_of(profile)
