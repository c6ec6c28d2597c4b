"""What a mistyped word may have been meant as."""

from string import ascii_lowercase

# Almost any shorter word is one letter from another.
_SHORTEST, _SHORTEST_SWAPPED = 5, 4
_LONGEST = 24


def corrections(word: str) -> set[str]:
    """Every spelling with two neighbouring letters swapped, or with one added, dropped or replaced.

    The first letter is seldom the wrong one, so it is never replaced or dropped.
    """
    if not (word.isascii() and word.isalpha() and _SHORTEST_SWAPPED <= len(word) <= _LONGEST):
        return set()
    halves = [(word[:at], word[at:]) for at in range(len(word) + 1)]
    found = {f"{start}{end[1]}{end[0]}{end[2:]}" for start, end in halves[:-2]}
    if len(word) >= _SHORTEST:
        gaps = [*halves, *((start, end[1:]) for start, end in halves[1:-1])]
        found.update([f"{start}{letter}{end}" for start, end in gaps for letter in ascii_lowercase])
        found.update([start + end for start, end in gaps])
    return found - {word}
