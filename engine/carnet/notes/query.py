"""Reading the filter language into terms. `notebook/filters.py` says which notes they select."""

from __future__ import annotations

import re
from dataclasses import dataclass

from carnet.errors import Invalid

KEYS = ("name", "type", "is", "by", "tag", "file", "branch", "scope", "older", "newer")

# A second dash makes an option such as `--force`. After the colon, `:` or `/` makes `a::b` or an address.
_TERM = re.compile(
    rf"""
    (?P<not> - (?=[^\s-]) )?
    (?: (?P<key> {"|".join(KEYS)} | [a-z]+ (?!:[/\\]) ) : (?!:|//) (?P<values> (?: "[^"]*"? | [^\s"] )* )
      | " (?P<phrase> [^"]* ) "?
      | (?P<word> \S+ )
    )
    """,
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_VALUE = re.compile(r'"([^"]*)"?|([^,"]+)')


@dataclass(frozen=True)
class Term:
    """One condition. A note meets it if it fits any of the values."""

    key: str
    """One of `KEYS`, or "text" for something that must occur in the note."""
    values: tuple[str, ...]
    negated: bool = False


@dataclass(frozen=True)
class Query:
    """What is in a search box, which may be half typed."""

    terms: tuple[Term, ...] = ()
    words: tuple[str, ...] = ()
    """Those with no quotes and no `-`, which a search may match loosely."""
    unknown: tuple[str, ...] = ()
    """The keys that look like filters and are none. What was typed for them is among the `words`."""
    unfinished: str = ""
    """The key of a filter that has no value yet."""


def parse(text: str) -> Query:
    terms, words, unknown, unfinished = [], [], [], ""
    for found in _TERM.finditer(" ".join(text.split())):
        negated, key = bool(found["not"]), (found["key"] or "").lower()
        if key in KEYS:
            values = ((quoted or bare).strip() for quoted, bare in _VALUE.findall(found["values"]))
            if given := tuple(filter(None, values)):
                terms.append(Term(key, given, negated))
            else:
                unfinished = key
        elif key:
            unknown.append(key)
            words.append(found[0])
        elif found["word"] and not negated:
            words.append(found["word"])
        elif wanted := (found["word"] or found["phrase"]).strip():
            terms.append(Term("text", (wanted,), negated))
    return Query(tuple(terms), tuple(words), tuple(unknown), unfinished)


def exact(text: str) -> tuple[Term, ...]:
    """The terms of a finished filter, in which every word must occur. Raises `Invalid` if in doubt."""
    query = parse(text)
    if text.count('"') % 2:
        raise Invalid("The filter has a quotation mark that is not closed.")
    if query.unknown:
        raise Invalid(f"{not_a_filter(query.unknown[0])} To look for it as text, put it in double quotes.")
    if query.unfinished:
        raise Invalid(f"{query.unfinished}: needs a value, with no space after the colon.")
    if "-" in query.words:
        raise Invalid("A - needs what to leave out right after it, as in -is:pinned.")
    if not (query.terms or query.words):
        raise Invalid("The filter is empty. Give words, or a filter such as is:stale or name:draft-*.")
    return (*query.terms, *(Term("text", (word,)) for word in query.words))


def not_a_filter(key: str) -> str:
    return f"{key[:40]}: is not a filter. The filters are {' '.join(f'{each}:' for each in KEYS)}."
