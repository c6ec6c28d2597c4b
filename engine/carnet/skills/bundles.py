"""The gate for skills: from a file or a folder to a bundle that is within limits, screened and valid."""

from __future__ import annotations

import os
import re
import stat
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from carnet.errors import Invalid, Refused
from carnet.gate import limits
from carnet.gate.drafts import NOTE_SUFFIXES
from carnet.gate.secrets.screen import Screen
from carnet.notes.links import prose_lines
from carnet.notes.parse import first_heading
from carnet.notes.text import one_line, printable, text_in
from carnet.skills import grants, skill_md
from carnet.skills.store import MANIFEST, NAME, File
from carnet.skills.sweep import legible
from carnet.store import disk

FILES = 200
BYTES = 4 * 1024 * 1024
FILE_BYTES = limits.SCREENED_FILE
PATH_BYTES = 200

_SKIPPED = (".git", ".DS_Store", "__pycache__")
_SCRIPT_SUFFIXES = {
    *(".sh", ".bash", ".zsh", ".fish", ".ps1", ".bat", ".cmd"),
    *(".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".php", ".lua"),
}
_PROGRAM_STARTS = (b"#!", b"\x7fELF")
# Claude Code runs these as it loads the skill.
_INLINE_COMMAND = re.compile(r"(?<!\S)!`[^`\n]+`|^[ \t]*```!", re.MULTILINE)
_KINDS = {stat.S_IFLNK: "a symbolic link", stat.S_IFIFO: "a pipe", stat.S_IFSOCK: "a socket"}
_LESS = "Leave out what an agent does not need."
_LONGEST_OPENING = 200


@dataclass(frozen=True)
class Part:
    data: bytes
    executable: bool = False


@dataclass(frozen=True)
class Bundle:
    name: str
    description: str
    parts: Mapping[str, Part]
    trust: str
    reason: str
    """Why it needs that level."""

    @property
    def files(self) -> tuple[File, ...]:
        order = sorted(self.parts, key=lambda path: (path != MANIFEST, path))
        return tuple(File.of(path, self.parts[path].data, self.parts[path].executable) for path in order)


class SecretInSkill(Refused):
    def __init__(self, rule: str, where: str, line: int | None = None) -> None:
        super().__init__(
            f"possible secret ({rule}) {where}",
            "Take the value out, and say where it is kept instead. For a false alarm: `carnet secret allow`.",
        )
        self.line = line


def from_path(source: Path, screen: Screen, *, name: str = "", description: str = "") -> Bundle:
    """Read and admit a skill. `source` may be a link, since a person named it; nothing inside it may."""
    try:
        if source.is_dir():
            parts = _read_folder(source, screen)
        elif source.exists() and (source.suffix.lower() not in NOTE_SUFFIXES or not source.is_file()):
            raise Refused(
                f"{source} is neither a markdown file nor a folder", "Give a file that ends in .md."
            )
        else:
            _require_room({MANIFEST: source.stat().st_size})
            parts = {MANIFEST: Part(disk.read_regular(source.resolve(), FILE_BYTES + 1))}
    except OSError as error:
        raise Invalid(
            f"Cannot read {_screened_path(str(error.filename), screen)}: {error.strerror}."
        ) from None
    place = Path(os.path.abspath(source))  # noqa: PTH100 (a link's own name is the one that was given)
    own_name = source.is_dir() or place.stem.lower() not in ("skill", "readme")
    stem = (place.name if source.is_dir() else place.stem) if own_name else place.parent.name
    return admit(parts, screen, name=name, description=description, stem=stem)


def admit(
    parts: Mapping[str, Part],
    screen: Screen,
    *,
    name: str = "",
    description: str = "",
    stem: str = "",
    only: str | None = None,
) -> Bundle:
    """`name` and `description` win over the text's. With `only`, the other files are screened already."""
    _require_room({path: len(part.data) for path, part in parts.items()})
    # The screen goes first, so that no other refusal can quote a secret.
    for path in parts if only is None else [only]:
        _screen_words(screen, path, "file names")
        _screen_file(screen, path, parts[path].data)
    text = text_in(parts[MANIFEST].data)
    if text is None:
        raise Refused(f"{MANIFEST} is not text", "Write it as markdown.")
    stated = skill_md.read(text)
    if not stated.body.strip():
        raise Refused(f"{MANIFEST} has no instructions", "Write them below its frontmatter.")
    if not (name := name or stated.name):
        _screen_words(screen, stem, "file names")
        name = skill_md.slug(stem) or skill_md.slug(first_heading(stated.body) or "")
    description = one_line(printable(description)) or stated.description or _opening(stated.body)
    _screen_words(screen, name, "name")
    _screen_words(screen, description, "description")
    _require_valid(name, description)
    text = skill_md.stating(text, name, description)
    _screen_words(screen, "\n".join(skill_md.keys(text).values()), "frontmatter")
    parts = {**parts, MANIFEST: Part(text.encode())}
    return Bundle(name, description, parts, *_trust(parts, text))


def _read_folder(folder: Path, screen: Screen) -> dict[str, Part]:
    """Every limit is checked before any file is read."""
    spelled = next((each for each in (MANIFEST, MANIFEST.lower()) if os.path.lexists(folder / each)), None)
    if spelled is None:
        folder.stat()
        raise Refused(f"{folder} has no {MANIFEST}", "Give the folder of one skill, or a markdown file.")
    found: dict[str, os.stat_result] = {}
    folded, folders = set[str](), 0
    for path, status in _walk(folder, ""):
        if problem := _fault(path, status, folded):
            advice = "A skill holds only plain files and folders, with plain names."
            raise Refused(f"{_screened_path(path, screen)} {problem}", advice)
        if stat.S_ISDIR(status.st_mode):
            folders += 1
        else:
            found[path] = status
        if max(len(found), folders) > FILES:
            raise Refused(f"too many files or folders (the limit is {FILES} of each)", _LESS)
    if spelled not in found:
        raise Refused(f"{MANIFEST} is not a file", "Write it as markdown.")
    sizes = {path: status.st_size for path, status in found.items()}
    largest = max(sizes, key=sizes.__getitem__)
    if sizes[largest] > FILE_BYTES:
        _screen_words(screen, largest, "file names")
    _require_room(sizes)
    return {
        MANIFEST if path == spelled else path: Part(
            disk.read_regular(folder / path, FILE_BYTES + 1), bool(status.st_mode & 0o111)
        )
        for path, status in found.items()
    }


def _walk(folder: Path, above: str) -> Iterator[tuple[str, os.stat_result]]:
    with os.scandir(folder) as entries:
        for entry in (each for each in entries if each.name not in _SKIPPED):
            status = entry.stat(follow_symlinks=False)
            yield above + entry.name, status
            if stat.S_ISDIR(status.st_mode):
                yield from _walk(folder / entry.name, f"{above}{entry.name}/")


def _fault(path: str, status: os.stat_result, folded: set[str]) -> str | None:
    if not (stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)):
        return f"is {_KINDS.get(stat.S_IFMT(status.st_mode), 'a device')}"
    if not path.isprintable() or "\\" in path:
        return "has a backslash, a control character or bytes that are not UTF-8 in its name"
    if len(path.encode()) > PATH_BYTES:
        return f"is a path of over {PATH_BYTES} bytes"
    if (key := unicodedata.normalize("NFC", path).casefold()) in folded:
        return "differs from another name only in case"
    folded.add(key)
    return None


