"""Whether one text says all that another says, so that it can take its place.

One changed word can reverse a fact or change its subject, and no score can tell that from rewording. So
every word of the old text must come again, in order, but for filler and plain synonyms, and whatever is
new must read as a detail.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from carnet.similarity.stems import UNSPACED, root, word_set

_OPENING_WORDS = 2
_FEWEST_WORDS = 3
# How many times longer than the old text the new one may be.
_MOST_GROWTH = 3

_FILLER = word_set(
    "a an the is are be been being do does has have that which it its you your we our they their this these "
    "any just simply please also always really actually currently still then very 的 了 都 也 就 请 会"
)
_REASONS = word_set("because since so otherwise or 因 否 以")
_CLAUSE_OPENERS = _REASONS | word_set(
    "as at by during for from in inside into on per through to using via when with"
)
# Most adverbs pass a judgement that can undo the fact: `handles feeds poorly`.
_HARMLESS_ADVERBS = word_set("automatically manually explicitly directly immediately separately first again")
_REVERSALS = word_set(
    "not no never none nor neither nothing without avoid stop stopped instead rather but except unless until "
    "only however anymore longer was were formerly previously rarely hardly barely scarcely wrong wrongly "
    "incorrect incorrectly false untrue obsolete outdated deprecated removed reverted replaced fixed "
    "disabled ignore though although yet theory paper supposedly ? "
    "nicht kein keine nie pas jamais non não nunca не нет "
    "不 没 沒 未 无 無 非 别 勿 禁 但 除 错 废 な ず ん"
)
_PHRASES = (
    (r"\b(?:can['’]t|cannot)\b", "can not"),
    (r"\bwon['’]t\b", "will not"),
    (r"n['’]t\b", " not"),
    (r"\b(it|that|there)['’]s\b", r"\1 is"),
    (r"\b(?:ha(?:ve|s)|needs?) to\b", "must"),
    (r"\b(?:in order|so as) to\b", "to"),
    (r"\b(?:(?:make|be) sure|remember) (?:to|that|you)\b|\bto be\b", ""),
    (r"\bprior to\b", "before"),
    (r"\bused to\b", "formerly"),
    (r"\bor else\b", "otherwise"),
    ("需要|必须", "需"),
)
_PAUSES = ",;:.!()\n。、—–"


class _Word(NamedTuple):
    key: str
    text: str
    after_pause: bool


def restates(new: str, old: str) -> bool:
    """Whether `new` opens as `old` does and says the same, with or without more detail."""
    if len(old) > 2 * len(new):
        return False
    if new.split() == old.split():
        return bool(new.split())
    before, after = list(_words(old)), list(_words(new))
    opening = [word.key for word in before[:_OPENING_WORDS]]
    if opening != [word.key for word in after[:_OPENING_WORDS]]:
        return False
    if len(before) < _FEWEST_WORDS or len(after) > _MOST_GROWTH * len(before):
        return False
    at = 0
    for word in before:
        found = next((index for index in range(at, len(after)) if after[index].key == word.key), None)
        if found is None or not _is_detail(after[at:found], then=after[found]):
            return False
        at = found + 1
    return _is_detail(after[at:], then=None)


def _is_detail(added: Sequence[_Word], then: _Word | None) -> bool:
    """Whether the added words are only a clause or a harmless adverb. `then` is the word after them.

    A bare word could change the subject, as from `the tests` to `the browser tests`.
    """
    if not added:
        return True
    in_reason = False  # A reason may hold a negation and leave the fact standing.
    for word in added:
        in_reason = word.text in _REASONS or (in_reason and not word.after_pause)
        if word.text in _REVERSALS and not in_reason:
            return False
    if all(word.text in _HARMLESS_ADVERBS for word in added):
        return True
    if then and not then.after_pause and then.text not in _CLAUSE_OPENERS | {"before", "after"}:
        return False
    return added[0].after_pause or (added[0].text in _CLAUSE_OPENERS and len(added) > 1)


def _words(text: str) -> Iterator[_Word]:
    text = unicodedata.normalize("NFKC", text)
    for phrase, plain in _PHRASES:
        text = re.sub(phrase, plain, text, flags=re.IGNORECASE)
    paused = True
    for match in _scanner(text.isascii()).finditer(text):
        word, lower = match[0], match[0].lower()
        if word in _PAUSES or lower == "and":
            paused = True
            continue
        # In `plan A` and `option a.`, the letter is a name.
        named = lower == "a" and ((word == "A" and not paused) or text[match.end() :][:1] != " ")
        if lower in _FILLER and not named:
            continue
        is_prose = word.isalpha() and (word[1:].islower() or word.isupper() or len(word) == 1)
        yield _Word(root(lower) if is_prose or word.isdigit() else word, lower, paused)
        paused = False


@cache
def _scanner(ascii_only: bool) -> re.Pattern[str]:
    """Matches words and punctuation. A path, flag, number or operator is one word, without its quotes."""
    wide = "" if ascii_only else UNSPACED
    inner = rf"""[^\s`"'“”‘’(),;:.!?。、—–{wide}]"""
    return re.compile(rf"""[.!]*{inner}+(?:[.,:'’!?]+{inner}+)*|(?<= )\.+(?![^\s`])|[^ \t`"'“”‘’]""")
