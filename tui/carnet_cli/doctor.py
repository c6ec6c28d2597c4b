"""`carnet doctor`."""

from __future__ import annotations

import os
import textwrap
from itertools import groupby

import click

from carnet.agents import doctor
from carnet_cli import output
from carnet_cli.invocation import Invocation, command

_SIGNS = {"ok": ("ok", None), "advice": ("note", "yellow"), "fault": ("FAULT", "red")}


@command("doctor")
def doctor_command(call: Invocation) -> None:
    """Say what is in memory, who uses it, and what is wrong.

    It ends with status 1 if it finds a fault.
    """
    with call.open() as book, output.progress("Indexing") as progress:
        findings, wording = doctor.examine(book, os.environ, progress), doctor.wording(book)
    if call.json:
        output.dump({"project": book.project.name, "findings": findings, "wording": wording})
    else:
        for topic, group in groupby(findings, lambda each: each.topic):
            output.say(topic.capitalize(), bold=True)
            for each in group:
                sign, colour = _SIGNS[each.state]
                output.say(f"  {sign:<6}{each.message}", fg=colour)
                if each.mend:
                    output.say(f"        {each.mend}")
        output.say("Wording for an agent's prompt", bold=True)
        output.say(
            "\n\n".join(
                textwrap.fill(each, 100, initial_indent="  ", subsequent_indent="  ")
                for each in wording.split("\n\n")
            )
        )
    if any(each.state == "fault" for each in findings):
        raise click.exceptions.Exit(1)
