"""Erasing stored secrets from skills, and finishing whatever a kill cut short there."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from carnet.errors import Refused
from carnet.gate.secrets.masks import ERASED, without
from carnet.notes.text import decode, readings, text_in
from carnet.skills import copies
from carnet.skills.store import MANIFEST, File, Revision, Skill, SkillStore
from carnet.store import disk, editor_folders, folder_walk
from carnet.store.faults import translated_errors
from carnet.store.home import Home

if TYPE_CHECKING:
    from carnet.gate.secrets.screen import Screen

# NUL and whitespace are not among these, since the screen sees through them.
_LEGIBLE = "[^\x01-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ufffd]{8,}"


def settle(home: Home, timeout: float = disk.LOCK_TIMEOUT) -> list[str]:
    """Erase newly stored secrets, and finish a write that was killed. Returns the skills that held one.

    Every pass calls it, so with nothing to do it takes no lock.
    """
    if not home.skills.is_dir():
        return []
    with translated_errors():
        if _is_swept(store := SkillStore(home)) and not editor_folders.abandoned(store.drafts):
            return []
        with store.locked(timeout):
            for folder in editor_folders.abandoned(store.drafts):
                _keep_as_drafts(store, folder)
            return _sweep(store)


@contextmanager
def locked_and_swept(store: SkillStore) -> Iterator[None]:
    """Take the store's lock and erase any stored secret from it, then run the block."""
    with translated_errors(), store.locked():
        _sweep(store)
        yield


@contextmanager
def changing(store: SkillStore) -> Iterator[None]:
    """Wrap a write, within `locked_and_swept`, and then update the copies and links.

    The marker file is away meanwhile, so after a kill the next pass updates them.
    """
    state = store.swept_marker.read_bytes()
    store.swept_marker.unlink()
    yield
    store.tidy()
    copies.refresh(store)
    disk.write_durably(store.swept_marker, state)


def legible(data: bytes) -> list[str]:
    """The stretches of a binary file that could be text, in each reading. The rest only slows the screen."""
    return ["\n".join(re.findall(_LEGIBLE, reading)) for reading in readings(data)]


def _is_swept(store: SkillStore) -> bool:
    with suppress(FileNotFoundError):
        return store.swept_marker.read_bytes() == disk.signature_of(store.home.secrets).encode()
    return False


def _sweep(store: SkillStore) -> list[str]:
    if _is_swept(store):
        return []
    from carnet.gate.secrets.fingerprints import Fingerprints
    from carnet.gate.secrets.screen import Screen

    state, changed = disk.signature_of(store.home.secrets), []
    if Fingerprints(store.home.secrets).names():
        screen = Screen(store.home.secrets)
        skills, damaged = store.survey()
        changed = [name for skill in skills if (name := _Sweep(store, skill, screen).run())]
        for folder in (store.drafts, *damaged):
            _sweep_folder(folder, screen)
    store.tidy()
    copies.refresh(store)
    disk.write_durably(store.swept_marker, state.encode())
    return changed


class _Sweep:
    """One skill's revisions without the stored secrets. A file that several share is screened once."""

    def __init__(self, store: SkillStore, skill: Skill, screen: Screen) -> None:
        self._store, self._skill, self._screen = store, skill, screen
        self._cut = cache(partial(without, find=screen.check_stored))
        self._swept = cache(self._file)
        self._rewritten: dict[str, bytes] = {}

    def run(self) -> str | None:
        """Returns the skill's name if it held a value."""
        cleaned = replace(self._skill, revisions=tuple(map(self._revision, self._skill.revisions)))
        if cleaned == self._skill:
            return None
        self._store.save(cleaned, self._rewritten.values())
        return cleaned.name

    def _revision(self, old: Revision) -> Revision:
        new = replace(
            old,
            author=self._cut(old.author),
            name=old.name if self._cut(old.name) == old.name else f"erased-{self._skill.id}",
            description=self._cut(old.description) or ERASED,
            files=tuple(filter(None, map(self._swept, old.files))),
        )
        if new == old:
            return old
        files = tuple(
            self._with_new_header(file, new) if file.path == MANIFEST else file for file in new.files
        )
        return replace(new, files=files, erased=True)

    def _file(self, file: File) -> File | None:
        if file.path != MANIFEST and (path := self._cut(file.path)) != file.path:
            # Two paths may differ only in their secrets.
            file = replace(file, path=(path or ERASED).replace(ERASED, f"{ERASED}{disk.token(2)}"))
        data = self._bytes(file)
        if (clean := _cleaned(data, self._screen)) == data:
            return file
        return None if clean is None and file.path != MANIFEST else self._rewrite(file, clean or b"")

    def _with_new_header(self, manifest: File, revision: Revision) -> File:
        """SKILL.md with its name and description written anew: "[erased]" may have broken their YAML."""
        from carnet.skills import skill_md

        text = skill_md.stating(
            self._bytes(manifest).decode(errors="replace"), revision.name, revision.description
        )
        return self._rewrite(manifest, text.encode())

    def _rewrite(self, file: File, data: bytes) -> File:
        file = File.of(file.path, data, file.executable)
        self._rewritten[file.sha256] = data
        return file

    def _bytes(self, file: File) -> bytes:
        if file.sha256 in self._rewritten:
            return self._rewritten[file.sha256]
        with suppress(FileNotFoundError):
            return self._store.path(self._skill.id, file).read_bytes()
        return b""


def _keep_as_drafts(store: SkillStore, folder: Path) -> None:
    """Keep the texts that a killed editor left as drafts, with anything that trips the screen cut out."""
    from carnet.gate import drafts
    from carnet.gate.secrets.screen import Screen

    screen = Screen(store.home.secrets)
    for path in disk.paths(folder):
        with suppress(Refused):  # A swap file.
            clean = without(decode(drafts.read(path)), screen.check)
            disk.write_durably(store.drafts / f"unsaved-{disk.token()}.md", clean.encode(errors="replace"))
    disk.remove(folder)


def _sweep_folder(folder: Path, screen: Screen) -> None:
    for path in [Path(each) for each in folder_walk.top_down(folder) if each.is_file(follow_symlinks=False)]:
        with suppress(FileNotFoundError):  # An editor's files come and go.
            data = path.read_bytes()
            if (clean := _cleaned(data, screen)) is None or screen.check_stored(path.name):
                path.unlink()
            elif clean != data:
                disk.write_durably(path, clean)


def _cleaned(data: bytes, screen: Screen) -> bytes | None:
    """None for a binary file that holds a value, since cutting it out would only corrupt the file."""
    text = text_in(data)
    if text is None:
        return None if any(map(screen.check_stored, legible(data))) else data
    clean = without(text, screen.check_stored)
    return data if clean == text else clean.encode()
