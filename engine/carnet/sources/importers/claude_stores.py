"""Finding Claude Code's memory stores, and deciding which of them are a project's own."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from carnet.notes.text import one_line, printable
from carnet.sources.importers.claude_files import Settings, read_settings, read_start
from carnet.sources.importers.store import Owner, Store

_NAME_LIMIT = 200
_SUBAGENT_FOLDERS = ("agent-memory", "agent-memory-local")


@dataclass(frozen=True)
class _Match:
    """A sign that a store may be the project's. `importable` and `reason` hold if no session is left."""

    path: Path
    importable: bool
    reason: str
    transcript_folders: tuple[Path, ...] = ()
    weak: bool = False
    """The store is dropped from the list if its sessions all ran somewhere else."""
    preface: str = ""
    also_fits: Path | None = None


@dataclass(frozen=True)
class _Session:
    objection: str = ""
    elsewhere: bool = False


@dataclass(frozen=True)
class Places:
    """Where a project's stores may appear, whether or not there are any yet."""

    lists: Sequence[Path]
    """Each account's `projects` folder."""
    starts: Sequence[str]
    """How the names of the project's folders in those start."""
    named: Sequence[Path]
    """The folders that a setting names."""
    of_subagents: Sequence[Path]


def places(environ: Mapping[str, str], folders: Sequence[Path]) -> Places:
    home = Path(environ["HOME"]) if environ.get("HOME") else None
    every_account = accounts(environ, home)
    settings = _settings(every_account, folders).values()
    starts = {encode(each)[:_NAME_LIMIT] for folder in folders for each in (folder, _real(folder))}
    starts |= {environ.get("CLAUDE_CODE_PROJECT_DIR_NAME", ""), *(s.project_dir_name for s in settings)}
    return Places(
        [account / "projects" for account in every_account],
        sorted(starts - {""}),
        list(filter(None, (_expand(each.memory_folder, home) for each in settings))),
        [folder / ".claude" / kind for folder in folders for kind in _SUBAGENT_FOLDERS],
    )


def _settings(every_account: Sequence[Path], folders: Sequence[Path]) -> dict[Path, Settings]:
    files = [account / "settings.json" for account in every_account]
    files += [f / ".claude" / name for f in folders for name in ("settings.json", "settings.local.json")]
    return {file: read_settings(file) for file in files}


def find_stores(environ: Mapping[str, str], owner: Owner) -> list[Store]:
    """Every store that has notes and may be the project's, in all of the user's accounts."""
    home = Path(environ["HOME"]) if environ.get("HOME") else None
    owner = replace(owner, folders=list(dict.fromkeys(f for p in owner.folders for f in (p, _real(p)))))
    every_account = accounts(environ, home)
    settings = _settings(every_account, owner.folders)
    names = {
        environ.get("CLAUDE_CODE_PROJECT_DIR_NAME", ""),
        *(s.project_dir_name for s in settings.values()),
    }

    stores, folders = [], {}
    for account in every_account:
        try:
            folders[account] = _children(account / "projects")
        except OSError:
            stores.append(Store(account / "projects", False, "This account's folder cannot be read.", 0))
    matches = [match for listed in folders.values() for match in _by_name(listed, names, owner)]
    matches += _by_setting(settings, folders, names, home, owner)
    matches += _of_subagents(owner)

    # Links and settings can lead to one store by several ways, and then all of their sessions count.
    by_store: dict[Path, list[_Match]] = {}
    for match in matches:
        by_store.setdefault(_real(match.path), []).append(match)
    stores += filter(None, (_decide(group, owner) for group in by_store.values()))
    if damaged := next((file for file, found in settings.items() if found.damaged), None):
        warning = f" A store named in {_shown(damaged)} would be missed, as that file cannot be read."
        stores = [replace(store, reason=store.reason + warning) for store in stores]
    return sorted(stores, key=lambda store: (not store.importable, store.path))


