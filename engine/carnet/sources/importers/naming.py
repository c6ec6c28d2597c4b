"""What an imported file's note is called.

An inbox note takes its first heading. In a document that was written for another tool, that is often only a
section, such as "Prerequisites".
"""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import PurePath

from carnet.gate.drafts import Draft
from carnet.notebook.book import Book
from carnet.notebook.write import same_text_beside
from carnet.notes import header, toml_header, values
from carnet.notes.model import Content
from carnet.notes.names import FALLBACK_NAME, clean_name, name_key, shorten
from carnet.notes.parse import headings, parse
from carnet.store.ledger.intake_tables import Imported

_TITLE = re.compile(r"""(["']?)title\1[ \t]*:""", re.IGNORECASE)
_NO_TITLE = ("", "~", "null")
# The first branch is text that only looks emphasised. The marks of `*.py`, `src/**` and `2*3` open nothing.
_EMPHASIS = re.compile(
    r"""
      `[^`]*+` | __[a-z_]{1,40}__
    | (?<![A-Za-z0-9*/\\]) (?P<stars> \*{1,3} ) (?![\s*/.]) (?P<starred> .{1,400}? )
      (?<![\s*/\\]) (?P=stars) (?![A-Za-z0-9*])
    | (?<![\w\\]) (?P<bars> _{1,3} ) (?![\s_]) (?P<barred> .{1,400}? ) (?<![\s_\\]) (?P=bars) (?!\w)
    """,
    re.VERBOSE,
)


def named(book: Book, draft: Draft, earlier: Imported | None) -> Draft:
    """The draft under the name that an import gives it. `earlier` is the last import of the same file."""
    if draft.stamp:
        return draft
    stem, content = PurePath(draft.file).stem, draft.content
    has_name_key = parse(draft.text, stem).named_by == "key"
    name = without_emphasis(content.name) if has_name_key else _name(content, stem)
    note = book.ledger.notes.get(earlier.note) if earlier else None
    if earlier and note and note.revision == earlier.revision:
        # A note follows its file to a new name, but not from one rule for names to another.
        before = book.content(note)
        if has_name_key:
            keeps_name = _is_called(note.name, content.name)
        else:
            old_name = _name(before, stem)
            keeps_name = name == old_name or not _is_called(note.name, old_name)
        name = note.name if keeps_name else name
    else:
        # The notebook may have the text under its first heading, though no record says so.
        stable = stable_content(draft)
        for known in dict.fromkeys((stable, replace(content, name=stable.name))):
            if same_text_beside(book, known):
                return replace(draft, content=known)
    return replace(draft, content=replace(content, name=name))


def stable_content(draft: Draft) -> Content:
    """The file as every version of Carnet reads it: named by its first heading, and with TOML as text.

    Earlier imports are recognised by this, so a new rule for names does not make a file look changed.
    """
    if toml_header.skipped(draft.text) == draft.text:
        return draft.content
    return parse(draft.text, PurePath(draft.file).stem, toml=False).content


def without_emphasis(name: str) -> str:
    def inside(found: re.Match[str]) -> str:
        return found["starred"] or found["barred"] or found[0]

    # Twice, for emphasis within emphasis.
    return clean_name(_EMPHASIS.sub(inside, _EMPHASIS.sub(inside, name))) or name


def _name(content: Content, stem: str) -> str:
    """For a file without a `name` key."""
    title = _title_key(content.extra) or _title_heading(toml_header.skipped(content.body).lstrip("\n"))
    return shorten(without_emphasis(title) or clean_name(stem) or FALLBACK_NAME)


def _title_key(extra: str) -> str:
    entries = (entry for entry in header.entries(extra) if _TITLE.match(entry.lines[0]))
    titles = (clean_name(values.read_text(entry.value)[0]) for entry in entries)
    return next((title for title in titles if title not in _NO_TITLE), "")


def _title_heading(body: str) -> str:
    """The heading that opens the text, or else its only top-level heading."""
    found = list(headings(body))
    if found and found[0].line == 0:
        return found[0].text
    top = [heading.text for heading in found if heading.level == 1]
    return top[0] if len(top) == 1 else ""


def _is_called(name: str, wanted: str) -> bool:
    """Whether it is the wanted name, perhaps with the number that a taken name gets."""
    return name_key(wanted) in (name_key(name), name_key(re.sub(r" \d+$", "", name)))
