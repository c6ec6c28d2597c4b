"""The draft that every source makes, from a file or from typed text."""

from __future__ import annotations

import stat
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from carnet.errors import NotText, TooLarge
from carnet.gate import limits
from carnet.notes import triggers as note_triggers
from carnet.notes.model import TYPES, Actor, Content
from carnet.notes.names import MAX_NAME, clean_name, name_from
from carnet.notes.parse import parse, tidy
from carnet.notes.stamp import Stamp
from carnet.notes.text import decode
from carnet.store import disk

NOTE_SUFFIXES = (".md", ".markdown")


@dataclass(frozen=True)
class Draft:
    """A text as it was delivered, for the gate to check. An `Intent` says what to do with it."""

    content: Content
    author: Actor
    text: str
    """Unparsed, so that a refusal's line number is the one that its author sees."""
    size: int
    limit: int
    file: str = ""
    is_named: bool = True
    """Whether its author chose the name. Otherwise it comes from the file's name or the first words."""
    stamp: Stamp | None = None
    """The `carnet:` line of its file. Anyone can type one."""
    written: float | None = None
    """When its file was written. Nobody is there to correct a file, so a bad anchor does not refuse it."""
    beside: tuple[tuple[str, str], ...] = ()
    """The fields given beside the text, as they were before they were put on one line or cut."""


def limit_for(author: Actor) -> int:
    return limits.AGENT_NOTE if author.is_agent else limits.PERSON_NOTE


def weight(content: Content) -> int:
    """The bytes of a note without the keys that Carnet adds when it writes the file."""
    type_word = "" if content.type_word in TYPES else content.type_word
    return _bytes("".join((content.body, content.description, content.extra, type_word, *content.files)))


def from_text(
    text: str,
    author: Actor,
    *,
    name: str = "",
    type_word: str = "",
    description: str = "",
    files: Sequence[str] = (),
    triggers: Sequence[str] = (),
) -> Draft:
    """A direct write. The text may have frontmatter; what is given beside it wins."""
    size = _bytes("".join((text, name[MAX_NAME:], description, type_word[MAX_NAME:], *files, *triggers)))
    if size > limits.SCREENED_FILE:
        raise TooLarge(size, limit_for(author))
    parsed = parse(text, "")
    read = parsed.content
    unnamed = parsed.named_by == "stem" and not clean_name(name)
    content = replace(
        read,
        name=name_from(read.body or description or read.description)
        if unnamed
        else clean_name(name) or read.name,
        type_word=type_word or read.type_word,
        description=description or read.description,
        files=(*read.files, *files),
    )
    content = tidy(note_triggers.added(content, triggers))
    size = min(size, weight(content)) if parsed.stamp else size
    draft = Draft(content, author, text, size, limit_for(author), is_named=not unnamed)
    beside = (("name", name), ("description", description), ("type", type_word))
    return replace(draft, beside=(*beside, *_triggers_to_screen(content, triggers)))


def from_content(content: Content, author: Actor) -> Draft:
    """A stored text that is written again, as in a rename or a rollback."""
    return Draft(content, author, "", weight(content), limits.PERSON_NOTE)


def from_file(path: Path, author: Actor, *, name: str | None = None) -> Draft:
    """`name` is the name that the file arrived under, if it has been moved since."""
    name = path.name if name is None else name
    data = read(path, limit_for(author))
    text = decode(data)
    parsed = parse(text, Path(name).stem)
    content = parsed.content
    if parsed.named_by == "stem" and not name:
        content = replace(content, name=name_from(content.body))
    size = min(len(data), weight(content)) if parsed.stamp else len(data)
    draft = Draft(content, author, text, size, limit_for(author), name, parsed.named_by != "stem")
    draft = replace(draft, beside=_triggers_to_screen(content))
    return replace(draft, stamp=Stamp.read(parsed.stamp), written=path.lstat().st_mtime)


def read(path: Path, limit: int = limits.SCREENED_FILE) -> bytes:
    """The bytes of a file that is safe to open and small enough to screen. `limit` is for the refusal."""
    status = path.lstat()
    if not stat.S_ISREG(status.st_mode):
        kinds = {stat.S_IFLNK: "a symbolic link", stat.S_IFIFO: "a pipe", stat.S_IFDIR: "a folder"}
        raise NotText(kinds.get(stat.S_IFMT(status.st_mode), "a device or a socket"))
    if status.st_size > limits.SCREENED_FILE:
        raise TooLarge(status.st_size, limit)
    try:
        data = disk.read_regular(path, limits.SCREENED_FILE + 1)
    except PermissionError:
        raise NotText("no permission to read it") from None
    if len(data) > limits.SCREENED_FILE:
        raise TooLarge(len(data), limit)
    return data


def _triggers_to_screen(content: Content, given: Sequence[str] = ()) -> tuple[tuple[str, str], ...]:
    """The triggers as they read, since quoting them may have hidden a secret behind escapes."""
    return (("triggers", "\n".join(dict.fromkeys([*given, *note_triggers.of(content)]))),)


def _bytes(text: str) -> int:
    return len(text.encode(errors="replace"))
