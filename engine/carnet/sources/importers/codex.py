"""Codex's memories: one file for all projects, in which each block says where it applies."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from pathlib import Path

from carnet.notes.model import Content
from carnet.notes.names import name_from
from carnet.sources.importers import sections
from carnet.sources.importers.sections import Section
from carnet.sources.importers.store import Owner, Part, Store, left_out

_BLOCK = "Task Group:"
_POINTERS = "rollout_summary_files"
_PATH_START = re.compile(r"""(?<![^\s=`"',(])~?/""")
# A model writes this line, and joins several folders in prose.
_PATH_END = re.compile(r"""[;,`"]|\.?\s*$|\s\(|\s(?:and|or|plus|with|including)\s""")
_LONGEST_LINE = 4096


def stores(home: Path | None, environ: Mapping[str, str]) -> Iterator[Store]:
    folder = Path(environ["CODEX_HOME"]) if environ.get("CODEX_HOME") else home and home / ".codex"
    if folder:
        yield from (store_at(folder / name) for name in ("memories", "memories_v2"))


def store_at(path: Path) -> Store:
    return Store(path, True, "Only the blocks that name a folder of this project are taken.", kind="codex")


def has_blocks(text: str) -> bool:
    return any(map(_opens_block, sections.cut(text)))


def parts(text: str, owner: Owner) -> list[Part]:
    """A note for each block of this project's. Those of other projects are only counted."""
    notes, others, loose, has_pointers = [], 0, False, False
    for group in sections.grouped(sections.cut(text), 1):
        first = group[0]
        if not _opens_block(first):
            loose = loose or any(line.strip() for each in group for line in each.lines)
        elif any(_is_ours(path, owner) for path in _folders(_field(first, "applies_to"))):
            notes.append(_note(group))
            has_pointers = has_pointers or any(each.title == _POINTERS for each in group)
        else:
            others += 1
    reasons = {
        f"blocks that name no folder of this project: {others:,}": others,
        "text outside any block, which names no project": loose,
        "its lists of Codex's transcripts": has_pointers,
    }
    return notes + [left_out(reason) for reason, holds in reasons.items() if holds]


def _opens_block(section: Section) -> bool:
    return section.level == 1 and section.title.startswith(_BLOCK)


def _field(section: Section, key: str) -> str:
    return next((line.partition(":")[2].strip() for line in section.lines if line.startswith(f"{key}:")), "")


def _note(group: list[Section]) -> Part:
    first, scope = group[0], _field(group[0], "scope")
    lines = [line for line in first.lines if not (line.startswith("scope:") and scope in line)]
    written = [*first.heading, *first.lines]
    for each in group[1:]:
        whole = [*each.heading, *each.lines]
        lines += [] if each.title == _POINTERS else whole
        written += [""] * len(whole) if each.title == _POINTERS else whole
    body = "\n".join(lines)
    name = first.title.removeprefix(_BLOCK).strip() or name_from(scope or body)
    return Part(Content(name, body, scope), first.start, "\n".join(written))


def _folders(applies_to: str) -> Iterator[str]:
    line = applies_to[:_LONGEST_LINE].partition("reuse_rule")[0].replace("$HOME/", "~/")
    for start in _PATH_START.finditer(line):
        rest = line[start.start() :]
        whole = rest.partition(";")[0].strip()  # The folder's own name may hold a comma, or "and".
        yield whole
        if not os.path.isdir(os.path.expanduser(whole)):  # noqa: PTH111, PTH112 (those of `Path` can raise)
            yield _PATH_END.split(rest, maxsplit=1)[0]


def _is_ours(folder: str, owner: Owner) -> bool:
    try:
        path = Path(folder).expanduser()
        if "*" in folder:  # As in `~/.codex/worktrees/*/shop`.
            return any(
                len(f.parts) == len(path.parts) and fnmatchcase(str(f), str(path)) for f in owner.folders
            )
        return owner.owns(path)
    except (OSError, RuntimeError, ValueError):
        return False
