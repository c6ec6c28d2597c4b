"""`carnet chat`."""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import click

from carnet.agents.chats import chat_list, run_records
from carnet.agents.chats.chat_list import Listed, Page
from carnet.errors import NotFound
from carnet.notebook.book import Book
from carnet.notebook.lookup import resolve
from carnet.serve.records import moment
from carnet.store.chat_model import PERSON, Chat, Message
from carnet_cli import output
from carnet_cli.invocation import Invocation, command, group
from carnet_cli.name_completion import note_names
from carnet_tui.formats import count

_LISTED = 50
_limit = click.option(
    "--limit",
    type=click.IntRange(1, 10**6),
    default=_LISTED,
    metavar="N",
    help=f"At most N. [default: {_LISTED}]",
)
_chat_id = click.argument("chat_id", metavar="[ID]", required=False)


@group("chat")
def chat_command(call: Invocation) -> None:
    """List, read and resume agents' conversations.

    Each `carnet run` of a known agent is one. `carnet config keep_chats on` keeps their messages too.
    """
    click.get_current_context().invoke(_list)


@command("list", under=chat_command)
@_limit
def _list(call: Invocation, limit: int) -> None:
    """List the chats, newest first."""
    with _chats(call) as book:
        found = chat_list.latest(book, limit + 1)
    _report(
        call,
        list(map(_record, found[:limit])),
        found[:limit],
        "No chats yet. `carnet run -- claude` starts one.",
    )
    if len(found) > limit:
        output.warn(f"These are the latest {limit:,}. --limit gives more.")


@command("show", under=chat_command)
@_chat_id
@click.option("--note", metavar="NAME", shell_complete=note_names, help="The chat that wrote this note.")
def _show(call: Invocation, chat_id: str | None, note: str | None) -> None:
    """Print a chat's messages, and the notes that it wrote."""
    if (chat_id is None) == (note is None):
        raise click.UsageError("Give either a chat's ID or --note NAME.")
    with _chats(call) as book:
        page = chat_list.page(
            book, _of_note(book, note) if note is not None else chat_list.find(book, chat_id or "")
        )
    if call.json:
        output.dump(_page_record(page))
    else:
        _print(page)


@command(
    "search",
    under=chat_command,
    context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]},
)
@click.argument("words", nargs=-1, required=True)
@_limit
def _search(call: Invocation, words: Sequence[str], limit: int) -> None:
    """Find the chats in which one message has all of the words.

    Case and accents do not count, and a word may be part of a longer one.
    """
    with _chats(call) as book:
        found = chat_list.search(book, " ".join(words), limit)
        advice = "" if book.project.settings.keep_chats else " `carnet config keep_chats on` keeps messages."
    records = [_record(each) | {"excerpt": each.excerpt} for each in found]
    _report(call, records, found, f"No kept message matches.{advice}")


@command("resume", under=chat_command)
@click.argument("chat_id", metavar="ID")
@click.argument("arguments", nargs=-1, metavar="[-- ARGUMENTS...]")
@click.option("--dry-run", is_flag=True, help="Print the folder and the agent's command, and start nothing.")
def _resume(call: Invocation, chat_id: str, arguments: Sequence[str], dry_run: bool) -> None:
    """Continue a chat with its agent, in the folder where it began.

    It is a new session, wired as by `carnet run`. ARGUMENTS go to the agent.
    """
    from carnet.agents import launcher, resume
    from carnet_cli import run

    if call.json and not dry_run:
        raise click.UsageError("The agent takes over the output, so --json needs --dry-run.")
    with _chats(call) as book:
        planned = resume.plan(book, chat_list.find(book, chat_id), os.environ, arguments)
        if dry_run:
            line = f"cd {shlex.quote(str(planned.folder))} && carnet run -- {shlex.join(planned.command)}"
            call.report({"id": planned.chat.id, "folder": planned.folder, "command": planned.command}, line)
            return
        try:
            finished = resume.resume(book, planned, run.tell)
        except launcher.CannotStart as error:
            output.warn(str(error))
            raise click.exceptions.Exit(error.status) from None
        run.sum_up(book, finished)
    raise click.exceptions.Exit(finished.status)