def _require_room(sizes: Mapping[str, int]) -> None:
    for path, size in sizes.items():
        if size > FILE_BYTES:
            raise Refused(f"{path} is too large ({size:,} bytes; the limit is {FILE_BYTES:,})", _LESS)
    if (total := sum(sizes.values())) > BYTES:
        raise Refused(f"the skill is too large ({total:,} bytes; the limit is {BYTES:,})", _LESS)


def _require_valid(name: str, description: str) -> None:
    if not re.fullmatch(NAME, name):
        rule = "A name is 1 to 64 of a-z, 0-9 and single hyphens between them"
        like = f", such as {skill_md.slug(name) or 'deploy-staging'}."
        reason = f"{name[:80]!r} cannot be a skill's name" if name else "no name"
        raise Refused(reason, f"{rule}{like} Set `name` in {MANIFEST}.")
    if not 0 < len(description) <= skill_md.DESCRIPTION:
        raise Refused(
            f"the description has {len(description):,} characters, and needs 1 to {skill_md.DESCRIPTION:,}",
            f"Set `description` in {MANIFEST}: what the skill does, and when to use it.",
        )


def _opening(body: str) -> str:
    """The first paragraph of prose, else the first heading."""
    lines = ("" if re.match(r"\s*(#|[-=*_]{3,}\s*$)", line) else line for line in prose_lines(body))
    paragraph = re.split(r"\n\s*\n", "\n".join(lines).strip(), maxsplit=1)[0]
    words = one_line(printable(paragraph or first_heading(body) or ""))
    return words if len(words) <= _LONGEST_OPENING else words[:_LONGEST_OPENING].rsplit(" ", 1)[0] + "…"


def _trust(parts: Mapping[str, Part], manifest: str) -> tuple[str, str]:
    """The lowest level that covers every file, and why."""
    for path, part in parts.items():
        if part.executable:
            return "scripts", f"{path} is executable"
        if _suffix(path) in _SCRIPT_SUFFIXES or part.data.startswith(_PROGRAM_STARTS):
            return "scripts", f"{path} is a program"
    if "hooks" in skill_md.keys(manifest) or _INLINE_COMMAND.search(manifest):
        return "scripts", f"{MANIFEST} has commands that an agent runs on loading it"
    if field := grants.first(parts, lambda path: parts[path].data):
        return "scripts", f"{field} grants permissions"
    for path, part in parts.items():
        if _suffix(path) not in NOTE_SUFFIXES or text_in(part.data) is None:
            return "assets", f"{path} is not markdown"
    return "markdown_only", "it is all markdown"


def _suffix(path: str) -> str:
    return PurePosixPath(path).suffix.lower()


def _screen_file(screen: Screen, path: str, data: bytes) -> None:
    text = text_in(data)
    for reading in legible(data) if text is None else [text]:
        if hit := (screen.check_sure if text is None else screen.check)(reading):
            line = None if text is None else hit.line
            raise SecretInSkill(hit.rule, f"on line {line} of {path}" if line else f"in {path}", line)


def _screen_words(screen: Screen, words: str, place: str) -> None:
    if hit := (screen.check_file_name if place == "file names" else screen.check)(words):
        raise SecretInSkill(hit.rule, f"in its {place}")


def _screened_path(path: str, screen: Screen) -> str:
    _screen_words(screen, path, "file names")
    return printable(path[:300])
