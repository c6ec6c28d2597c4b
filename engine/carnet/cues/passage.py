"""The part of a note to push for a cue, as one line.

`search.words.passages` cuts a longer part for recall, and keeps its lines.
"""

from __future__ import annotations

import re

from carnet.cues import words
from carnet.cues.model import LONGEST_PASSAGE
from carnet.notes import properties
from carnet.notes.model import Content
from carnet.notes.text import one_line, printable

_LONGEST_DESCRIPTION = 170
_LONGEST_SENTENCES = 130
_BEFORE = 110
_SENTENCE_START = re.compile(r"[.!?:][*_)]* (?=[^a-z])|[。！？]")


def around(content: Content, sought: str) -> str:
    """The text from the sentence that has the sought words, as one line.

    Sentences in the frontmatter come first. Its other properties follow if there is room for them.
    """
    found = properties.of(content)
    sentences = cut("; ".join(str(each) for each in found if each.is_sentence), _LONGEST_SENTENCES)
    room = LONGEST_PASSAGE - len(f"{sentences} — ") if sentences else LONGEST_PASSAGE
    text = " — ".join(filter(None, [sentences, _of_text(content, sought, room)]))
    others = "; ".join(str(each) for each in found if not each.is_sentence)
    longer = f"{text} ({others})".lstrip()
    return longer if others and len(longer) <= LONGEST_PASSAGE else text


def _of_text(content: Content, sought: str, longest: int) -> str:
    """A short note is given whole. Otherwise the description leads, since it usually says what to do."""
    body, description = _flat(content.body), _flat(content.description)
    if not body:
        return cut(description, longest)
    lead = (
        f"{cut(description, _LONGEST_DESCRIPTION)} — "
        if description and description not in body[:longest]
        else ""
    )
    if len(body) <= longest:
        return lead + body if len(lead + body) <= longest else body
    room = longest - len(lead)
    at = _place(body, sought, room)
    if at < room // 2:
        return lead + cut(body, room)
    starts = [found.end() for found in _SENTENCE_START.finditer(body, max(0, at - _BEFORE), at + 1)]
    start = starts[-1] if starts else body.find(" ", max(0, at - _BEFORE), at) + 1 or at
    return f"{lead}…{cut(body[start:], room - 1)}"


def cut(text: str, room: int) -> str:
    """The text in at most that many characters, ended at a word if it can be."""
    if len(text) <= room:
        return text
    end = text.rfind(" ", room // 2, room)
    return f"{text[: end if end > 0 else room - 1]}…"


def _flat(text: str) -> str:
    return printable(one_line(text.replace("**", "") if "/**" not in text and "**/" not in text else text))


def _place(body: str, sought: str, room: int) -> int:
    """Where the sought text stands, or else the start of the stretch that has most of its words."""
    if (at := body.find(sought)) >= 0:
        return at
    lowered = body.lower()
    wanted = [word for word in dict.fromkeys(words.fixed_words(sought.lower())) if not words.is_common(word)]
    places = sorted(at for word in wanted[:40] if len(word) > 2 and (at := lowered.find(word)) >= 0)
    return max(places, key=lambda start: sum(start <= at < start + room // 2 for at in places), default=0)