@command("clear", under=chat_command, asks=True)
@_chat_id
def _clear(call: Invocation, chat_id: str | None) -> None:
    """Erase Carnet's copy of one chat, or of all.

    The agents' own transcripts stay, and so do the notes.
    """
    from carnet.upkeep import clear

    with _chats(call) as book:
        chat = None if chat_id is None else chat_list.find(book, chat_id)
        number = 1 if chat else clear.holdings(book).chats
        if number:
            what = f"chat {chat.id}" if chat else count(number, "chat")
            call.confirm(f"Erase Carnet's copy of {what}? The agents' own transcripts stay.")
            number = chat_list.clear(book, chat)
    call.report({"cleared": number}, f"Cleared {count(number, 'chat')}.")


@contextmanager
def _chats(call: Invocation) -> Iterator[Book]:
    with call.notebook() as book:
        for warning in run_records.catch_up(book, os.environ):
            output.warn(warning)
        yield book


def _of_note(book: Book, name: str) -> Chat:
    note = resolve(book, name)
    if chat := chat_list.of_note(book, note):
        return chat
    raise NotFound("chat that wrote", note.name, "It was written outside any, or its chat was cleared.")


def _report(call: Invocation, records: object, found: Sequence[Listed], nothing: str) -> None:
    call.report(records, *output.table(list(map(_row, found))))
    if not found and not call.json:
        output.warn(nothing)


def _row(listed: Listed) -> tuple[str, ...]:
    chat = listed.chat
    size = "running" if listed.running else count(chat.messages, "message") if chat.messages else "-"
    return (
        chat.id,
        chat.agent,
        output.when(chat.updated),
        size,
        listed.excerpt or chat.title or str(listed.folder),
    )


def _record(listed: Listed) -> dict[str, object]:
    chat = listed.chat
    return {
        "id": chat.id,
        "agent": chat.agent,
        "program": chat.program,
        "conversation": chat.conversation,
        "folder": listed.folder,
        "title": chat.title or None,
        "message_count": chat.messages,
        "running": bool(listed.running),
        "started": moment(chat.started),
        "updated": moment(chat.updated),
    }


def _page_record(page: Page) -> dict[str, object]:
    return _record(page.listed) | {
        "sessions": page.sessions,
        "notes": [note.name for note in page.notes],
        "messages": list(map(_message_record, page.messages)),
        "left_out": page.listed.chat.dropped,
        "remark": page.absence or None,
    }


def _message_record(message: Message) -> dict[str, object]:
    return {
        "role": message.role,
        "time": moment(message.time) if message.time else None,
        "text": None if message.withheld else message.text,
        "withheld": message.withheld or None,
    }


def _print(page: Page) -> None:
    chat = page.listed.chat
    running = " (running)" if page.listed.running else ""
    output.say(f"Chat {chat.id} with {chat.agent}{running}", bold=True)
    output.say(
        f"Begun {output.when(chat.started)} in {page.listed.folder}, {count(len(page.sessions), 'run')}"
    )
    output.say(*(f"Wrote  {note.name}" for note in page.notes))
    for place, message in enumerate(page.messages):
        who = "you" if message.role == PERSON else chat.agent
        output.say("")
        output.say(f"{who}  {output.when(message.time)}" if message.time else who, bold=True)
        text = f"(withheld: {message.withheld})" if message.withheld else message.text
        output.say(*(f"  {line}" if line else "" for line in text.split("\n")))
        if place == 0 and chat.dropped:
            output.say("", f"({count(chat.dropped, 'message')} left out here)")
    if page.absence:
        output.say("", page.absence)