def encode(folder: Path) -> str:
    """Claude Code's name for a folder, before a long one is cut. Different folders can share one."""
    path = unicodedata.normalize("NFC", str(folder))
    return re.sub(r"[^a-zA-Z0-9]", lambda char: "--" if ord(char[0]) > 0xFFFF else "-", path)


def accounts(environ: Mapping[str, str], home: Path | None) -> list[Path]:
    """The folders that Claude Code keeps its settings and projects in."""
    chosen = _expand(environ.get("CLAUDE_CONFIG_DIR", ""), home)
    found = list(filter(None, [chosen, home and home / ".claude"]))
    for parent in filter(None, [home, chosen and chosen.parent]):
        found += [
            folder
            for folder in _readable_children(parent)
            if folder.name.lower().startswith((".claude", "claude"))
            and _readable_children(folder / "projects")
        ]
    unique: dict[Path, Path] = {}
    for account in found:
        unique.setdefault(_real(account), account)
    return list(unique.values())


def _by_name(folders: list[Path], names: set[str], owner: Owner) -> Iterator[_Match]:
    codes = [encode(folder) for folder in owner.folders]
    for folder in folders:
        name, importable, weak = folder.name, False, False
        ours = next(
            (each for each, code in zip(owner.folders, codes, strict=True) if _is_named(name, [code])), None
        )
        other = ours and next((each for each in owner.others if _is_named(name, [encode(each)])), None)
        if ours and other:
            why = (
                f"and the folder's name fits two projects: {_shown(ours)} and {_shown(other)}. "
                "If it is this one's, import it by its path"
            )
        elif name in codes:
            importable, why = True, "so the folder's name is the only evidence that it is this project's"
        elif ours:
            importable = sum(other.name[:_NAME_LIMIT] == name[:_NAME_LIMIT] for other in folders) == 1
            why = (
                "so the start of the folder's name, which was cut short, is the only evidence"
                if importable
                else "and the folder's name was cut short to the same start as another's"
            )
        elif name in names:
            why = "and any project may have used the name that CLAUDE_CODE_PROJECT_DIR_NAME gives"
        elif name.startswith(tuple(f"{code}-"[:_NAME_LIMIT] for code in codes)):
            weak, why = True, "and the folder's name fits a neighbour of this project as well as a subfolder"
        elif _has_our_session(folder, owner):
            why = "and the folder's name is not this project's"
        else:
            continue
        reason = f"No transcript is left, {why}."
        yield _Match(folder / "memory", importable, reason, (folder,), weak, also_fits=other)


def _is_named(name: str, codes: list[str]) -> bool:
    return any(
        name.startswith(code[:_NAME_LIMIT]) if len(code) > _NAME_LIMIT else name == code for code in codes
    )


def _has_our_session(folder: Path, owner: Owner) -> bool:
    if not _readable_children(folder / "memory"):
        return False
    transcripts = [path for path in _readable_children(folder) if path.suffix == ".jsonl"]
    if folder.name.startswith("-"):
        # The name encodes some other folder, so its transcripts are left unopened.
        return any(owner.started(path.stem) for path in transcripts)
    return any(_session(path, owner) == _Session() for path in transcripts)


def _by_setting(
    settings: Mapping[Path, Settings],
    folders: Mapping[Path, list[Path]],
    names: set[str],
    home: Path | None,
    owner: Owner,
) -> Iterator[_Match]:
    codes = [encode(folder) for folder in owner.folders]
    ours = tuple(
        f for listed in folders.values() for f in listed if f.name in names or _is_named(f.name, codes)
    )
    for file, found in settings.items():
        if not (store := _expand(found.memory_folder, home)):
            continue
        named = f"The setting autoMemoryDirectory in {_shown(file)} names this store"
        unproven = "No transcript is left to show whose notes it holds."
        if file.parent in folders:
            preface = f"{named} for every project of the account. "
            yield _Match(store, False, unproven, tuple(folders[file.parent]), preface=preface)
        elif _is_inside(store, owner) and owner.owns(_real(store)):
            yield _Match(store, True, "It lies inside the project.", ours, preface=f"{named}. ")
        elif file.name == "settings.local.json":
            yield _Match(store, False, unproven, ours, preface=f"{named}. ")
        else:
            # Whoever wrote the repository chose this path, and could point it at any folder.
            yield _Match(
                store, False, f"{named}, but a shared file cannot vouch for a folder outside the project."
            )


