"""Reading a note, however it was written. Nothing here raises, and no text is dropped."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from carnet.notes import header, toml_header, values
from carnet.notes.links import prose_lines
from carnet.notes.model import DEFAULT_TYPE, Content, Parsed
from carnet.notes.names import FALLBACK_NAME, clean_name, name_from, shorten
from carnet.notes.text import json_object, printable, storable

HEADING_LINE = re.compile(r" {0,3}(#{1,6})[ \t](.*)")
_UNDERLINE = re.compile(r" {0,3}={3,}+\s*")


class Heading(NamedTuple):
    text: str
    level: int
    line: int


def parse(text: str, stem: str, *, toml: bool = True) -> Parsed:
    """Read a file's text. `stem` names the note if nothing in it does. Without `toml`, TOML is body text."""
    text = storable(text).removeprefix("\ufeff")
    head, body = (toml_header.split(text) if toml else None) or header.split(text)
    entries = header.entries(head)
    stamp, entries = _take_stamp(entries)
    content = replace(_read_keys(entries), body=_trim(body))
    named_by: Literal["key", "heading", "stem"]
    if content.name:
        named_by = "key"
    elif heading := first_heading(content.body):
        # The body has the whole heading, so a long one needs no copy in the header.
        named_by, content = "heading", replace(content, name=shorten(heading))
    else:
        named_by, content = "stem", replace(content, name=clean_name(stem) or FALLBACK_NAME)
    return Parsed(tidy(content), named_by, stamp)


def tidy(content: Content) -> Content:
    """Normalise `content`, so that rendering it and parsing the result gives it back unchanged."""
    body = _trim(storable(content.body))
    name = clean_name(content.name) or first_heading(body) or name_from(body)
    extra = [line for entry in header.entries(storable(content.extra)) for line in entry.kept()]
    if shorten(name) != name:
        extra.append(f"# name: {name}")
    return Content(
        name=shorten(name),
        body=body,
        description=clean_name(content.description),
        type_word=clean_name(content.type_word) or DEFAULT_TYPE,
        files=_paths(content.files),
        extra="\n".join(extra),
    )


def first_heading(body: str) -> str | None:
    """The text of the first heading outside fenced code."""
    return next((heading.text for heading in headings(body)), None)


def headings(body: str) -> Iterator[Heading]:
    """The headings outside fenced code. Lines count from 0."""
    above = ""
    for number, line in enumerate(prose_lines(body)):
        title, level, start = "", 1, number
        if heading := HEADING_LINE.match(line):
            title, level = heading[2].strip(), len(heading[1])
            # Closing hashes stand apart, unlike that of "C#".
            if title.rstrip("#")[-1:] in ("", " ", "\t"):
                title = title.rstrip("#")
        elif _UNDERLINE.fullmatch(line):
            title, line, start = above, "", number - 1
        if title := clean_name(title):
            yield Heading(title, level, start)
        above = line


def _take_stamp(entries: list[header.Entry]) -> tuple[dict[str, Any], list[header.Entry]]:
    # Carnet writes its stamp last, so the last one counts.
    for n in reversed(range(len(entries))):
        if entries[n].key == "carnet" and (stamp := json_object(entries[n].value[0])) is not None:
            below = [
                header.Entry((header.as_comment(line),)) for line in entries[n].lines[1:] if line.strip()
            ]
            return stamp, [*entries[:n], *below, *entries[n + 1 :]]
    return {}, entries


def _read_keys(entries: list[header.Entry]) -> Content:
    """The first value of each key counts; whatever else the header holds goes to `extra`."""
    found = {"name": "", "description": "", "type": ""}
    files: tuple[str, ...] = ()
    nested_type = ""
    extra: list[str] = []
    for entry in entries:
        key = entry.key
        if key in found and not found[key]:
            text, comments = (values.read_word if key == "type" else values.read_text)(entry.value)
            found[key] = clean_name(text)
        elif key == "files" and not files and (listed := values.read_list(entry.value)):
            files, comments = _paths(listed[0]), listed[1]
        else:
            if not nested_type and header.METADATA_KEY.match(entry.lines[0]):
                nested_type = values.nested_type(entry.value)
            extra += entry.kept()
            continue
        extra += [header.as_comment(line) for line in [*comments, *entry.comments] if line.strip()]
    return Content(
        name=found["name"],
        body="",
        description=found["description"],
        type_word=found["type"] or nested_type,
        files=files,
        extra="\n".join(extra),
    )


def _paths(specs: Iterable[str]) -> tuple[str, ...]:
    # Spaces within a path are part of it, so they are not collapsed.
    cleaned = (printable(spec.strip()).replace("\n", " ").strip() for spec in specs)
    return tuple(dict.fromkeys(filter(None, cleaned)))


def _trim(body: str) -> str:
    """Drop the blank lines around a body, but not the indentation of its first line."""
    body = body.rstrip()
    return body[body.rfind("\n", 0, len(body) - len(body.lstrip())) + 1 :]
