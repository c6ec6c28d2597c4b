"""Cuts notes and queries into the words that search compares.

A *word* is folded for case and accents. A *term* is a word's stem; stop words and symbols have none.
A *form* is its stem in another language than English, such as `de:tabell`.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from carnet.search.words import languages
from carnet.search.words.whoosh_patches import whoosh

# Raise this with any change to the words or terms of a text: every index is then rebuilt.
VERSION = 2
MAX_QUERY_CHARS = 4096
MAX_QUERY_TERMS = 64
MAX_WORD_CHARS = 80

# What a query's derived words count for, beside the words as they were typed.
_DERIVED = 0.5
# A longer run of ideographs is a sentence, in which one character may be a whole word.
_LONGEST_UNSPACED_WORD = 3
_SAME_START = 3

_HAN = "\u3005\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
# Scripts whose words no space delimits: Han, kana, Hangul with its particles, Thai, Lao, Burmese, Khmer.
_UNSPACED = _HAN + "\u3041-\u30fa\u30fc-\u30ff\uac00-\ud7a3\u0e01-\u0eff\u1000-\u109f\u1780-\u17d3"
# Accents, Hebrew and Arabic vowel points, invisible characters and variation selectors.
_IGNORED = "\u0300-\u036f\u05b0-\u05bd\u05c1\u05c2\u064b-\u065f\u00ad\u200b-\u200d\u2060\ufe00-\ufe0f\ufeff"
_UNDECOMPOSED = {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}
_LETTER_FOLDS = str.maketrans(_UNDECOMPOSED)

_PIECE = re.compile(r"[^.-]+")
_PART = re.compile(r"[^_]+")
# The s of `URLs` starts no word, and the digits of `utf8` do, but not those inside a hash.
_CASE_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z0-9])(?=[A-Z][a-z])(?![A-Z]s(?![a-z]))")
_NUMBERED = re.compile(r"([A-Za-z]{2,})([0-9]+)")
_SEPARATOR = re.compile(r"_|(?<![0-9])[.-]|[.-](?![0-9])")
_IDENTIFIER = re.compile(r"\w[_.]\w\w|[a-z][A-Z]|[A-Za-z]-?[0-9]|--\w")
_CONTRACTIONS = "aren couldn didn doesn hasn haven isn ll shouldn ve wasn weren wouldn"

# A word, where it starts and ends, and what it counts for in a query.
_Token = tuple[str, int, int, float]


@dataclass(frozen=True)
class Query:
    """What to look for, each with its weight. A note needs only one of them to match."""

    terms: Mapping[str, float]
    # Stop words or symbols, and only when the query holds nothing better.
    literals: Mapping[str, float]
    prefixes: Mapping[str, float]


def words(text: str) -> list[str]:
    """Every word of a text, with repeats: identifiers whole and in parts, stop words and symbols."""
    return [token[0] for token in _tokens(_plain(text))]


@lru_cache(maxsize=1 << 16)
def term(word: str) -> str | None:
    """The term under which a word is indexed, if it has one."""
    stem, stop_words = _english()
    if word in stop_words or _is_symbol(word):
        return None
    return stem(word) if word.isascii() and word.isalpha() else word


def forms(word: str, codes: Sequence[str]) -> list[str]:
    """The terms that one of `languages.words` shares with its other forms in those languages."""
    return [f"{code}:{_fold(_plain(stem))}" for code, stem in languages.stems(word, codes)]


def query_forms(query: str, known: Mapping[str, Sequence[str]]) -> dict[str, set[str]]:
    """For each term of a query, its forms. Identifiers are meant to the letter.

    `known` has, for each language, the `words` of each text in it, with a space before each word.
    """
    found: dict[str, set[str]] = {}
    if not known:
        return found
    chunks = [chunk for chunk in query[:MAX_QUERY_CHARS].split() if not is_identifier(chunk)]
    for word in languages.words(" ".join(chunks))[: 2 * MAX_QUERY_TERMS]:
        if stem := term(folded := _fold(_plain(word))):
            # Only in Arabic do a word's forms start differently. Looking first spares most of the stemming.
            start = f" {folded[:_SAME_START]}"
            codes = [code for code, texts in known.items() if code == "ar" or any(start in t for t in texts)]
            found.setdefault(stem, set()).update(forms(word, codes))
    return found


def name_key(text: str) -> str:
    """Equal for two spellings of one name, such as `Retry policy` and `retry-policy`."""
    return " ".join(re.findall(r"[^\s_-]+", _fold(_plain(text[:MAX_QUERY_CHARS]))))


def parse(query: str, prefix: bool = False) -> Query:
    """Reads any text as a query. No character is an operator, and a long query is cut."""
    found = list(_tokens(_plain(query[:MAX_QUERY_CHARS])[:MAX_QUERY_CHARS]))
    found = [token for token in found if not _is_symbol(token[0])] or found
    terms: dict[str, float] = {}
    literals: dict[str, float] = {}
    for word, _, _, weight in found:
        stem = term(word)
        table, key = (terms, stem) if stem else (literals, word)
        if weight and len(table) < MAX_QUERY_TERMS:
            table[key] = max(weight, table.get(key, 0))
    prefixes: dict[str, float] = {}
    if prefix and found:
        last = max(end for _, _, end, _ in found)
        prefixes = {word: weight for word, _, end, weight in found if end == last and weight}
    return Query(terms, {} if terms else literals, prefixes)


def is_identifier(chunk: str) -> bool:
    """Whether text without spaces is code, such as `load_user`, `auth.ts`, `E501` or `--force`."""
    return bool(_IDENTIFIER.search(chunk))


def highlights(text: str, query: str, prefix: bool = False) -> list[tuple[int, int]]:
    """The spans of `text` that match, in order and without overlap."""
    wanted = parse(query, prefix)
    beginnings = tuple(wanted.prefixes)
    if not (wanted.terms or wanted.literals):
        return []
    plain, origins = _plain_with_origins(text)
    same = {*wanted.literals, *_other_forms(text, query)}
    hits = sorted(
        (start, end) if origins is None else (origins[start][0], origins[end - 1][1])
        for word, start, end, _ in _tokens(plain)
        if word in same or word.startswith(beginnings) or term(word) in wanted.terms
    )
    spans: list[tuple[int, int]] = []
    for start, end in hits:
        if spans and start <= spans[-1][1]:
            spans[-1] = (spans[-1][0], max(end, spans[-1][1]))
        else:
            spans.append((start, end))
    return spans


def _other_forms(text: str, query: str) -> set[str]:
    """The words of the text that are forms of the query's, in the text's languages."""
    found = languages.words(text)
    if not (codes := languages.of(found)):
        return set()
    known = dict.fromkeys(codes, (f" {' '.join(words(text))}",))
    wanted = {form for each in query_forms(query, known).values() for form in each}
    return {_fold(_plain(word)) for word in set(found) if wanted.intersection(forms(word, codes))}


@cache
def _english() -> tuple[Callable[[str], str], frozenset[str]]:
    stop_words = whoosh("lang.stopwords").stoplists["en"] | frozenset(_CONTRACTIONS.split())
    return whoosh("lang.snowball.english").EnglishStemmer().stem, stop_words


@cache
def _scanner(ascii_only: bool) -> re.Pattern[str]:
    # The wide classes take milliseconds to compile, which most commands need not spend.
    unspaced = "(?!)" if ascii_only else f"[{_UNSPACED}]"
    # `\w` leaves out the vowel signs of Indic scripts.
    letter = r"\w" if ascii_only else rf"(?:[^\W{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])"
    return re.compile(
        rf"(?P<unspaced>{unspaced}+)"
        r"|(?P<language>[A-Za-z](?:\+\+|#)(?![A-Za-z]))"
        rf"|(?P<compound>{letter}+(?:[.-](?![A-Za-z](?:\+\+|#)){letter}+)*)"
        r"|[!-/:-@\[-^`{-~]+|[^\s\x00-\x1f\x7f-\x9f\ud800-\udfff]"
    )


def _is_symbol(word: str) -> bool:
    return not any(map(str.isalnum, word))


def _plain(text: str) -> str:
    """The text without accents or compatibility forms. Case is kept, since it splits identifiers."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", re.sub(f"[{_IGNORED}]", "", unicodedata.normalize("NFKD", text)))


