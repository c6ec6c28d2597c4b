"""The stems of words in languages other than English, by Whoosh's stemmers.

A note's languages are told from its text. A query is too short for that, so it is stemmed in every
language that the notebook has. Words are taken with their accents, which the stemmers go by.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

from carnet.search.words.whoosh_patches import stemmer, whoosh

# Each language in Latin script, with the letters that it adds to the English ones.
_LATIN = {
    "da": "æøå",
    "de": "äöüß",
    "es": "áéíóúñ",
    "fi": "äö",
    "fr": "àâçéèêëîïôùûœ",
    "hu": "áéíóöőúüű",
    "it": "àèéìòù",
    "nl": "ëï",
    "no": "æøå",
    "pt": "áàâãçéêíóôõú",
    "ro": "ăâîșşțţ",
    "sv": "åäö",
}
_WORD = re.compile(r"[^\W\d_]+")
# Arabic vowel points and the Russian stress mark, which would otherwise end a word.
_MARKS = re.compile("[\u064b-\u065f\u0301]")
_SHORTEST, _LONGEST = 3, 40
# Related languages share most of their commonest words, so a short note may count as several.
_MOST_LANGUAGES = 4
_NEARLY = 0.75
# English and code have a few of other languages' stop words by chance, such as "die", "os" and "var".
_ENOUGH_SIGNS, _WORDS_A_SIGN = 8, 10


def words(text: str) -> list[str]:
    """The words in lower case, with their accents."""
    if not text.isascii():
        text = _MARKS.sub("", unicodedata.normalize("NFKC", text))
    return _WORD.findall(text.lower())


def of(text_words: Sequence[str]) -> list[str]:
    """The codes of the languages, besides English, that a text with these words seems to be in.

    Russian and Arabic are known by their script. The others are known by their stop words and their letters,
    if those are more than chance gives, and more than half as many as the English stop words.
    """
    distinct, signs = set(text_words), _signs()
    votes = Counter(code for word in distinct & signs.keys() for code in signs[word])
    scripts = set()
    for word in distinct:
        if not word.isascii():
            scripts.add(_script(word))
            letters = {letter for letter in word if not letter.isascii()}
            votes.update(code for code, own in _LATIN.items() if letters.issubset(own))
    english = votes.pop("en", 0)
    least = max(_NEARLY * max(votes.values(), default=0), min(_ENOUGH_SIGNS, len(distinct) / _WORDS_A_SIGN))
    likely = [code for code, count in votes.items() if count >= least and count > english / 2]
    likely.sort(key=lambda code: (-votes[code], code))
    return [*sorted(scripts - {""}), *likely[:_MOST_LANGUAGES]]


def stems(word: str, codes: Iterable[str]) -> list[tuple[str, str]]:
    """Each of the languages that is written in the word's script, with the word's stem in it."""
    if not _SHORTEST <= len(word) <= _LONGEST:
        return []
    script = _script(word)
    fitting = (code for code in codes if (code == script if script else code in _LATIN))
    return [(code, stem) for code in fitting if (stem := _stem(word, code))]


def stop_words(codes: Iterable[str]) -> set[str]:
    lists = whoosh("lang.stopwords").stoplists
    return {word for code in codes for word in lists.get(code, ())}


def _script(word: str) -> str:
    """The language that the word's script tells, if any."""
    if "\u0430" <= word[-1] <= "\u0451":
        return "ru"
    return "ar" if "\u0621" <= word[-1] <= "\u064a" else ""


@lru_cache(maxsize=1 << 16)
def _stem(word: str, code: str) -> str:
    if code in _signs().get(word, ()):
        return ""
    # Russian is mostly written without the dots, and Whoosh knows only the older Romanian letters.
    return stemmer(code)(word.replace("ё", "е").replace("ș", "ş").replace("ț", "ţ"))


@cache
def _signs() -> dict[str, list[str]]:
    """For each stop word, the languages that have it. Single letters tell nothing."""
    lists = whoosh("lang.stopwords").stoplists
    found: dict[str, list[str]] = {}
    for code in _LATIN.keys() & lists.keys():
        for word in lists[code] - lists["en"]:
            found.setdefault(word, []).append(code)
    english = {word: ["en"] for word in lists["en"].difference(*(lists.get(code, ()) for code in _LATIN))}
    return {word: codes for word, codes in (found | english).items() if len(word) > 1}
