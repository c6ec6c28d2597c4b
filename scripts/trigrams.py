"""Makes the secret screen's model of names from the words and identifiers of Python's standard library.

python scripts/trigrams.py

The committed model was made with Python 3.11. Another version gives slightly different counts.
"""

from __future__ import annotations

import math
import re
import sysconfig
from collections import Counter
from itertools import product
from pathlib import Path

from carnet.gate.secrets.trigrams import MODEL, STEPS_PER_BIT, SYMBOLS, spelled

# Other people's packages, and folders that are full of encoded data.
LEFT_OUT = {"site-packages", "dist-packages", "test", "tests", "idle_test", "encodings"}
SMOOTHING = 8
"""How many observations the estimate from a shorter context counts for."""


def names() -> set[str]:
    root, found = Path(sysconfig.get_path("stdlib")), set[str]()
    for path in root.rglob("*.py"):
        if LEFT_OUT.isdisjoint(path.relative_to(root).parts):
            found.update(re.findall(r"\b[A-Za-z_]\w{2,39}\b", path.read_text(errors="replace"), re.A))
    return {spelled(name) for name in found if not re.search("[0-9A-Fa-f]{8}", name)}


def costs(words: set[str]) -> bytes:
    """For each three symbols, in order, how surprising the third is after the other two."""
    seen = Counter(w[at : at + n] for w in words for n in (1, 2, 3) for at in range(len(w) - n + 1))

    def chance(context: str, symbol: str) -> float:
        prior = chance(context[1:], symbol) if context else 1 / len(SYMBOLS)
        total = sum(seen[context + each] for each in SYMBOLS)
        return (seen[context + symbol] + SMOOTHING * prior) / (total + SMOOTHING)

    bits = (-math.log2(chance(a + b, c)) for a, b, c in product(SYMBOLS, repeat=3))
    return bytes(round(min(each, 12) * STEPS_PER_BIT) for each in bits)


if __name__ == "__main__":
    words = names()
    MODEL.write_bytes(costs(words))
    print(f"{MODEL.name}: {len(words):,} names")
