"""Gemini CLI's memory: a folder for each project, and the facts that it adds to a `GEMINI.md`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from carnet.errors import Refused
from carnet.gate import drafts
from carnet.notes.links import prose_lines
from carnet.notes.model import Content
from carnet.notes.names import name_from
from carnet.notes.text import decode, json_object
from carnet.sources.importers import memory_file, sections
from carnet.sources.importers.sections import Section
from carnet.sources.importers.store import Owner, Part, Store, left_out

INSTRUCTIONS = "GEMINI.md"

_ADDED = "Gemini Added Memories"
_ADDED_HEADING = re.compile(rf"\W*{_ADDED}\W*", re.IGNORECASE)
_SLUG = re.compile(r"\w[\w.-]*")
_ONLY_ADDED = f'Only the facts under "{_ADDED}" are taken.'


def stores(home: Path | None, environ: Mapping[str, str], owner: Owner) -> Iterator[Store]:
    for root in owner.roots:
        yield store_at(root / INSTRUCTIONS)
    home = Path(environ["GEMINI_CLI_HOME"]) if environ.get("GEMINI_CLI_HOME") else home
    if home is not None:
        yield from _in_home(home / ".gemini", owner)
    # These come last, since in a repository of dotfiles one may be the user's file for all projects.
    for root in owner.roots:
        yield store_at(root / ".gemini" / INSTRUCTIONS)


def _in_home(folder: Path, owner: Owner) -> Iterator[Store]:
    yield Store((folder / INSTRUCTIONS).resolve(), True, _ONLY_ADDED, kind="gemini", all_projects=True)
    registry = folder / "projects.json"
    try:
        listed = (json_object(decode(drafts.read(registry.resolve()))) or {}).get("projects")
    except (FileNotFoundError, NotADirectoryError):
        return
    except (OSError, Refused):
        listed = None
    if not isinstance(listed, dict):
        reason = "This list of Gemini CLI's projects cannot be read, so their stores cannot be found."
        yield Store(registry, False, reason, kind="gemini")
        return
    for path, slug in listed.items():
        with suppress(OSError, RuntimeError, ValueError):
            if _SLUG.fullmatch(str(slug)) and Path(path).is_absolute() and owner.owns(Path(path)):
                reason = "Gemini CLI lists it for a folder of this project."
                yield Store(folder / "tmp" / str(slug) / "memory", True, reason, kind="gemini")


def store_at(path: Path) -> Store:
    return Store(path, True, _ONLY_ADDED, kind="gemini")


def parts(text: str) -> list[Part]:
    """A note for each fact under "Gemini Added Memories", and for each subsection of that."""
    added: list[list[Section]] = []
    rest: list[Section] = []
    is_inside = False
    for section in sections.cut(text):
        if _ADDED_HEADING.fullmatch(section.title):
            added.append([section])
            is_inside = True
        else:
            is_inside = is_inside and section.level > added[-1][0].level
            (added[-1] if is_inside else rest).append(section)
    notes = []
    for top, *subsections in added:
        # A subsection stays whole, since its heading may qualify its items: "Planned, not yet built".
        notes += _facts(top) + memory_file.section_parts(subsections)
    has_more = any(section.level > 1 or "".join(section.lines).strip() for section in rest)
    return notes + ([left_out(f'instructions outside "{_ADDED}"')] if has_more else [])


def _facts(section: Section) -> list[Part]:
    facts: list[tuple[int, list[str]]] = []
    lines = zip(section.lines, prose_lines("\n".join(section.lines)), strict=False)
    for at, (line, prose) in enumerate(lines, section.start + len(section.heading)):
        if prose.startswith(("- ", "* ")):
            facts.append((at, [line[2:]]))
        elif prose.rstrip() == "---":
            continue
        elif facts:
            facts[-1][1].append(line)
        elif line.strip():
            facts.append((at, [line]))
    bodies = ((at, "\n".join(fact)) for at, fact in facts)
    return [Part(Content(name_from(body), body), at, body) for at, body in bodies]
