"""`carnet doctor`: what is in memory, whether agents use it, and whether all is sound."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

from carnet.agents.setup import register
from carnet.errors import CarnetError, ScreenUnavailable
from carnet.gate import limits
from carnet.notebook import lookup, restarts, search, secret_findings, trays
from carnet.notebook.book import Book, Progress
from carnet.programs import PROGRAMS
from carnet.search.meaning import switch
from carnet.search.words.index_files import IndexFiles
from carnet.serve import usage
from carnet.serve.instructions import INSTRUCTIONS, ROWS, TOOLS
from carnet.skills import copies, grants, install, sweep
from carnet.skills.store import SkillStore
from carnet.sources import hand_edits
from carnet.sources.team import team_folder
from carnet.store import backups, disk, projects
from carnet.store.faults import translated_errors
from carnet.store.home import FORMAT, Home, Layout
from carnet.sync import sync
from carnet.upkeep import env_files, tray_items
from carnet.upkeep.unimported import unimported

_INSTRUCTION_FILES = ("CLAUDE.md", "AGENTS.md", "GEMINI.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
_USER_INSTRUCTION_FILES = (
    ".claude/CLAUDE.md",
    ".codex/AGENTS.md",
    ".gemini/GEMINI.md",
    ".config/opencode/AGENTS.md",
)
_MENTIONS = (b"carnet_memory", b"recall_memory", b"search_memory", b"carnet search", b"carnet context")
_RECENT = 30 * 86_400
_LISTED = 10

_State = Literal["ok", "advice", "fault"]
_Result = tuple[_State, str] | tuple[_State, str, str]
"""What a check yields: the fields of a `Finding` that follow its topic."""


@dataclass(frozen=True)
class Finding:
    topic: str
    state: _State
    message: str
    mend: str | None = None


def examine(book: Book, environ: Mapping[str, str], indexing: Progress | None = None) -> list[Finding]:
    """Run every check. One that raises an error is reported as a fault, and the others still run."""
    # The store is checked first, since that mends what the other checks read.
    store = list(_findings("store", _store(book, indexing)))
    screen = list(_findings("screen", _screen(book)))
    return [
        *_findings("memory", _memory(book)),
        *_findings("memory", _claude_stores(book, environ)),
        *_findings("use", _use(book)),
        *_findings("instructions", _instructions(book, environ)),
        *store,
        *screen,
        *_findings("wiring", _wiring(book, environ)),
        *_findings("skills", _skills(book, environ)),
    ]


def _findings(topic: str, check: Iterator[_Result]) -> Iterator[Finding]:
    try:
        with translated_errors():
            yield from (Finding(topic, *result) for result in check)
    except CarnetError as error:
        yield Finding(topic, "fault", "It could not be checked.", str(error))


def wording(book: Book) -> str:
    """What to tell this project's agents."""
    names = ", ".join(f"`{each.name}`" for each in book.ledger.rows.documents()[:10])
    rows = f"{ROWS} This project has: {names}." if names else ROWS
    return "\n\n".join([INSTRUCTIONS, TOOLS, rows])


def _memory(book: Book) -> Iterator[_Result]:
    notes, documents = lookup.notes(book), book.ledger.rows.documents()
    types = ", ".join(f"{n:,} {word}" for word, n in Counter(note.type for note in notes).most_common())
    said = f"Notes: {len(notes):,} ({types})." if notes else "Notes: 0."
    if documents:
        said += f" Row documents: {len(documents)}. Open rows: {sum(each.open for each in documents):,}."
    yield "ok", said
    if notes:
        holding = sum(bool(note.evidence.anchors) and note.freshness != "stale" for note in notes)
        unchecked = sum(not note.evidence.anchors and note.freshness != "stale" for note in notes)
        yield "ok", f"Anchored and holding: {holding:,}. Unchecked, for lack of anchors: {unchecked:,}."
    if gone := sum(bool(note.gone) for note in notes):
        mend = "`carnet list` marks them. Correct each with `carnet edit NAME`, or `carnet verify NAME`."
        yield "advice", f"Naming something that is gone: {gone:,}.", mend
    if not book.project.on:
        yield "fault", "Carnet is off here, so agents get nothing.", "Run `carnet on`."
    if stale := sum(note.freshness == "stale" for note in notes):
        mend = "See `carnet list --freshness stale`; then `carnet verify NAME`, or `carnet gc`."
        yield "advice", f"Stale, and withheld from agents: {stale:,}.", mend
    if (live := book.ledger.notes.count()) >= 0.9 * limits.LIVE_NOTES:
        mend = "Make room with `carnet tidy` and `carnet gc`."
        yield "advice", f"{live:,} of {limits.LIVE_NOTES:,} places are taken.", mend
    items = tray_items.items(book)
    for tray, count in trays.counts(items).items():
        if count:
            last = max((each for each in items if each.tray == tray), key=lambda each: each.time)
            latest = f"The latest is {last.file}" if last.file else "The latest"
            mend = f"See `carnet trays`. {latest}: {last.reason}."
            yield "advice", f"In {tray.capitalize()}: {count:,}.", mend


