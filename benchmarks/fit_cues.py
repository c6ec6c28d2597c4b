"""Works out `rarities.txt` and `weights.json` in engine/carnet/cues, and overwrites them.

python benchmarks/fit_cues.py DATA MODEL [CLONE...]

It needs scikit-learn. DATA and MODEL are as `--data` and `--model` of moments.py. Run it after any change to
a sign, on at least twenty repositories, and never on those that you then score with moments.py.
docs/cue-weights.md says how such data is made.
"""

from __future__ import annotations

import argparse
import json
import math
import random
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold
from sklearn.preprocessing import StandardScaler

from bench import scratch
from carnet.cues import by_prompt, by_words, choice, fitted, index
from carnet.cues.model import Cue, Signs
from moments import SHOWN, cue_of, moments_in, opened, sources

FITTED = Path(fitted.__file__).parent
FEWEST_REPOSITORIES = 5
"""A term that fewer have is left out, so that no one project's names are listed."""
RARE = 500
"""A term in one note of so many is as rare as any."""
SMALL_NOTEBOOKS = (3, 9)
UNRELATED = 120
NOISE = {
    "file": 0.025,
    "command": 0.035,
    "failure": 0.04,
    "failed command": 0.01,
    "prompt": 0.045,
    "prompt with meaning": 0.04,
}
"""The share of quiet moments that may get a wrong note. Files are by far the most frequent cue, and a
failure gets the wrong notes of both its output and its command."""
UNRELATED_NOISE = 0.03
"""The share of moments from unrelated work that may get any note."""


class Trial(NamedTuple):
    """One moment in one notebook."""

    repository: str
    moment: dict
    is_whole_store: bool
    signs: dict[str, Signs]
    """By the file of each candidate."""


def rarities(stores: list[dict]) -> str:
    """Each repository has the same say, and the square root keeps one from making its own terms common."""
    notes = defaultdict(list)
    for source in stores:
        with opened(source, None) as (book, _):
            notes[source["repository"]] += map(by_words.terms_of, index.of(book).profiles.values())
    roots, levels = defaultdict(list), defaultdict(list)
    for each in notes.values():
        for term, times in Counter(term for terms in each for term in terms).items():
            roots[term].append(math.sqrt(times / len(each)))
    for term, found in sorted(roots.items()):
        rarity = round(-2 * math.log(sum(found) / len(notes), RARE), 1)
        if rarity < 1 and len(found) >= FEWEST_REPOSITORIES:
            levels[rarity].append(term)
    return "".join(
        f"{rarity} {line}\n"
        for rarity, terms in sorted(levels.items())
        for line in textwrap.wrap(" ".join(terms), 100, break_on_hyphens=False)
    )


def cues_by_weights(moment: dict, has_meaning: bool) -> dict[str, Cue]:
    cue = cue_of(moment)
    if has_meaning:
        return {"prompt with meaning": cue} if cue.kind == "prompt" else {}
    if cue.kind == "failure":
        return {"failure": cue, "failed command": Cue("command", cue.command, has_failed=True)}
    return {cue.kind: cue}


def trials(source: dict, moments: list[dict], model: Path) -> Iterator[tuple[str, Trial]]:
    """With the name of their weights. A few of a store's notes stand for a new notebook."""
    own = [each for each in moments if each["store"] == source["store"]]
    unrelated, chance = [each for each in moments if not each["store"]], random.Random(source["store"])
    for count in (0, *SMALL_NOTEBOOKS):
        tried = own + chance.sample(unrelated, min(len(unrelated), UNRELATED // (4 if count else 1)))
        with opened(source, model, count) as (book, files):
            indexed = index.of(book)
            for has_meaning in (True, False):
                for moment in tried:
                    for name, cue in cues_by_weights(moment, has_meaning).items():
                        signs = {
                            files[indexed.notes[each.note].name]: each.signs
                            for each in choice.candidates(book, indexed, cue)
                            if each.case == name and not each.is_certain
                        }
                        yield name, Trial(source["repository"], moment, not count, signs)
                by_prompt._LOADED.clear()


def regression(tried: list[Trial]) -> tuple[Signs, float]:
    """The weights that best tell the needed notes from the wrong ones, and the constant."""
    rows = [
        (signs, file in trial.moment["needs"])
        for trial in tried
        for file, signs in trial.signs.items()
        if file in trial.moment["needs"] or file not in trial.moment["fine"]
    ]
    names = list(rows[0][0])
    table = numpy.array([[signs[name] for name in names] for signs, _ in rows])
    scaler = StandardScaler().fit(table)
    model = LogisticRegression(C=0.3, solver="newton-cholesky")
    weights = model.fit(scaler.transform(table), [row[1] for row in rows]).coef_[0] / scaler.scale_
    return dict(zip(names, weights.tolist(), strict=True)), float(
        model.intercept_[0] - weights @ scaler.mean_
    )


def fit(name: str, tried: list[Trial]) -> Signs:
    """What is enough is found on repositories that were left out of the regression, a fifth at a time."""
    needed, quiet, unrelated = [], [], []
    for seen, unseen in GroupKFold(5).split(tried, groups=[each.repository for each in tried]):
        weights, constant = regression([tried[at] for at in seen])
        for _, moment, is_whole_store, signs in (tried[at] for at in unseen):
            if not is_whole_store:
                continue
            sums = {file: constant + sum(weights[n] * each[n] for n in each) for file, each in signs.items()}
            shown = set(sorted(sums, key=sums.get)[-SHOWN:])
            counted = shown.intersection(moment["needs"]) if moment["needs"] else shown - {*moment["fine"]}
            strongest = needed if moment["needs"] else quiet if moment["store"] else unrelated
            strongest.append(max(map(sums.get, counted), default=-math.inf))
    limits = ((quiet, NOISE[name]), (unrelated, UNRELATED_NOISE))
    enough = max(sorted(sums, reverse=True)[int(len(sums) * share)] for sums, share in limits if sums)
    shares = (f"{sum(each > enough for each in sums)}/{len(sums)}" for sums in (needed, quiet, unrelated))
    print("{:<20} found {}, noise {}, foreign noise {}".format(name, *shares))
    weights, constant = regression(tried)
    return {sign: round(weight, 2) for sign, weight in (weights | {"enough": enough - constant}).items()}


def main() -> None:
    parser = argparse.ArgumentParser()
    for name, count in (("data", None), ("model", None), ("clones", "*")):
        parser.add_argument(name, nargs=count, type=lambda text: Path(text).resolve())
    arguments = parser.parse_args()
    with scratch():
        moments, stores = moments_in(arguments.data), [*sources(arguments.data, arguments.clones).values()]
        (FITTED / "rarities.txt").write_text(rarities(stores), encoding="utf-8")
        tried = defaultdict(list)
        for source in stores:
            for name, trial in trials(source, moments, arguments.model):
                tried[name].append(trial)
    weights = {name: fit(name, tried[name]) for name in NOISE}
    (FITTED / "weights.json").write_text(json.dumps(weights, indent=2) + "\n")


if __name__ == "__main__":
    main()
