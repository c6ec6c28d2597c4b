"""The gate itself: may this draft go in, and does this file hold a secret?"""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from carnet.errors import Empty, NotText, Refused, SecretFound, TooLarge
from carnet.gate import drafts
from carnet.gate.drafts import Draft
from carnet.notes.parse import parse
from carnet.notes.text import decode, readings

if TYPE_CHECKING:
    from carnet.gate.secrets.screen import Hit, Screen
    from carnet.notes.model import Content


def admit(draft: Draft, screen: Screen) -> None:
    """Raise `Refused` or `ScreenUnavailable` unless the draft may be stored."""
    if draft.size > draft.limit:
        raise TooLarge(draft.size, draft.limit)
    if found := first_hit(draft, screen):
        raise refusal(*found)
    content = draft.content
    if not (content.body or content.description or content.extra):
        raise Empty


def first_hit(draft: Draft, screen: Screen) -> tuple[Hit, str] | None:
    """The first secret in a draft, and its place."""
    if draft.file and (hit := screen.check_file_name(draft.file)):
        return hit, "file name"
    return _surest(screened_texts(draft), screen)


def _surest(places: list[tuple[str, str]], screen: Screen) -> tuple[Hit, str] | None:
    places = [(place, text) for place, text in places if text]
    checked = zip(screen.check_each(text for _, text in places), places, strict=True)
    hits = ((hit, place) for hit, (place, _) in checked if hit)
    return min(hits, key=lambda found: found[0].is_unsure, default=None)


def screened_texts(draft: Draft) -> list[tuple[str, str]]:
    """Each text in a draft, after the name of its place."""
    stamped = draft.stamp.words if draft.stamp else ()
    places = [("", draft.text), *draft.beside, *_fields(draft.content, draft.text, stamped)]
    return [(place, text) for place, text in dict.fromkeys(places) if text]


def hit_in_file(path: Path, name: str, screen: Screen) -> tuple[Hit, str] | None:
    """The first secret in a file of any kind, and its place. Of an unreadable file, the name is checked."""
    if name and (hit := screen.check_file_name(name)):
        return hit, "file name"
    try:
        data = drafts.read(path)
    except Refused:
        data = b""
    try:
        text = decode(data)
        places = [("", text), *_fields(parse(text, "").content, text, ())]
    except NotText:
        places = [("", text) for text in readings(data)]
    return _surest(places, screen)


def refusal(hit: Hit, place: str) -> SecretFound:
    return SecretFound(hit.rule, None if place else hit.line, place)


def _fields(content: Content, delivered: str, stamped: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    """The name and text of each field that is not in `delivered` word for word, and so needs its own check.

    Such a field was given separately, or was quoted with escapes.
    """
    parts = [
        ("name", content.name),
        ("description", content.description),
        ("type", content.type_word),
        *(("files", spec) for spec in content.files),
        *(("frontmatter", text) for text in (content.extra, *stamped)),
        ("text", content.body),
    ]
    if content.body and not any(map(str.isspace, content.body)):  # One word, which the name may label.
        parts += [
            ("text", f"{label}: {content.body}") for label in (content.name, content.description) if label
        ]
    return ((place, text) for place, text in parts if text not in delivered)
