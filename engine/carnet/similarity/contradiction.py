"""Whether two notes contradict each other, by a negation, another value or a reversal.

Agents are told of a contradiction, so it takes two clauses that are the same but for that. In doubt, none.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import product
from typing import NamedTuple

from carnet.notes.model import Content
from carnet.similarity.claims import Claim, Word, claims, sentences
from carnet.similarity.overlap import COMPARED_CHARS, terms
from carnet.similarity.stems import root, word_set

_OPENING_SENTENCES = 2
_FEWEST_SHARED = 2
# Further into a note, a clause of few words depends on what came before it.
_FEWEST_SHARED_LATER = 3
_MIN_SHARE_OF_SENTENCE = 0.3
_MIN_OVERLAP = 0.6
_MIN_OVERLAP_OF_VALUES = 0.75

_PREPOSITIONS = word_set("as at by for from in inside into of on per to via with")
_IS = word_set("is are be = now")
_USE = word_set("use uses using prefer")
_ORDERING = frozenset(map(root, ("before", "after", "over", "than")))
# After one of these, a number says which thing is meant.
_NUMBERED = word_set(
    "note fact part step slice phase round stage batch wave day week sprint session iteration attempt number "
    "item issue ticket pr bug task rule case line row chapter section option plan entry migration release"
)
# What a project has one of.
_SETTINGS = frozenset(
    root(word)
    for word in word_set(
        "default manager branch format level region owner runner framework formatter linter database backend "
        "engine provider language shell encoding timezone algorithm mode strategy host name license style"
    )
)


class _Sentence:
    def __init__(self, text: str, *, is_in_body: bool = True) -> None:
        self._text = text
        self.passage = text if is_in_body else ""
        self.terms = frozenset(terms(text))

    @cached_property
    def claims(self) -> list[Claim]:
        return claims(self._text)

    def resembles(self, other: _Sentence) -> bool:
        """A quick test, which spares most sentences the reading of their claims."""
        return len(self.terms & other.terms) > _MIN_SHARE_OF_SENTENCE * min(len(self.terms), len(other.terms))


class Statements(NamedTuple):
    opening: list[_Sentence]
    """A note's first sentences and its description, which say what it is about."""
    later: list[_Sentence]


class Contradiction(NamedTuple):
    overlap: float
    """The share of words that the two clauses have in common."""
    reason: str
    passages: tuple[str, str] = ("", "")
    """The sentence of each body. Empty if it is the description that says it."""
    is_of_values: bool = False


def statements(content: Content) -> Statements:
    body = [_Sentence(text) for text in sentences(content.body[:COMPARED_CHARS])]
    if len(content.body) > COMPARED_CHARS:
        del body[-1:]  # It is cut short.
    description = [
        _Sentence(text, is_in_body=False) for text in sentences(content.description[:COMPARED_CHARS])
    ]
    return Statements([*body[:_OPENING_SENTENCES], *description], body[_OPENING_SENTENCES:])


def between(one: Statements, other: Statements) -> Contradiction | None:
    """The clearest one. At least one of its two clauses opens its note."""
    found = [
        contradiction._replace(passages=(ours.passage, theirs.passage))
        for ours, theirs, fewest in _sentences_to_compare(one, other)
        for a, b in product(ours.claims, theirs.claims)
        if (contradiction := _contradiction(a, b, fewest))
        # A note that says both, such as of two platforms, disputes neither.
        and not (_also_says(one, b) or _also_says(other, a))
    ]
    return max(found, key=lambda each: each.overlap, default=None)


def _sentences_to_compare(one: Statements, other: Statements) -> Iterator[tuple[_Sentence, _Sentence, int]]:
    """Each two with the number of words that their clauses must share."""
    for ours, theirs, fewest in (
        (one.opening, other.opening, _FEWEST_SHARED),
        (one.opening, other.later, _FEWEST_SHARED_LATER),
        (one.later, other.opening, _FEWEST_SHARED_LATER),
    ):
        yield from ((a, b, fewest) for a, b in product(ours, theirs) if a.resembles(b))


def _also_says(note: Statements, claim: Claim) -> bool:
    keys = [word.key for word in claim.words]
    return any(
        each.negations == claim.negations and [word.key for word in each.words] == keys
        for sentence in (*note.opening, *note.later)
        for each in sentence.claims
    )


