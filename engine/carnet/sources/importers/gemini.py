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
from carnet.sources.importers import sections
from carnet.sources.importers.store import Owner, Part, Store, left_out

INSTRUCTIONS = "GEMINI.md"

_ADDED = "Gemini Added Memories"
_SLUG = re.compile(r"\w[\w.-]*")
_ONLY_ADDED = f'Only the facts under "{_ADDED}" are taken.'


def stores(home: Path | None, environ: Mapping[str, str], owner: Owner) -> Iterator[Store]:
    for root in owner.roots:
        yield store_at(root / INSTRUCTIONS)
    home = Path(environ["GEMINI_CLI_HOME"]) if environ.get("GEMINI_CLI_HOME") else home
    if home is None:
        return
    folder = home / ".gemini"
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
    """A note for each fact that Gemini CLI has added to a `GEMINI.md`."""
    notes, has_more = [], False
    for section in sections.cut(text):
        if section.title != _ADDED:
            has_more = has_more or any(line.strip() for line in section.lines)
            continue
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
        notes += [Part(Content(name_from(body), body), at, body) for at, body in bodies]
    return notes + ([left_out(f'instructions outside "{_ADDED}"')] if has_more else [])