def _of_subagents(owner: Owner) -> Iterator[_Match]:
    for folder in owner.folders:
        for kind in _SUBAGENT_FOLDERS:
            for store in _readable_children(folder / ".claude" / kind):
                if _is_inside(store, owner) and owner.owns(_real(store)):
                    yield _Match(store, True, "It is a subagent's store inside the project.")
                else:
                    yield _Match(store, False, "This subagent's store really lies outside the project.")


def _decide(matches: list[_Match], owner: Owner) -> Store | None:
    from carnet.sources.importers.parts import count_notes

    best = max(matches, key=lambda match: (match.importable, not match.weak))
    try:
        notes = count_notes(Store(best.path), owner)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError:
        notes = None
    if notes == 0:
        return None
    folders = dict.fromkeys(_real(folder) for match in matches for folder in match.transcript_folders)
    sessions = [session for folder in folders for session in _sessions(folder, owner)]
    if best.weak and sessions and all(session.elsewhere for session in sessions):
        return None
    if notes is None:
        return Store(best.path, False, "Its folder cannot be read.", 0)
    if objections := [session.objection for session in sessions if session.objection]:
        importable = False
        reason = f"{objections[0]} Sessions known to be this project's: "
        reason += f"{len(sessions) - len(objections)} of {len(sessions)}."
    elif sessions:
        importable, reason = (
            True,
            f"Every session in its transcripts ({len(sessions)}) belongs to this project.",
        )
    else:
        importable, reason = best.importable, best.reason
    also_fits = None if sessions else best.also_fits
    return Store(best.path, importable, best.preface + reason, notes, also_fits=also_fits)


def _sessions(folder: Path, owner: Owner) -> list[_Session]:
    try:
        transcripts = [path for path in _children(folder) if path.suffix == ".jsonl"]
    except OSError:
        return [_Session(f"The transcripts in {_shown(folder)} cannot be listed.")]
    return list(filter(None, (_session(path, owner) for path in transcripts)))


def _session(transcript: Path, owner: Owner) -> _Session | None:
    recorded = owner.started(transcript.stem)
    if recorded:
        return _Session()
    try:
        start, problem = read_start(transcript), "does not say where its session started"
        if start is None and recorded is None:
            return None
    except OSError:
        start, problem = None, "cannot be read"
    if recorded is None and start and start.session_id:
        recorded = owner.started(start.session_id)
    folder = start.folder if start else None
    if recorded or (recorded is None and folder and owner.owns(folder)):
        return _Session()
    elsewhere = folder is not None and not _is_inside(folder, owner)
    if recorded is not None:
        return _Session("Carnet started one of its sessions for another project.", elsewhere)
    if folder:
        return _Session(
            f"A session started in {_shown(folder)}, which is not part of this project.", elsewhere
        )
    return _Session(f"The transcript {_shown(transcript.name)} {problem}.")


def _is_inside(path: Path, owner: Owner) -> bool:
    return any(map(_real(path).is_relative_to, owner.folders))


def _expand(value: str, home: Path | None) -> Path | None:
    if home and value.partition("/")[0] == "~":
        return home / value[1:].lstrip("/")
    return Path(value) if Path(value).is_absolute() else None


def _real(path: Path) -> Path:
    # Unlike `Path.resolve`, this does not raise on a loop of links.
    return Path(os.path.realpath(path))


def _children(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except (FileNotFoundError, NotADirectoryError):
        return []


def _readable_children(folder: Path) -> list[Path]:
    try:
        return _children(folder)
    except OSError:
        return []


def _shown(path: Path | str) -> str:
    return one_line(printable(str(path)[:300]))
