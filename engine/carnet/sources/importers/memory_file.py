"""Reading a `MEMORY.md`: its knowledge becomes a note a section, and its index is left out."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from carnet.gate import limits
from carnet.notes import header
from carnet.notes.links import prose_lines
from carnet.notes.model import Content
from carnet.notes.names import name_from
from carnet.notes.parse import parse
from carnet.sources.importers import sections
from carnet.sources.importers.sections import Section
from carnet.sources.importers.store import Part, left_out, some_lines

NAME = "MEMORY.md"

_VIEW_SEAL = re.compile(r"<!-- carnet-view:\w+ -->")
_POINTER = re.compile(
    r"""
    \s*+ (?: [-*+|] | \d{1,9}[.)] )? [^\w\[`]{0,12}+
    (?: (?i:see)[ ] | [^\[\]`|:→—]{1,60}? [:→—|] [^\w\[`]{0,6}+ )??
    (?: \[\[ (?P<wiki> [^\[\]|\#]++ ) [^\[\]]*+ \]\]
      | \[ (?: [^\[\]] | \[ [^\[\]]*+ \] )*+ \] \( <? (?P<link> [^()<>\#:]+? \.md ) (?: \#[^()]*+ )? >? \)
      | `? (?P<bare> [\w./-]+ \.md ) \b )
    """,
    re.VERBOSE,
)
_ITEM = re.compile(r"\s*+(?:[-*+]|\d{1,9}[.)])\s")
_SENTENCE = re.compile(r"[`*_]*+ +[^\W\d_]")
"""After a link: a word with no dash or colon before it, as in "`plan.md` must stay short"."""
_TABLE_RULE = re.compile(r"\s*+\|[\s|:-]*+")
_REMOVED = "\0"
"""Stands for a line of the index, so that the lines after it keep their numbers. No text holds it."""
_LONGEST_POINTER = 500
"""How much of a line is searched for its link."""


def parts(text: str, folder: Path) -> list[Part]:
    if _VIEW_SEAL.search(text):
        return [left_out("a list that Carnet wrote")]
    head, body = header.split(text)
    shared = parse(f"---\n{head}\n---\n", "").content if head.strip() else Content("", "")
    above = text.rstrip().count("\n") - body.rstrip().count("\n")
    written = sections.cut("\n" * above + body)
    kept = [replace(each, lines=_without_index(each.lines, folder)) for each in written]
    notes = _notes(_groups(kept), shared)
    has_index = any(_REMOVED in each.lines for each in kept)
    if not notes:
        index = [left_out("only an index of other notes")] if has_index else []
        unused = [left_out("frontmatter with no text to go with it")] if head.strip() else []
        return [*index, *unused, *_lone_headings(kept, notes)]
    first = replace(notes[0], content=replace(notes[0].content, description=shared.description))
    return [
        first,
        *notes[1:],
        *([left_out("its index of other notes")] if has_index else []),
        *_lone_headings(kept, notes),
    ]


def section_parts(found: list[Section]) -> list[Part]:
    """The notes of some subsections of another file, which has no index."""
    notes = _notes(_fitting(found), Content("", ""))
    return notes + _lone_headings(found, notes)


def _notes(groups: Iterator[list[Section]], shared: Content) -> list[Part]:
    notes = (_part(group, shared) for group in groups)
    return [each for each in notes if _says_something(each.content.body)]


def _is_lone(found: list[Section], at: int) -> bool:
    """Whether this heading has nothing under it. It may then be a fact itself: "Never deploy on Fridays"."""
    has_subsections = any(each.level > found[at].level for each in found[at + 1 : at + 2])
    return bool(found[at].title) and not has_subsections and not "".join(found[at].lines).strip()


def _lone_headings(found: list[Section], notes: list[Part]) -> list[Part]:
    """Names those that are in no note. It goes by line, since a heading may hold a secret."""
    taken = {line for note in notes for line in range(note.line, note.line + note.text.count("\n") + 1)}
    lines = [
        each.start + 1 for at, each in enumerate(found) if _is_lone(found, at) and each.start not in taken
    ]
    return [left_out(f"a heading with no text under it: {some_lines(lines)}")] if lines else []


def _groups(found: list[Section]) -> Iterator[list[Section]]:
    """The sections of each note: one for what opens the file, then one for each heading below the title."""
    opening, *rest = found
    yield [opening]
    top = min((each.level for each in rest), default=0)
    if rest and rest[0].level == top == 1 and all(each.level > 1 for each in rest[1:]):
        yield [rest.pop(0)]
    yield from _fitting(rest)


def _fitting(found: list[Section]) -> Iterator[list[Section]]:
    """Subsections stay with their heading, unless together they are too large for one note."""
    groups: list[list[Section]] = []
    for each in found:
        if groups and each.level > groups[-1][0].level:
            groups[-1].append(each)
        else:
            groups.append([each])
    for group in groups:
        size = sum(len(line.encode()) + 1 for each in group for line in (*each.heading, *each.lines))
        if size > limits.PERSON_NOTE:
            yield group[:1]
            yield from _fitting(group[1:])
        else:
            yield group


def _part(group: list[Section], shared: Content) -> Part:
    lines = list(group[0].lines)
    for at, each in enumerate(group[1:], 1):
        end = next((n for n in range(at + 1, len(group)) if group[n].level <= each.level), len(group))
        if any(
            _says_something("\n".join(below.lines)) or _is_lone(group, n)
            for n, below in enumerate(group[at:end], at)
        ):
            lines += [*each.heading, *each.lines]
    body = "\n".join(line for line in lines if line != _REMOVED).strip("\n").rstrip()
    body = body.removesuffix("\n---").rstrip()
    text = "\n".join(line for each in group for line in (*each.heading, *each.lines))
    content = replace(shared, name=group[0].title or name_from(body), body=body, description="")
    return Part(content, group[0].start, text.replace(_REMOVED, ""))


def _without_index(lines: tuple[str, ...], folder: Path) -> tuple[str, ...]:
    kept: list[str] = []
    for line, prose in zip(lines, prose_lines("\n".join(lines)), strict=False):
        wraps = prose.strip() and prose[0] in " \t" and not _ITEM.match(prose) and kept[-1:] == [_REMOVED]
        kept.append(_REMOVED if wraps or _is_pointer(prose, folder) else line)
    for at in range(1, len(kept) - 1):
        if _TABLE_RULE.fullmatch(kept[at]) and kept[at + 1] == _REMOVED:
            after = next((line for line in kept[at + 1 :] if line != _REMOVED), "")
            if not after.lstrip().startswith("|"):  # A table's head goes with the last of its rows.
                kept[at - 1] = kept[at] = _REMOVED
    return tuple(kept)


def _is_pointer(line: str, folder: Path) -> bool:
    """Whether the line is an entry of the index: a link to another note of the store, and a remark on it."""
    found = _POINTER.match(line[:_LONGEST_POINTER])
    if not found:
        return False
    target = unquote(found["link"] or found["bare"] or f"{found['wiki']}.md").removeprefix("./")
    is_entry = _ITEM.match(line) or line.lstrip().startswith("|") or not re.search(r"\w", line[found.end() :])
    if not is_entry or target.startswith(("/", "..")):
        return False
    # An agent may write the entry before the note, so a link to a sibling counts even if that is missing.
    is_sibling = not found["bare"] and "/" not in target
    if _SENTENCE.match(line, found.end()):
        return False
    return is_sibling or os.path.isfile(folder / target)  # noqa: PTH113 (`Path.is_file` raises on a long name)


def _says_something(text: str) -> bool:
    outside_comments = (piece.partition("<!--")[0] for piece in text.split("-->"))
    return any(char.isalnum() for piece in outside_comments for char in piece)