def _contradiction(a: Claim, b: Claim, fewest: int) -> Contradiction | None:
    if a.keys.isdisjoint(b.keys):
        return None
    ours, theirs = a.keys | a.rejected, b.keys | b.rejected
    shared = len(ours & theirs)
    overlap = 2 * shared / (len(ours) + len(theirs))
    if shared < fewest - 1 or 2 * (shared + 1) / (len(ours) + len(theirs)) < _MIN_OVERLAP:
        return None
    if (a.negations + b.negations) % 2:
        negative, positive = (a, b) if a.negations % 2 else (b, a)
        if shared >= fewest and overlap >= _MIN_OVERLAP and _denies(negative, positive):
            return Contradiction(overlap, "one denies what the other says")
    elif _is_reordered(a, b):
        return Contradiction(overlap, "they give opposite orders")
    elif a.negations:
        return None
    elif shared >= fewest and (_rejects(a, b) or _rejects(b, a)):
        return Contradiction(overlap, _choices(a, b))
    elif _has_another_value(a, b, fewest):
        return Contradiction(overlap, _choices(a, b), is_of_values=True)
    return None


def _own(claim: Claim, other: Claim) -> list[Word]:
    return [word for word in claim.words if word.key not in other.keys]


def _choices(a: Claim, b: Claim) -> str:
    owns = (_own(a, b), _own(b, a))
    if not all(owns):
        return "one rejects what the other says"
    ours, theirs = ([word for word in own if _is_number(word)] or own for own in owns)
    return f"one says {ours[0].text}, the other {theirs[0].text}"


def _denies(negative: Claim, positive: Claim) -> bool:
    if negative.keys == positive.keys:
        return not _is_reordered(negative, positive)
    if max(negative.negations, positive.negations) > 1:
        return False
    if positive.keys < negative.keys:
        # Otherwise the added words may make it an exception: "not on Windows".
        return negative.tells_of_change
    if not negative.keys < positive.keys:
        return False
    added = _own(positive, negative)
    is_at_end = list(positive.words[-len(added) :]) == added
    return (is_at_end and added[0].before in _PREPOSITIONS) or (len(added) == 1 and len(negative.keys) > 3)


def _rejects(claim: Claim, other: Claim) -> bool:
    """Whether one says "A, not B", and the other says the same of B."""
    if not claim.rejected or not claim.rejected <= other.keys:
        return False
    if other.rejected and other.rejected <= claim.keys:
        return not (claim.keys - other.keys - other.rejected and other.keys - claim.keys - claim.rejected)
    return (
        0 < len(claim.keys - other.keys) <= len(claim.rejected) and other.keys <= claim.keys | claim.rejected
    )


def _is_reordered(a: Claim, b: Claim) -> bool:
    """Whether one has "A before B", and the other "B before A" or "A after B"."""
    if a.keys - _ORDERING != b.keys - _ORDERING or not (a.keys & _ORDERING and b.keys & _ORDERING):
        return False
    ours, theirs = _ahead(a), _ahead(b)
    return bool(ours - theirs and theirs - ours) != (("after" in a.keys) != ("after" in b.keys))


def _ahead(claim: Claim) -> set[str]:
    keys = [word.key for word in claim.words]
    return set(keys[: next(at for at, key in enumerate(keys) if key in _ORDERING)])


def _has_another_value(a: Claim, b: Claim, fewest: int) -> bool:
    if a.is_report or b.is_report:  # What once happened is not contradicted by the next time.
        return False
    ours, theirs, shared = _own(a, b), _own(b, a), len(a.keys & b.keys)
    our_numbers, their_numbers = ([word for word in own if _is_number(word)] for own in (ours, theirs))
    if len(our_numbers) == len(their_numbers) == 1:
        added = len(ours) + len(theirs) - 2
        return (
            1 in (len(ours), len(theirs))
            and 2 * shared / (2 * shared + added) >= _MIN_OVERLAP_OF_VALUES
            and (shared >= fewest or our_numbers[0].before in _IS)
            and _is_amount(our_numbers[0], a)
            and _is_amount(their_numbers[0], b)
        )
    is_one_word = len(ours) == len(theirs) == 1 and shared >= fewest
    return is_one_word and _is_choice(ours[0], a) and _is_choice(theirs[0], b)


def _is_number(word: Word) -> bool:
    return word.key[0].isdigit()


def _is_amount(number: Word, claim: Claim) -> bool:
    """Whether it is what the clause says, and not what it is about, as in "Python 3.12 is supported"."""
    if number.before in _NUMBERED or number.after in _IS or re.match(r"\d{4}-\d\d", number.key):
        return False
    at = claim.words.index(number)
    return at > 1 or (at == 1 and number.before in _IS | _USE | _PREPOSITIONS)


def _is_choice(word: Word, claim: Claim) -> bool:
    """Whether it fills a place that only one thing can, as in "use X for tests" or "the default is X"."""
    at = claim.words.index(word)
    if not at or _is_number(word):
        return False
    if word.before in _USE:
        return word.after in ("for", "as", "to")
    if at < len(claim.words) - 1:
        return False
    subject = claim.words[at - 1].key
    is_name = not word.text.replace("-", "").isalpha()
    if word.before in _IS or (word.before, subject) == ("to", "default"):
        return is_name or subject in _SETTINGS
    return is_name and word.before in ("in", "at") and subject == root("kept")
