"""The notes that are anchored to a file, or are about it and do not merely name it."""

from __future__ import annotations

import math
import os
from collections.abc import Iterator

from carnet.cues import words
from carnet.cues.index import Index
from carnet.cues.model import Hit
from carnet.cues.profile import BODY, HEADING, OPENING, Profile
from carnet.evidence.tree import Tree
from carnet.similarity.stems import word_set

_ANCHORED = 100
_BY_PLACE = {BODY: 0.0, OPENING: 2.0, HEADING: 3.0}
_ONLY_NOTE = 0.5
"""For the only note that names the file, unless it does so once and under another heading."""
_ENOUGH = 2.0
# Many folders have a file of such a name, so the name alone does not say which.
_USUAL_NAMES = word_set(
    "index main mod lib __init__ readme skill util utils types config conftest package cargo page route "
    "layout makefile dockerfile build tsconfig pyproject settings models test tests"
)
# Files that all work opens, and that notes cite as the source of a rule.
_CITED = word_set("readme.md claude.md agents.md gemini.md memory.md changelog.md contributing.md .gitignore")
_WHY = {
    BODY: "It names {} again and again.",
    OPENING: "It opens with {}.",
    HEADING: "Its name or description has {}.",
}


def hits(index: Index, tree: Tree, path: str) -> Iterator[Hit]:
    for note in index.anchored.get(path, ()):
        yield anchored(note, path)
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
    # A file that many notes name is one that all work passes through.
    crowd = math.log2(max(1, len(naming) / 2)) / 2 + 1.5 * (name.lower() in _CITED)
    for note, (text, place, times) in naming.items():
        profile = index.profiles[note]
        others = sum(each[2] for each in profile.paths if "." in each[0][-6:]) - times
        share = times / (times + max(0, others))
        score = _BY_PLACE[place] + min(times - 1, 3) / 2 + share + ("/" in text) / 2 - crowd
        in_heading = _name_in_heading(profile, path)
        score += in_heading
        if len(naming) == 1 and (times > 1 or in_heading):
            score += _ONLY_NOTE
        if score >= _ENOUGH:
            why = "It names {}." if place == BODY and times == 1 else _WHY[place]
            yield Hit(note, score, path, why.format(path), text)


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
    return not is_usual or set(words.terms(folder)) <= set(f"{profile.heading} {profile.body}".split())


def _name_in_heading(profile: Profile, path: str) -> float:
    """The share of the words of the file's name that the note's heading has."""
    wanted = set(words.terms(path.rpartition("/")[2].rpartition(".")[0].replace("-", " ").replace("_", " ")))
    return len(wanted.intersection(profile.heading.split())) / max(2, len(wanted))
