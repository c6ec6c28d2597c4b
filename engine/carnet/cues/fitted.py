"""The numbers that were worked out from public notes and labelled cues, by `benchmarks/fit_cues.py`."""

from __future__ import annotations

import json
from functools import cache
from importlib.resources import files

from carnet.cues.model import Candidate


def strength(candidate: Candidate) -> float:
    """The sum of its signs, each times its weight. From 0 up, the note is worth a push."""
    weights = _weights()[candidate.case]
    return sum(weights[name] * value for name, value in candidate.signs.items()) - weights["enough"]


def rarity(term: str) -> float:
    """Near 0 for a term that most notes of any project have, and 1 for one that hardly any has."""
    return _rarities().get(term, 1)


@cache
def _weights() -> dict[str, dict[str, float]]:
    return dict(json.loads(_read("weights.json")))


@cache
def _rarities() -> dict[str, float]:
    lines = map(str.split, _read("rarities.txt").splitlines())
    return {term: float(value) for value, *terms in lines for term in terms}


def _read(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")
