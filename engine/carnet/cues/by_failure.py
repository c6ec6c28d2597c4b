"""The notes that know an error: they quote its words, or are about an identifier or a code in it."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise

from carnet.cues import by_words, words
from carnet.cues.index import Index
from carnet.cues.model import Candidate
from carnet.cues.profile import BODY, HEADING, OPENING, Profile
from carnet.similarity.stems import root, word_set

_START, _END, _FROM_THE_MIDDLE, _SCANNED = 1_000, 3_000, 12, 1 << 20
_LONGEST_LINE = 400
_MOST_LINES = 40
_ESCAPE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_FOLDERS = re.compile(r"(?<![\w.@~/-])(?:[\w.@~-]*+/){2,}+")
"""Those of a long path or a package's address. They are in every error of a project, and tell none apart."""
_MARKS = ("error", "Error", "ERROR", "FAIL", "fatal", "panic", "Exception")
_TROUBLE = re.compile(
    r"err(?:or|no|!)|fail|fatal|panic|exception|denied|refused|cannot|can't|could ?n|unable|invalid|missing|"
    r"unknown|unexpected|\bnot\b|\bno\b|timed? ?out|conflict|reject|abort|killed|✗|❌|错误|失败|エラー|失敗"
)
_PASSED = re.compile(r"\b(?:ok|pass|passed)\s*$|^\s*(?:✓|✔|ok\b|pass\b)")
# The words that any program's errors are made of.
_USUAL = word_set(
    "error errors err errno fatal failed failure failures fail fails warning exit exited code status "
    "command found such file files directory line expected actual got unexpected process completed returned "
    "non zero test tests passed skipped total traceback recent call last module build run running exception "
    "assertion assertionerror typeerror valueerror keyerror attributeerror syntaxerror runtimeerror enoent "
    "syntax invalid unknown missing true false null none undefined main src tmp usr bin lib home object "
    "string modulenotfounderror importerror filenotfounderror assertionfailederror timed timeout named "
    "attribute defined argument type"
)
_USUAL_TERMS = frozenset(map(root, _USUAL))

_BY_PLACE = {BODY: 0.1, OPENING: 0.2, HEADING: 0.35}
"""For an identifier, and twice as much for an error's code or class."""
_QUOTED_ERROR, _A_WORD = 0.5, 0.15
_CERTAIN = 0.85
"""A quoted error is worth that much with three telling words."""
_MOST_OF, _LONG_RUN = 0.6, 6
"""The output must have this share of a quote's words, or so many."""
_SHORTLIST, _LIKELIEST, _CROWD = 12, 5, 30