def _claude_stores(book: Book, environ: Mapping[str, str]) -> Iterator[_Result]:
    found = unimported(book, environ)
    if found.followed:
        yield "ok", "Claude Code's memory is followed."
    elif found.new:
        mend = "`carnet import --all` takes them, and with --follow later ones arrive by themselves."
        yield "advice", f"New or changed in Claude Code's memory: {found.new:,}.", mend
    for line in found.kept_out[:_LISTED]:
        yield "advice", f"Kept out: {line}", "Once that is mended, run `carnet import --all`."
    if more := len(found.kept_out[_LISTED:]):
        yield "advice", f"Kept out: {more:,} more.", "`carnet import --dry-run` lists them."


def _use(book: Book) -> Iterator[_Result]:
    recent = [
        each
        for each in usage.activity(book)
        if not each.session.ended or book.clock() - each.session.ended < _RECENT
    ]
    if not recent:
        mend = "Start one with `carnet run -- claude`, or register it with `carnet setup AGENT`."
        yield "advice", "No agent has had a session in the last 30 days.", mend
    for agent in sorted({each.session.agent for each in recent}):
        own = [each for each in recent if each.session.agent == agent]
        read, wrote = sum(bool(each.last_read) for each in own), sum(bool(each.writes) for each in own)
        said = f"{agent}, sessions in the last 30 days: {len(own)}; {read} seen reading, {wrote} writing."
        if read or wrote:
            yield "ok", said
        else:
            mend = "Plain file reads cannot be seen. If it never writes either, give it the wording below."
            yield "advice", said, mend


def _instructions(book: Book, environ: Mapping[str, str]) -> Iterator[_Result]:
    here = [book.actor.checkout / name for name in _INSTRUCTION_FILES]
    own = [Path(environ["HOME"], name) for name in _USER_INSTRUCTION_FILES] if "HOME" in environ else []
    texts = {path: _start_of(path) for path in (*here, *own) if path.is_file()}
    telling = [path for path, text in texts.items() if any(word in text for word in _MENTIONS)]
    mend = "Add the wording below; `carnet instructions` prints its first paragraph."
    for path, text in texts.items():
        if path in telling or any(f"@{other.name}".lower().encode() in text for other in telling):
            yield "ok", f"{path} mentions the notebook."
        elif path in here:
            yield "advice", f"{path} does not mention the notebook.", mend
    if not telling and texts.keys().isdisjoint(here):
        yield "advice", "There is no CLAUDE.md, AGENTS.md or GEMINI.md here.", mend


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(1 << 20).lower().replace(b"\0", b"")


def _store(book: Book, indexing: Progress | None) -> Iterator[_Result]:
    if not book.ledger.sound():
        book.recover()
    faults: list[_Result] = [("fault", "The last sync pass was not whole.", e) for e in sync(book).problems]
    faults += [("fault", "A project's record is damaged.", str(e)) for e in projects.survey(book.home)[1]]
    faults += _lost_records(book.home)
    for folder in (each for each in book.project.folders if not each.is_dir()):
        mend = "If it has moved, run `carnet on` in its new place."
        faults.append(("fault", f"The folder {folder} is gone.", mend))
    if not os.access(book.layout.root, os.W_OK):
        faults.append(("fault", f"{book.layout.root} cannot be written.", "Mend its owner or mode."))
    yield from faults
    if book.layout.root.stat().st_mode & book.home.root.stat().st_mode & 0o077:
        yield "advice", "Other users can reach the notes.", f"Run `chmod 700 {book.home.root}`."
    yield from _repairs(book, indexing)
    if sessions := restarts.needed(book):
        yield "advice", "An earlier Carnet is still running.", restarts.warning(sessions)
    if reason := team_folder.unread(book):
        yield "advice", "The team's notes are not being read.", reason
    if problem := switch.problem(book.home):
        yield "fault", "Search by meaning is on, but goes by words alone.", problem
    if not faults:
        yield "ok", f"Files, ledger and index agree. Ledger backups: {len(backups.every(book.layout))}."


def _lost_records(home: Home) -> Iterator[_Result]:
    if not home.exists:
        mend = f"Make that file again, with {FORMAT} as its only line."
        yield "fault", f"{home.root / 'format'} is gone.", mend
    for folder in projects.unrecorded(home):
        mend = (
            f"Put it back; or, in that project, `carnet import {Layout(folder).notes}` and delete {folder}."
        )
        yield "fault", f"{folder / projects.RECORD} is gone, but its notes are there.", mend


