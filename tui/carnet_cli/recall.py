"""The command that shows which notes a topic, a file, a command or an error brings to an agent."""

from __future__ import annotations

import sys
from collections.abc import Sequence

import click

from carnet.cues import asked
from carnet.serve.records import note_record
from carnet_cli import output
from carnet_cli.invocation import Invocation, command
from carnet_tui.formats import ago

_BLOCK = 1 << 20


@command("recall")
@click.argument("topic", nargs=-1)
@click.option(
    "--file", "files", multiple=True, metavar="PATH", help="A file that is read or edited. Repeats."
)
@click.option("--command", "line", default="", metavar="TEXT", help="A shell command that is run.")
@click.option(
    "--error", default="", metavar="TEXT|-", help="A failed command's output. `-` is standard input."
)
def recall_command(
    call: Invocation, topic: Sequence[str], files: Sequence[str], line: str, error: str
) -> None:
    """Show the notes that an agent would get, and why.

    Unlike `carnet search`, it gives only strong matches, and often none.
    """
    if not (topic or files or line or error):
        raise click.UsageError("Give a topic, --file, --command or --error.")
    if error == "-":
        error = _standard_input()
    with call.request() as request:
        book = request.book
        matches = asked.matches(book, " ".join(topic), files, line, error)
        request.served([match.note for match in matches])
        if call.json:
            output.dump(
                [
                    vars(note_record(book, each.note)) | {"passage": each.passage, "why": each.why}
                    for each in matches
                ]
            )
            return
        for place, match in enumerate(matches):
            note = match.note
            marks = (note.reason, note.unmerged_mark, note.gone_mark)
            facts = ", ".join(filter(None, (note.type, ago(book.clock() - note.updated), *marks)))
            if place:
                output.say("")
            output.say(f"{note.name} ({facts})", bold=True)
            output.say(f"  {match.why}", f"  {match.passage}")
        if not matches:
            output.warn("No note bears on that. `carnet search` gives weaker matches too.")


def _standard_input() -> str:
    """Its start and its end, since a log may be of any length."""
    start, end = sys.stdin.buffer.read(_BLOCK), b""
    while block := sys.stdin.buffer.read(_BLOCK):
        end = (end + block)[-_BLOCK:]
    return (start + end).decode(errors="replace")
