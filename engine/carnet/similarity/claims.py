"""What the sentences of a note assert, in the form that `contradiction.py` compares."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from carnet.similarity.stems import UNSPACED, root, word_set

_FILLER = word_set(
    "a an the is are be been being do does did has have had that which it its you your we our they their "
    "this these any just simply please also always really actually currently still now today then very all "
    "must should can could may will would shall anymore more again yet ever there here fine ok okay directly "
    "as at by for from in inside into of on onto per to via with and = ne le la les der die das el "
    "的 了 都 也 就 请 会 再 要 是"
)
_NEGATIONS = word_set(
    "not no never none without avoid stop stopped nicht kein keine nie pas jamais non não nunca не нет "
    "不 没 沒 未 勿 别"
)
# The first word of each group is what the others say, or with "-" deny.
_OPPOSITES = """
enable enabled enables -disable -disabled -disables|support -unsupported -dropped|safe -unsafe|true -false
allow allowed permitted -forbidden -prohibited -banned -disallowed|need required mandatory -optional
need necessary -unnecessary|work works working passes -broken -fails|include -exclude -excluded -excludes
sync synchronous -async -asynchronous|stable -unstable -flaky|valid -invalid
available -unavailable|compatible -incompatible|verified -unverified|mutable -immutable|public -private
sensitive -insensitive|track -untracked|possible -impossible|reliable -unreliable|encrypted -unencrypted
"""
_UNITS = {
    unit: (measure, size)
    for measure, size, units in (
        ("ms", 1, "ms millisecond milliseconds"),
        ("ms", 1_000, "s sec secs second seconds"),
        ("ms", 60_000, "min mins minute minutes"),
        ("ms", 3_600_000, "h hour hours"),
        ("ms", 86_400_000, "day days"),
        ("ms", 604_800_000, "week weeks"),
        ("kb", 1, "kb kib"),
        ("kb", 1 << 10, "mb mib"),
        ("kb", 1 << 20, "gb gib"),
    )
    for unit in units.split()
}
_PHRASES = (
    (r"\b(?:can['’]t|cannot)\b", "can not"),
    (r"\bwon['’]t\b", "will not"),
    (r"n['’]t\b|\bno longer\b", " not"),
    (r"(?<!\bis )(?<!\bare )(?<!\bbe )(?<!\bwas )(?<!\bwere )\bused to\b", "not"),
    (r"['’]s\b|\bn['’]|\bha(?:ve|s) to\b|\bnot only\b", " "),
    (r"\b(?:turned |switched |is |are )off\b", "is disabled"),
    (r"\b(?:turned|switched) on\b|\b(?:is|are) on(?= by default|\W*$)", "is enabled"),
)
_FENCED = re.compile(r"^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)", re.DOTALL | re.MULTILINE)
# A line that ends in the middle of a sentence goes on in the next.
_SENTENCE_END = re.compile(r"(?<=[.!?])[*_]*\s+|(?<=[。！？])|\n(?![ \t]*[a-z`(])")
_ASIDE = re.compile(r"(?<!\w)\([^()]*\)|^\W*(?:note|update|correction|important|warning|rule)\W*:", re.I)
_NEXT_CLAUSE = re.compile(r";|\s[—–-]+\s|—|,? but (?!not)|, (?:and|so) (?!not|never)")
_REASON = re.compile(r"\b(?:because|since|otherwise|so that|due to|as of)\b", re.IGNORECASE)
_CONDITION = re.compile(r"\W*(?:if|when|whenever|unless|on|in|for|with|before|after|during|under)\b", re.I)
_CONTRAST = re.compile(
    r"(?:,|\band|\bbut) +(?:not|never)\b(?: use\b)?|\binstead of\b|\brather than\b", re.IGNORECASE
)
_PAST = re.compile(
    r"(?<!\ba )(?<!\bthe )"
    r"\b(?:was|were|took|ran|had|got|passed|failed|shipped|released|published|added|fixed|found|merged)\b",
    re.IGNORECASE,
)
_CHANGED = re.compile(r"\b(?:no longer|any ?more)\b", re.IGNORECASE)


class Word(NamedTuple):
    key: str
    """The same for all forms of the word, and for its synonyms and opposites."""
    text: str
    before: str
    """The word in front of it, in lower case, even if that is filler."""
    after: str


@dataclass(frozen=True)
class Claim:
    """One clause, without its reasons and asides."""

    words: tuple[Word, ...]
    negations: int
    rejected: frozenset[str]
    """The keys of B in "A, not B" and "A instead of B". They are not among the words."""
    tells_of_change: bool
    """Whether it says "no longer"."""
    is_report: bool
    """Whether it is in the past tense."""

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(word.key for word in self.words)


def sentences(text: str) -> list[str]:
    """The sentences and list items of a text, word for word, but not code blocks, tables or headings."""
    prose = _FENCED.split(text)[::2]
    found = (each.strip() for part in prose for each in _SENTENCE_END.split(part))
    return [each for each in found if each[:1] not in "#|<" and any(map(str.isalpha, each))]


def claims(sentence: str) -> list[Claim]:
    """A question makes none."""
    if sentence.endswith(("?", "？")):
        return []
    text = _ASIDE.sub(" ", unicodedata.normalize("NFKC", sentence).replace("**", ""))
    return [_claim(clause) for clause in dict.fromkeys(_clauses(text))]


def _clauses(text: str) -> Iterator[str]:
    parts = _NEXT_CLAUSE.split(text)
    # A condition at the start holds for all that follows.
    for part in parts[:1] if _CONDITION.match(text) else parts:
        clause = _REASON.split(part)[0]
        yield clause
        opening, *rest = re.split("[,:] ", clause, maxsplit=1)
        stands_alone = rest and not any(map(_CONDITION.match, (opening, *rest)))
        if stands_alone and len(opening.split()) > 3 and not _CONTRAST.search(clause):
            yield opening


def _claim(clause: str) -> Claim:
    tells_of_change = bool(_CHANGED.search(clause))
    kept, *contrast = _CONTRAST.split(clause, maxsplit=1)
    rejected: list[Word] = []
    if contrast:
        # In "pnpm, not npm, for installs", the end belongs to the first part.
        other, *rest = re.split(r",|(?<=\w) (?=(?:for|in|when|to|on) )", contrast[0], maxsplit=1)
        kept, rejected = " ".join([kept, *rest]), _words(other)[0]
    words, negations = _words(kept)
    keys = frozenset(word.key for word in rejected) - {word.key for word in words}
    return Claim(tuple(words), negations, keys, tells_of_change, bool(_PAST.search(clause)))


def _words(text: str) -> tuple[list[Word], int]:
    """The words that carry meaning, and the number of negations."""
    for phrase, plain in _phrases():
        text = phrase.sub(plain, text)
    texts = _scanner(text.isascii()).findall(text)
    lower = ["", *(each.strip("`").lower() for each in texts), ""]
    words: list[Word] = []
    negations = 0
    for at, each in enumerate(texts):
        before, word, after = lower[at : at + 3]
        if word in _NEGATIONS:
            negations += 1
        elif word in _UNITS and words and re.fullmatch(r"\d+(?:\.\d+)?", words[-1].key):
            (measure, size), number = _UNITS[word], words.pop()
            key = f"{float(number.key) * size:.12g} {measure}"
            words.append(Word(key, f"{number.text} {each}", number.before, after))
        # In "use A", the letter is a name.
        elif word not in _FILLER or (each == "A" and before):
            key, is_denial = _key(word)
            negations += is_denial
            words.append(Word(key, each, before, after))
    return words, negations


@lru_cache(maxsize=1 << 15)
def _key(word: str) -> tuple[str, bool]:
    if re.fullmatch(r"v?\d[\d.,]*", word):
        return word.removeprefix("v").replace(",", ""), False
    return _opposites().get(word) or (root(word), False)


@cache
def _opposites() -> dict[str, tuple[str, bool]]:
    groups = [group.split() for group in re.split(r"[|\n]", _OPPOSITES)]
    return {word.lstrip("-"): (root(group[0]), word[0] == "-") for group in groups for word in group}


@cache
def _phrases() -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(phrase, re.IGNORECASE), plain) for phrase, plain in _PHRASES]


@cache
def _scanner(ascii_only: bool) -> re.Pattern[str]:
    """A path, a flag or a version is one word, and `30s` is two."""
    letter, unspaced = (r"\w", "") if ascii_only else (rf"[^\W{UNSPACED}]", f"|[{UNSPACED}]")
    with_unit = rf"\d+(?=(?i:{'|'.join(_UNITS)})\b)"
    word = rf"(?:--?|#)?{letter}+(?:(?:[./:@-]+|,(?=\d{{3}}\b)){letter}+)*"
    return re.compile(rf"{with_unit}|`{word}`|{word}|={unspaced}")
