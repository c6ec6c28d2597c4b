"""What every command shares: the global options, and opening the notebook that they name."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from carnet.errors import Invalid, NeedsReview, RemovalNeedsReview
from carnet.store.home import Home
from carnet_cli import output
from carnet_cli.name_completion import project_names

if TYPE_CHECKING:
    from carnet.notebook.book import Book
    from carnet.notes.model import Actor
    from carnet.request.steps import Request


@dataclass
class Invocation:
    project: str | None = None
    home_option: str | None = None
    is_global: bool = False
    json: bool = False
    yes: bool = False
    ascii: bool = False

    @cached_property
    def home(self) -> Home:
        return Home.find(self.home_option, os.environ)

    @property
    def cwd(self) -> Path:
        try:
            return Path.cwd()
        except FileNotFoundError:
            raise Invalid("The current folder has been deleted. Change to one that exists.") from None

    @property
    def at_terminal(self) -> bool:
        from carnet.request import caller

        return caller.at_terminal()

    @property
    def actor(self) -> Actor:
        """Who asks, for commands that open no notebook."""
        from carnet.request import caller

        return caller.actor(self.home, os.environ, at_terminal=self.at_terminal)

    def open(self, session: str | None = None, cwd: Path | None = None) -> Book:
        """Open the notebook without syncing it, for a command that lasts or that gives out no note.

        `cwd` is where the asker works, if that may not be this process's folder.
        """
        from carnet.request import caller

        if self.is_global:
            return caller.open_global(self.home, self.actor)
        folder = cwd.resolve() if cwd else self.cwd
        return caller.open_book(
            self.home, self.project, folder, os.environ, at_terminal=self.at_terminal, session=session
        )

    @contextmanager
    def request(self, *, writes: bool = False, session: str | None = None) -> Iterator[Request]:
        """One request to the notebook. Its problems and notices go to standard error."""
        from carnet.request.steps import request

        with self.open(session) as book, request(book, output.warn, output.warn, writes=writes) as begun:
            yield begun

    @contextmanager
    def notebook(self, *, writes: bool = False) -> Iterator[Book]:
        """A `request`, for a command that needs only its notebook."""
        with self.request(writes=writes) as request:
            yield request.book

    def report(self, data: object, *lines: str) -> None:
        """Print the data with --json, and the lines otherwise."""
        if self.json:
            output.dump(data)
        else:
            output.say(*lines)

    def agrees(self, question: str, otherwise: str = "") -> bool:
        if self.yes:
            return True
        try:
            return click.confirm(output.safe(question), err=True)
        except click.Abort:
            raise Invalid(f"\nNo answer, so nothing was changed. Pass --yes to agree{otherwise}.") from None

    def confirm(self, question: str) -> None:
        if not self.agrees(question):
            raise Invalid("Nothing was changed.")


class TextCommand(click.Command):
    """Takes prose that starts with a dash, such as frontmatter, as its argument and not as an option."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        valued = {
            name
            for each in self.params
            if isinstance(each, click.Option) and not each.is_flag
            for name in each.opts
        }
        for place, argument in enumerate(args if "--" not in args else ()):
            is_value = place > 0 and args[place - 1] in valued
            is_prose = argument.startswith("-") and any(map(str.isspace, argument.partition("=")[0]))
            if is_prose and not is_value:
                return super().parse_args(ctx, [*args[:place], *args[place + 1 :], "--", argument])
        return super().parse_args(ctx, args)


def _sets(attribute: str) -> dict[str, Any]:
    def remember(ctx: click.Context, _: click.Parameter, value: object) -> None:
        call = ctx.find_root().ensure_object(Invocation)
        if value:
            setattr(call, attribute, value)

    return {"callback": remember, "expose_value": False}


ascii_option = click.option(
    "--ascii",
    is_flag=True,
    help="Draw with ASCII only. [default: in a locale without UTF-8]",
    **_sets("ascii"),
)


global_option = click.option(
    "--global", is_flag=True, help="The global notes, which every project is served.", **_sets("is_global")
)


def common_options(*, hidden: bool) -> list[click.Parameter]:
    project = "The project to use, instead of the current folder's."
    home = "Where Carnet keeps its state. [default: $CARNET_HOME, else your data folder]"
    return [
        click.Option(
            ["--project"],
            metavar="NAME|PATH",
            help=project,
            hidden=hidden,
            shell_complete=project_names,
            **_sets("project"),
        ),
        click.Option(["--home"], metavar="DIR", help=home, hidden=hidden, **_sets("home_option")),
    ]


def _report_waiting(call: Invocation, waiting: NeedsReview) -> None:
    """An agent's change that is safe in Pending is no failure, whichever command made it."""
    from carnet.notebook.submit import waiting_record

    if isinstance(waiting, RemovalNeedsReview):
        removed = [{"name": name} for name in waiting.removed]
        call.report(
            [*removed, *({"name": name, "outcome": "pending"} for name in waiting.waiting)], str(waiting)
        )
    else:
        call.report(waiting_record(waiting.name), str(waiting))


def command(
    name: str, *, under: click.Group | None = None, json: bool = True, asks: bool = False, **settings: Any
) -> Callable[[Callable[..., None]], Any]:
    """Declare a command. Its function gets the `Invocation` first; global options may follow its name too."""

    def declare(function: Callable[..., None]) -> click.Command:
        def run(**arguments: object) -> None:
            ctx = click.get_current_context()
            if ctx.invoked_subcommand is None:
                call = ctx.find_root().ensure_object(Invocation)
                try:
                    function(call, **arguments)
                except NeedsReview as waiting:
                    _report_waiting(call, waiting)

        params = [*reversed(getattr(function, "__click_params__", [])), *common_options(hidden=True)]
        if json:
            params.append(click.Option(["--json"], is_flag=True, help="Print JSON.", **_sets("json")))
        # Scripts may pass it to any command, so that one which starts asking later does not break them.
        params.append(
            click.Option(["--yes", "-y"], is_flag=True, help="Do not ask.", hidden=not asks, **_sets("yes"))
        )
        kind = settings.pop("cls", click.Command)
        declared: click.Command = kind(name, callback=run, params=params, help=function.__doc__, **settings)
        if under:
            under.add_command(declared)
        return declared

    return declare


def group(name: str) -> Callable[[Callable[..., None]], Any]:
    """Declare a command that has subcommands. Its function runs when none is named."""
    return command(name, cls=click.Group, invoke_without_command=True)
