"""Which words count as one when two notes are compared.

Whoosh's stemmer, which search uses, is slow to import, and every write looks for duplicates.
"""

from __future__ import annotations

import re
from functools import lru_cache

UNSPACED = "\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7a3\u0e01-\u0eff"

# Words that can stand for each other without changing a fact. The first names the group.
_SAME = """
need require must should|use utilize|with using via|in inside within|because since|when whenever
every each|start begin launch|run execute ran invoke|delete remove|clear wipe flush purge|change modify edit
keep kept store live reside|get fetch retrieve got|check verify|fail failure|break broke broken|send sent
write wrote written|build built|show display|large big huge|quick fast|error err|happen occur|allow permit
database db|config configuration configure|environment env|repository repo|directory dir folder
dependency dep|variable var|production prod|development dev|documentation doc|application app
authentication auth|postgres postgresql|kubernetes k8s|maximum max|minimum min|parameter param
argument arg|directly straight|second sec|millisecond ms|deploy deployment|install installation
2 two|3 three|4 four|5 five|6 six|7 seven|8 eight|9 nine|10 ten|12 twelve|15 fifteen|20 twenty|30 thirty
"""
_ENDINGS = re.compile(r"(?:(?<=...)(?:ing|ed)|(?<=..[^siu])s)$")
_DERIVED = re.compile(r"(?<=....)(?:ly|ment|(?<=[st])ion)$")


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


@lru_cache(maxsize=1 << 15)
def root(word: str) -> str:
    """A key that all forms of a lower-case word share with each other and with its synonyms."""
    return _SYNONYMS.get(base := stem(word), base)


def stem(word: str) -> str:
    if len(word) < 4 or not word.isalpha():
        return word
    word = "use" if word == "used" else _DERIVED.sub("", _ENDINGS.sub("", word))
    if len(word) > 3 and word[-1] == "e":
        word = word[:-1]
    if len(word) > 3 and word[-1] == word[-2]:
        word = word[:-1]
    return word[:-1] + "y" if word[-1] == "i" else word


_SYNONYMS = {
    stem(word): stem(group.split()[0]) for group in re.split(r"[|\n]", _SAME) for word in group.split()
}