def _repairs(book: Book, indexing: Progress | None) -> Iterator[_Result]:
    """What happened to the store from outside, and what Carnet did about it."""
    since = book.clock() - _RECENT
    for event in [each for each in book.ledger.events.latest() if each.kind == "recovered"][-_LISTED:]:
        if event.time > since:
            said = f"{_on(event.time)}, {event.detail}."
            mend = "The notes are whole."
            if "ledger was" in said:
                mend += " Rows, chats, history and the trash may lack what is recent."
            yield "advice", said, mend
    for path in backups.damaged(book.layout):
        yield "advice", f"A damaged ledger is kept as {path}.", "Delete it if it is of no use."
    latest = ((note, book.ledger.notes.revision(note.id, note.revision)) for note in book.notes())
    if names := [
        n.name for n, last in latest if last and last.action == hand_edits.ACTION and last.time > since
    ]:
        said = (
            f"Notes whose file was changed outside Carnet, and taken in: {len(names):,}, last {names[0]!r}."
        )
        yield "ok", said, "`carnet diff NAME` shows the change, and `carnet rollback` undoes it."
    yield from _index(book, since, indexing)


def _index(book: Book, since: float, progress: Progress | None) -> Iterator[_Result]:
    files = IndexFiles(book.layout.index)
    found = files.load(files.segment_list())
    search.prepare(book, progress)
    if found.mended and found.mended > since:
        said = f"{_on(found.mended)}, the search index could not be read, and was built again."
        yield "advice", said, "The notes are whole."
    if found.generation not in (None, book.generation()):
        yield "ok", "The search index was older than the notes, and was brought up to date."


def _on(time: float) -> str:
    return f"On {datetime.fromtimestamp(time):%Y-%m-%d at %H:%M}"


def _screen(book: Book) -> Iterator[_Result]:
    from carnet.gate.secrets.fingerprints import Fingerprints

    try:
        if not book.screen.check(f"ghp_{os.urandom(18).hex()}"):
            raise ScreenUnavailable("it let a made-up GitHub token through")
    except ScreenUnavailable as error:
        mend = f"Reinstall Carnet if its libraries are at fault; else mend or remove {book.home.secrets}."
        yield "fault", str(error), mend
    else:
        stored = len(Fingerprints(book.home.secrets).names())
        yield "ok", f"The secret screen caught a made-up key. Stored secrets: {stored}."
        if held := len(secret_findings.undecided(book)):
            mend = "Agents still read them, and `share` holds them back. `carnet tidy` lists them."
            yield "advice", f"Stored notes that the screen would refuse today: {held:,}.", mend
        yield from (("advice", said, mend) for said, mend in env_files.advice(book))


def _wiring(book: Book, environ: Mapping[str, str]) -> Iterator[_Result]:
    standings = [
        each
        for each in register.survey(book.home, environ)
        if each.on_path or each.registered or each.problem
    ]
    for each in standings:
        again = f"Run `carnet setup {each.label}`."
        if each.problem:
            yield "fault", f"{each.title}: {each.problem}", again
        elif each.is_outdated:
            mend = f"Run `carnet setup {each.label}` again."
            yield "advice", f"{each.title} is registered, but not with all of today's hooks.", mend
        elif each.registered:
            yield "ok", f"{each.title} is registered."
        elif each.needs_setup:
            yield "advice", f"{each.title} gets no tools until it is registered.", again
        else:
            yield "ok", f"{each.title} is wired by `carnet run`."
    if not standings:
        yield "ok", "No known agent is on PATH. Any command gets the two variables."


def _skills(book: Book, environ: Mapping[str, str]) -> Iterator[_Result]:
    """Nothing for a home that has never had a skill."""
    if not (store := SkillStore(book.home)).kept.is_dir():
        return
    with sweep.locked_and_swept(store):
        problems = copies.refresh(store)
    yield "ok", f"Skills for this project: {sum(each.serves(book.project.id) for each in store.every())}."
    yield from (("fault", problem) for problem in problems)
    yield from () if problems else _skills_with_permissions(store)
    for program in () if problems else PROGRAMS.values():
        installed = register.is_installed(program, environ)
        if installed and (notice := install.prepare(book.home, book.project.id, program, environ).notice):
            yield "advice", notice
    if disk.entries(store.drafts):
        yield "advice", f"Texts that were typed and not saved are in {store.drafts}."


def _skills_with_permissions(store: SkillStore) -> Iterator[_Result]:
    for skill in (each for each in store.every() if not each.removed):
        name, latest = skill.name, skill.latest
        if not (field := grants.in_revision(store, skill, latest)):
            continue
        said = f"The skill {name} grants permissions, with {field}"
        if latest.trust == "scripts":
            yield "ok", f"{said}."
        else:
            mend = (
                f"Take the field out with `carnet skill edit {name}`, or accept it with "
                f"`carnet skill edit {name} --rollback {latest.number} --trust scripts`."
            )
            yield "advice", f"{said}, but its level is {latest.trust}.", mend
