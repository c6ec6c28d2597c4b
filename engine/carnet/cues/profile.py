"""What one note offers to be matched on, and how prominently. Only its text is read."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from carnet.cues import shell, words
from carnet.notes import mentions, triggers
from carnet.notes.model import Content

BODY, OPENING, HEADING = range(3)
"""Where a note says something. The heading is its name and description."""
NEUTRAL, RULE, WARNING, FORBIDDEN = range(4)
"""How a note speaks of a command: in passing, in a rule, with a warning, or as one not to run."""

_OPENING = 400
_FEW_SENTENCES = 4
_MOST = 120
_LONGEST_QUOTE = 200
_CONTEXT = 160
_QUOTE = re.compile(
    r"""^[ \t]*+```[^\n]*+\n(?P<block>.*?)^[ \t]*+```
      | `(?P<code>[^`]{2,400}+)` | (?<!\w)["“](?P<said>[^"“”`]{8,400}+)["”]""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_TITLES = re.compile(r"(?:\s*+#[^\n]*+)*+\s*+")
_SENTENCE_END = re.compile(r"[.!?][*_)]*\s|[。！？]|\n\s*[-*\d\n]")
_RULE = re.compile(
    r"\b(?:always|never|must|only|don't|do not|avoid|instead|prefer|before|requires?|needs?)\b", re.IGNORECASE
)
_FORBIDS = re.compile(
    r"\b(?:never|(?:do|must)[\s*_]+not|don't|mustn't|avoid)"
    r"(?:[\s*_]+(?:ever|run|running|use|using|call|do|a|bare|plain))*[\s*_]*$",
    re.IGNORECASE,
)
_WARNS_BEFORE = re.compile(
    r"\b(?:never|not|don't|avoid|skip|instead of|rather than|before|bare)\b(?:[\s*_]+[a-z]+){0,3}[\s*_]*$",
    re.IGNORECASE,
)
_WARNS_AFTER = re.compile(
    r"[\s*_]*(?:[a-z]+\s+){0,2}(?:fail|hang|break|broken|block|crash|silently|wipe|delete|destroy|overwrite|"
    r"clobber|trigger|require|need|must|doesn't|does not|can't|cannot|won't|never|is not|times out)",
    re.IGNORECASE,
)
_NEXT_IN_LIST = re.compile(r"(?:[ ]?[,/]|,?\s(?:or|nor|and)\b)[ ]?\n?[ ]*+")
"""What parts the commands of "Never run `a`, `b` or `c`", where the warning is for all three."""
_PROGRAM = re.compile(r"[a-z][\w.+-]*")
_PLACEHOLDER = re.compile(r"[<{$\[…]|\.\.\.$|^[A-Z_]+$|^\d+$|\s|^--$")


class Profile(NamedTuple):
    """It is stored as JSON, so what reads it must not count on tuples."""

    triggers: list[str]
    paths: list[tuple[str, int, int]]
    """Each path that it names, where it first does, and how many times."""
    commands: list[tuple[str, int, int]]
    """Each command that it quotes, where, and how it speaks of it."""
    quotes: list[tuple[str, int]]
    """Each text of several words that stands in quotes, backticks or a code block, and where."""
    names: dict[str, tuple[int, int]]
    """For each identifier and error code, where it first stands and how many times."""
    heading_words: str
    """The words of its heading in lower case, any of which may be a program, parted by spaces."""
    name: str
    """The terms of its name, each once and with a space on both sides. The fields below are in that form."""
    description: str
    opening: str
    body: str
    """A line for each sentence."""

    @property
    def is_short(self) -> bool:
        """Such a note has no room to quote a command or an error in passing."""
        return self.body.count("\n") <= _FEW_SENTENCES


def of(content: Content) -> Profile:
    heading, body = f"{content.name}.\n\n{content.description}", content.body
    opening_ends = _opening_ends(body)
    opening = body[:opening_ends]
    commands: dict[tuple[str, int, int], None] = {}
    quotes: dict[str, int] = {}
    for text in (heading, body):
        stance, last_end = NEUTRAL, -1
        for quote, found in _quotes(text):
            place = HEADING if text is heading else OPENING if found.start() < opening_ends else BODY
            if len(words.fixed_words(quote)) > 1:
                quotes.setdefault(quote, place)
            if found.lastgroup != "said":
                is_listed = last_end >= 0 and _NEXT_IN_LIST.fullmatch(text, last_end, found.start())
                stance = max(stance_at(text, *found.span()), stance if is_listed else NEUTRAL)
                last_end = found.end()
                commands |= {(each, place, stance): None for each in _commands(quote)}
    paths = [
        (each.text, HEADING if each.is_in_heading else OPENING if each.text in opening else BODY, each.times)
        for each in mentions.find(content).paths
    ]
    names = Counter(words.identifiers(f"{heading}\n{body}"))
    return Profile(
        list(triggers.of(content)),
        paths,
        sorted(commands, key=lambda each: -each[1] - each[2])[:_MOST],
        list(quotes.items())[:_MOST],
        {
            name: (HEADING if name in heading else OPENING if name in opening else BODY, times)
            for name, times in names.most_common(_MOST)
        },
        " ".join(dict.fromkeys(re.findall(r"[\w.+-]*\w", heading.lower()))),
        _terms(re.sub(r"[-_]", " ", content.name)),
        _terms(content.description),
        _terms(opening),
        "".join(f"{each}\n" for each in map(_terms, _SENTENCE_END.split(body)) if each.strip()),
    )


def stance_at(text: str, start: int, end: int) -> int:
    """How the sentence around that part of the text speaks of it."""
    before = _SENTENCE_END.split(text[max(0, start - _CONTEXT) : start])[-1].replace("’", "'")
    after = _SENTENCE_END.split(text[end : end + _CONTEXT])[0].replace("’", "'")
    if _FORBIDS.search(before):
        return FORBIDDEN
    if _WARNS_BEFORE.search(before) or _WARNS_AFTER.match(after):
        return WARNING
    return RULE if _RULE.search(f"{before} {after}") else NEUTRAL


def _terms(text: str) -> str:
    return f" {' '.join(dict.fromkeys(words.terms(text)))} "


def _opening_ends(body: str) -> int:
    """The opening is the start of the first paragraph, with any titles above it."""
    titles = _TITLES.match(body)
    start = titles.end() if titles else 0
    end = body.find("\n\n", start, start + _OPENING)
    return start + _OPENING if end < 0 else end


def _quotes(text: str) -> Iterator[tuple[str, re.Match[str]]]:
    for found in _QUOTE.finditer(text):
        lines = found["block"].split("\n") if found["block"] else [found["code"] or found["said"] or ""]
        for line in lines:
            if quote := " ".join(line.split())[:_LONGEST_QUOTE]:
                yield quote, found


def _commands(quote: str) -> Iterator[str]:
    """What the quote would run, if it is a command, less the words that stand for the reader's own."""
    for program, *arguments in shell.commands(quote):
        if _PROGRAM.fullmatch(program):
            given = (each.partition("=")[0] if _PLACEHOLDER.search(each) else each for each in arguments)
            yield " ".join([program, *(each for each in given if each and not _PLACEHOLDER.search(each))])
