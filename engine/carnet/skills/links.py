"""Links to skills in agents' own folders, where a person has agreed to them."""

from __future__ import annotations

import json
import os
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from carnet.errors import Invalid
from carnet.skills.store import MANIFEST, SkillStore
from carnet.store import disk


@dataclass(frozen=True)
class Consent:
    """A person's agreement to links in one agent's folder of skills."""

    folder: Path
    others: tuple[Path, ...]
    """The agent's other folders of skills. A link must not hide one of those."""
    was_missing: bool
    """Whether Carnet had to make the folder. If so, it is removed with its last link."""


def consents(store: SkillStore) -> list[Consent]:
    try:
        return [
            Consent(Path(each["folder"]), tuple(map(Path, each["others"])), each["was_missing"] is True)
            for each in json.loads(store.consents.read_bytes())
        ]
    except (FileNotFoundError, NotADirectoryError):
        return []
    except (ValueError, KeyError, TypeError):
        raise Invalid(f"{store.consents} is damaged. Delete it, and run `carnet setup` again.") from None


def agree(store: SkillStore, folder: Path, others: Sequence[Path]) -> None:
    known = consents(store)
    if all(each.folder != folder for each in known):
        _save(store, [*known, Consent(folder, tuple(others), not os.path.lexists(folder))])


def withdraw(store: SkillStore, folder: Path) -> None:
    """Remove the folder's links, and then its consent: a kill must not leave links with no record."""
    known = consents(store)
    _update_links(
        store, next((each for each in known if each.folder == folder), Consent(folder, (), False)), ()
    )
    _save(store, [each for each in known if each.folder != folder])


def withdraw_all(store: SkillStore) -> None:
    """Remove every link, before a home is deleted. A damaged list of consents must not stop that."""
    with suppress(Invalid):
        for consent in consents(store):
            _update_links(store, consent, ())


def update(store: SkillStore, names: Collection[str]) -> list[str]:
    """Link just those skills in every agreed folder. Returns the problems."""
    try:
        known = consents(store)
    except Invalid as error:
        return [str(error)]
    problems = []
    for consent in known:
        try:
            _update_links(store, consent, names)
        except OSError as error:
            problems.append(f"Cannot change the links to skills in {consent.folder}: {error.strerror}.")
    return problems


def links_in(store: SkillStore, folder: Path) -> list[Path]:
    return sorted(path for path in disk.paths(folder) if is_ours(store, path))


def is_ours(store: SkillStore, path: Path) -> bool:
    """A link into this home, or one that was left dangling when a home was moved."""
    try:
        target = path.readlink()
    except OSError:
        return False
    ours = store.copies / path.name
    return target == ours or (target.parts[-3:] == ours.parts[-3:] and not os.path.lexists(target.parent))


def is_taken(store: SkillStore, path: Path) -> bool:
    return os.path.lexists(path) and not is_ours(store, path)


def namesake(store: SkillStore, name: str, folders: Sequence[Path]) -> Path | None:
    """The user's own skill of that name."""
    paths = (folder / name for folder in folders)
    return next((p for p in paths if os.path.lexists(p / MANIFEST) and not is_ours(store, p)), None)


def _update_links(store: SkillStore, consent: Consent, names: Collection[str]) -> None:
    wanted = [name for name in names if not namesake(store, name, consent.others)]
    for link in links_in(store, consent.folder):
        if link.name not in wanted or link.readlink() != store.copies / link.name:
            link.unlink()
    for name in wanted:
        if not os.path.lexists(consent.folder / name):
            consent.folder.mkdir(parents=True, exist_ok=True)
            (consent.folder / name).symlink_to(store.copies / name)
    if consent.was_missing and not wanted:
        with suppress(OSError):
            consent.folder.rmdir()


def _save(store: SkillStore, known: Sequence[Consent]) -> None:
    disk.write_durably(store.consents, json.dumps(list(map(asdict, known)), indent=1, default=str).encode())