def excerpt(output: str) -> str:
    """The start and the end of an output, and the first errors between them."""
    if len(output) > _START + _END:
        end, lines = min(len(output) - _END, _SCANNED), {}
        for mark in _MARKS:
            at = _START
            for _ in range(_FROM_THE_MIDDLE):
                if (at := output.find(mark, at, end)) < 0:
                    break
                start = max(output.rfind("\n", at - _LONGEST_LINE, at) + 1, at - _LONGEST_LINE // 2)
                lines[start] = output[start : start + _LONGEST_LINE].partition("\n")[0]
                at = max(at + 1, start + len(lines[start]))
        middle = [lines[start] for start in sorted(lines)[:_FROM_THE_MIDDLE]]
        output = "\n".join([output[:_START], *middle, output[-_END:]])
    return _ESCAPE.sub("", output)


def candidates(index: Index, output: str, command: str) -> Iterator[Candidate]:
    """`output` is an `excerpt`."""
    lines = _error_lines(output)
    text, command = "\n".join(lines), command[:_LONGEST_LINE]
    found = words.fixed_words(text)
    typed = {word.lower() for word in words.fixed_words(command)}
    text = _FOLDERS.sub("", text)
    quoted = _by_note(index, _quotes(index, found, typed))
    named = _by_note(index, _identifiers(index, words.identifiers(text), typed))
    overlaps = by_words.overlaps(index, text, usual=_USUAL_TERMS, also=[*quoted, *named])
    for note, (signs, has_two_words, _) in overlaps.items():
        quotes, names = quoted.get(note, []), named.get(note, [])
        signs |= {"quote": _together(quotes), "identifier": _together(names)}
        if quotes or names:
            on = max(quotes + names)[1]
            why = f'It has "{on}", as the error does.'
            is_plain = index.profiles[note].is_short and _is_the_error(on, lines)
            yield Candidate(note, "failure", signs, on, why, "", is_plain or signs["quote"] >= _CERTAIN)
        elif has_two_words:
            name = index.notes[note].name
            yield Candidate(note, "failure", signs, name, "It shares the error's rarer words.", text)


def prepare(index: Index) -> None:
    index.table(_pairs)
    index.table(_names)


def _error_lines(output: str) -> list[str]:
    """The lines that tell of trouble, each with the two before and after it. If none does, the last lines."""
    lines = [line[:_LONGEST_LINE] for line in output.split("\n") if line.strip()]
    lines = [line for line in lines if not _PASSED.search(line.lower())]
    marked = [at for at, line in enumerate(lines) if _TROUBLE.search(line.lower())]
    wanted = sorted({near for at in marked for near in range(max(0, at - 2), min(at + 3, len(lines)))})
    kept = list(dict.fromkeys(lines[at] for at in wanted)) or lines[-_MOST_LINES // 2 :]
    return kept if len(kept) <= _MOST_LINES else [*kept[: _MOST_LINES // 2], *kept[-_MOST_LINES // 2 :]]


@lru_cache(maxsize=1 << 12)
def _words_of(quote: str) -> list[str]:
    return [word.lower() for word in words.fixed_words(quote)]


@lru_cache(maxsize=1 << 12)
def _pairs_of(quote: str) -> list[str]:
    return list(map(" ".join, pairwise(_words_of(quote))))


def _pairs(profile: Profile) -> Iterator[str]:
    for quote, _ in profile.quotes:
        yield from _pairs_of(quote)


def _names(profile: Profile) -> list[str]:
    return list(profile.names)


def _by_note(index: Index, found: Iterable[tuple[str, float, str]]) -> dict[str, list[tuple[float, str]]]:
    """What each note has and what that is worth, for the notes where it is worth most."""
    had: dict[str, list[tuple[float, str]]] = {}
    for note, worth, on in found:
        had.setdefault(note, []).append((worth, on))
    worths = {note: _together(each) for note, each in had.items()}
    return {note: had[note] for note in index.highest(worths, _LIKELIEST)}


def _together(had: list[tuple[float, str]]) -> float:
    """Signs from one error are not independent, so each counts half as much as the one before."""
    return math.fsum(worth / 2**rank for rank, (worth, _) in enumerate(sorted(had, reverse=True)[:4]))


def _quotes(index: Index, found: list[str], typed: set[str]) -> Iterator[tuple[str, float, str]]:
    """Each note that quotes words of the error, what that is worth, and the quote."""
    table, pairs = index.table(_pairs), set(map(" ".join, pairwise(map(str.lower, found))))
    shared: dict[str, float] = {}
    for pair in table.keys() & pairs:
        for note in table[pair] if len(table[pair]) <= _CROWD else ():
            shared[note] = shared.get(note, 0) + 1 / len(table[pair])
    for note in index.highest({note: round(each, 6) for note, each in shared.items()}, _SHORTLIST):
        for quote, _ in index.profiles[note].quotes:
            if not pairs.isdisjoint(_pairs_of(quote)) and (worth := _worth_of(quote, pairs, typed)):
                yield note, worth, quote


def _worth_of(quote: str, pairs: set[str], typed: set[str]) -> float:
    """By the words of the quote that tell one error from another, and how many of those the output has."""
    quoted = _words_of(quote)
    shared = {at + step for at, pair in enumerate(_pairs_of(quote)) if pair in pairs for step in (0, 1)}
    if len(shared) < min(_MOST_OF * len(quoted), _LONG_RUN):
        return 0
    is_error = _is_message(quote) and bool(_TROUBLE.search(quote.lower()))
    telling = set(quoted) - _USUAL - words.STOP - (set() if is_error else typed)
    in_both = telling.intersection(quoted[at] for at in shared)
    if not (met := len(in_both)):
        return 0
    if is_error:
        return min(_QUOTED_ERROR + _A_WORD * met, 1.2) * (
            1 if len(shared) >= _LONG_RUN else met / len(telling)
        )
    if not _is_message(quote):
        return _A_WORD * min(met - 1, 2) / 2
    if quote.isascii():  # A path or a hyphenated name in it counts as one word.
        met = sum(not in_both.isdisjoint(_words_of(piece)) for piece in quote.split())
    return _A_WORD * min(met, len(in_both), 6)


def _is_the_error(on: str, lines: list[str]) -> bool:
    """Whether it is an error's code, or its whole message."""
    ends = (line.rstrip(" .!").lower() for line in lines)
    return words.is_error_code(on) or (_is_message(on) and any(end.endswith(on.lower()) for end in ends))


def _is_message(quote: str) -> bool:
    """Rather than a path or a name."""
    return " " in quote or not quote.isascii()


def _identifiers(index: Index, found: list[str], typed: set[str]) -> Iterator[tuple[str, float, str]]:
    """Each note that has an identifier or a code of the error, what that is worth, and which it is."""
    table = index.table(_names)
    for name in table.keys() & found:
        if name.lower() in _USUAL or name.lower() in typed or len(table[name]) > _CROWD:
            continue
        for note in table[name]:
            place = index.profiles[note].names[name][0]
            is_error = words.is_error_code(name) or name.endswith(("Error", "Exception"))
            yield note, _BY_PLACE[place] * (2 if is_error else 1) / math.sqrt(len(table[name])), name
