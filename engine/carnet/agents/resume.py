"""Resuming a chat: the agent's own resume, as a new session in the folder where the chat began."""

from __future__ import annotations

import shutil
from collections.abc import Callable, Mapping, Sequence
from contextlib import chdir
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from carnet.agents.chats import chat_list, run_records
from carnet.errors import Invalid, NotFound
from carnet.notebook.book import Book
from carnet.notes.model import REVIEWED
from carnet.programs import PROGRAMS
from carnet.store import projects
from carnet.store.chat_model import Chat

if TYPE_CHECKING:
    from carnet.agents.launcher import Finished


@dataclass(frozen=True)
class Resumption:
    chat: Chat
    command: list[str]
    """Without the options that `carnet run` adds."""
    folder: Path
    environ: Mapping[str, str]


def plan(book: Book, chat: Chat, environ: Mapping[str, str], more: Sequence[str] = ()) -> Resumption:
    """`more` are further arguments for the agent. Raises if the chat cannot be resumed now."""
    book.require_person("resume a chat")
    book.require_on()
    program, run = PROGRAMS[chat.program], book.ledger.chats.run(chat.first_session)
    if not run:
        raise NotFound("chat", chat.id, "It has just been cleared.")
    if running := chat_list.listed(book, chat).running:
        raise Invalid(f"Chat {chat.id} is still running, as session {running}. End that first.")
    if not run.folder.is_dir():
        raise Invalid(
            f"Chat {chat.id} ran in {run.folder}, which is gone. Make that folder again, and then resume it."
        )
    # An upgrade may have moved the program.
    names = (run.command, PurePath(run.command).name)
    command = next((name for name in names if shutil.which(name, path=environ.get("PATH"))), None)
    if not command:
        raise Invalid(f"Chat {chat.id} needs {program.title}, and {names[1]!r} is not on PATH.")
    arguments = program.chats.resume(chat.conversation, more)
    environment = {**run_records.environment(run, environ), "PWD": str(run.folder)}
    return Resumption(chat, [command, *arguments], run.folder, environment)


def resume(book: Book, planned: Resumption, tell: Callable[[str], None]) -> Finished:
    """Call it from the main thread. The process is in the chat's folder until the agent ends."""
    from carnet.agents import launcher

    chat, folder = planned.chat, planned.folder
    place = projects.locate([book.project], folder)
    checkout = place.checkout if place else book.project.folders[0]
    book.actor = replace(book.actor, checkout=checkout, folder=folder if place else None)
    with chdir(folder):
        review = chat.first_session.endswith(REVIEWED)
        return launcher.run(
            book, planned.command, chat.agent, planned.environ, tell, chat.conversation, review=review
        )
