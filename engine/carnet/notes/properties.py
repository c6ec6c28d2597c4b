"""A note's properties: what its frontmatter says besides Carnet's own keys, such as tags and aliases.

They are read from `Content.extra`, which keeps the lines word for word.
"""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from carnet.notes import header, values
from carnet.notes.model import Content
from carnet.notes.names import name_key
from carnet.notes.text import one_line, printable

_KEY = re.compile(r"""(["']?)([^:"'#]{1,80})\1[ \t]*:(?=\s|$)""")
_LABELS = ("tags", "tag", "keywords", "aliases", "alias", "title")
# What editors and agent CLIs write for themselves. It is left out only if its value is one word or a time.
_BOOKKEEPING = re.compile(
    r"(?:origin)?session(?:id)?|(?:node)?type|u?u?id|permalink|cssclass(?:es)?|alwaysapply"
    r"|(?:date|last)?(?:created|modified|updated)(?:at)?"
)
_WORD_OR_TIME = re.compile(r"\S*|[-+\d:./ TZ]+")
_SENTENCE_WORDS = 3


class Property(NamedTuple):
    key: str
    """Empty for a line that has none, such as a comment."""
    value: str
    """On one line. The items of a list are joined by commas."""

    def __str__(self) -> str:
        return f"{self.key}: {self.value}" if self.key else self.value

    @property
    def is_label(self) -> bool:
        """Whether it says what the note is about, as its name does."""
        return self.key.lower() in _LABELS

    @property
    def is_sentence(self) -> bool:
        """Whether it reads as part of the note's text, such as `Warning: never run this twice`."""
        is_long = len(self.value.split()) >= _SENTENCE_WORDS or not self.value.isascii()
        return is_long and not self.is_label


def of(content: Content) -> list[Property]:
    """Sentences first, then labels, then the rest. The keys under `metadata` count like those at the top."""
    if not content.extra:
        return []
    found = (each for each in dict.fromkeys(_read(content.extra, is_top=True)) if _says_more(each, content))
    return sorted(found, key=lambda each: (not each.is_sentence, not each.is_label))


def lines(content: Content) -> list[str]:
    return [str(each) for each in of(content)]


def _read(text: str, *, is_top: bool) -> Iterator[Property]:
    for entry in header.entries(text):
        if not (found := _KEY.match(entry.lines[0])):
            yield Property("", _flat(" ".join(entry.lines).lstrip("# ")))
            continue
        key = _flat(found[2])
        if is_top and key.lower() == "metadata" and (children := _children(entry.value)):
            yield from _read(children, is_top=False)
        elif not (is_top and key.lower() == "triggers"):
            yield Property(key, _flat(_value(entry.value)))
        yield from (Property("", _flat(line.lstrip("# "))) for line in entry.comments)


def _children(value: list[str]) -> str:
    """The entries of a mapping as unindented lines, or "" if the value is no mapping."""
    text = " ".join(value).strip()
    if text.startswith("{") and text.endswith("}"):
        return "\n".join(child.strip() for child in values.flow_children(text))
    return "" if value[0].strip() else textwrap.dedent("\n".join(value[1:]))


def _value(value: list[str]) -> str:
    text = "\n".join(value).strip()
    is_list = text.startswith("- ") or (text.startswith("[") and not text.startswith("[["))
    if is_list and (listed := values.read_list(value)):
        return " ".join([", ".join(listed[0]), *listed[1]])
    text, comments = values.read_text(value)
    return " ".join([text, *comments])


def _flat(text: str) -> str:
    return one_line(printable(text))


def _says_more(found: Property, content: Content) -> bool:
    key = re.sub(r"[-_ ]", "", found.key.lower())
    if found.value in ("", "~", "null"):
        return " " in found.key  # "Never run this twice:" is a sentence, and `tags:` says nothing.
    if key == "title":
        return name_key(found.value) != name_key(content.name)
    return not (_BOOKKEEPING.fullmatch(key) and _WORD_OR_TIME.fullmatch(found.value))
