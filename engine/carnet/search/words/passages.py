"""The part of a long text that matches a query."""

from bisect import bisect_right
from collections import Counter

from carnet.search.words import tokens


def best(text: str, query: str, room: int) -> str:
    """The stretch of at most `room` characters that has most of the query's words, or else the start.

    A word that is all over the text counts for little. Lines are kept, and "…" marks where text is left out.
    """
    if len(text) <= room:
        return text
    spans = tokens.highlights(text, query)
    places = [start for start, _ in spans]
    words = [tokens.term(word := text[start:end].lower()) or word for start, end in spans]
    times = Counter(words)

    def worth(first: int) -> float:
        last = bisect_right(places, places[first] + room // 2)
        return sum(times[word] ** -0.5 for word in sorted(set(words[first:last])))

    at = places[max(range(len(places)), key=worth)] if places else 0
    start = 0 if at <= room // 3 else _break_before(text, at, room // 3)
    end = len(text) if len(text) - start < room else _break_before(text, start + room - 2, room // 6)
    return f"{'…' if start else ''}{text[start:end].strip()}{'…' if end < len(text) else ''}"


def _break_before(text: str, at: int, reach: int) -> int:
    """Where a paragraph starts within `reach` characters before `at`, else a line, a sentence or a word."""
    for mark in ("\n\n", "\n", ". ", "。", " "):
        if (found := text.rfind(mark, at - reach, at)) >= 0:
            return found + len(mark)
    return at