def _plain_with_origins(text: str) -> tuple[str, list[tuple[int, int]] | None]:
    """The plain text and, unless nothing moved, the span that each of its characters came from."""
    if text.isascii() or (plain := _plain(text)) == text:
        return text, None
    pieces, origins = [], []
    for cluster in re.finditer(f"(?s).[{_IGNORED}\u1160-\u11ff\u3099\u309a\uff9e\uff9f]*", text):
        plain = _plain(cluster[0])
        pieces.append(plain)
        origins += [cluster.span()] * len(plain)
    return "".join(pieces), origins


def _fold(text: str) -> str:
    return text.lower() if text.isascii() else text.casefold().translate(_LETTER_FOLDS)


def _tokens(plain: str) -> Iterator[_Token]:
    for match in _scanner(plain.isascii()).finditer(plain):
        text, (at, until) = match[0], match.span()
        if match.lastgroup == "unspaced":
            yield from _grams(text, at)
        elif match.lastgroup == "compound" and not (text.isalpha() and text.islower()):
            # The cache is for identifiers, not for a page of base64.
            split = _split if len(text) <= MAX_WORD_CHARS else _split.__wrapped__
            for word, start, end, weight in split(text):
                yield word, at + start, at + end, weight
        else:
            yield _fold(text)[:MAX_WORD_CHARS], at, until, 1.0


def _grams(run: str, at: int) -> Iterator[_Token]:
    """Each character and each pair of a text without spaces. Pairs weigh more: characters match too much."""
    for offset, character in enumerate(run):
        start = at + offset
        weight = float(len(run) == 1)
        if len(run) > _LONGEST_UNSPACED_WORD and re.match(f"[{_HAN}]", character):
            weight = _DERIVED
        yield character, start, start + 1, weight
        if offset + 1 < len(run):
            yield run[offset : offset + 2], start, start + 2, 1.0


@lru_cache(maxsize=1 << 14)
def _split(compound: str) -> tuple[_Token, ...]:
    """`api.getUser` gives `api`, `getuser`, `get`, `user` and `apigetuser`.

    Separators are dropped, so that `get_user`, `get-user` and `getUser` all give `getuser`.
    """
    spans: dict[tuple[int, int], float] = {}
    for piece in _PIECE.finditer(compound):
        spans[piece.span()] = 1.0
        for part in _PART.finditer(compound, *piece.span()):
            start = part.start()
            for run in _CASE_BOUNDARY.split(part[0]):
                spans.setdefault((start, start + len(run)), _DERIVED)
                if numbered := _NUMBERED.fullmatch(run):
                    digits = start + numbered.start(2)
                    spans[start, digits] = spans[digits, start + len(run)] = _DERIVED
                start += len(run)
    spans.setdefault((0, len(compound)), _DERIVED)
    found: dict[tuple[str, int], _Token] = {}
    for (start, end), weight in spans.items():
        text = compound[start:end]
        word = _fold(_SEPARATOR.sub("", text) or text)[:MAX_WORD_CHARS]
        # `__init__` and its one part are the same word, to be counted once.
        found.setdefault((word, end - len(text.lstrip("_"))), (word, start, end, weight))
    return tuple(found.values())
