"""The root command. A command's module is imported only when that command is used."""

from __future__ import annotations

import os
import sys
from importlib import import_module
from typing import Any

import click

from carnet.errors import Invalid
from carnet_cli import output
from carnet_cli.invocation import Invocation, ascii_option, common_options

# By heading in the help: each command and the module that defines it.
SECTIONS: dict[str, dict[str, str]] = {
    "Look": {"watch": "watch", "demo": "watch", "status": "status", "storage": "storage", "doctor": "doctor"},
    "Project": {
        **dict.fromkeys(("on", "off", "project", "clear", "reset"), "project"),
        **dict.fromkeys(("share", "unshare"), "share"),
        "config": "config",
        "completion": "completion",
    },
    "Notes": {
        **dict.fromkeys(("list", "search", "show"), "read"),
        "recall": "recall",
        **dict.fromkeys(("add", "edit", "rename", "retype", "pin", "rm", "restore"), "write"),
        "lock": "lock",
        **dict.fromkeys(("history", "diff", "rollback"), "history"),
        **dict.fromkeys(("verify", "gc"), "upkeep"),
        **dict.fromkeys(("tidy", "merge"), "tidy"),
        "meaning": "meaning",
    },
    "In and out": {
        "sync": "trays",
        "trays": "trays",
        "secret": "secrets",
        "import": "import_export",
        "export": "import_export",
        "sql": "sql",
    },
    "Agents": {
        **dict.fromkeys(("run", "env", "instructions"), "run"),
        **dict.fromkeys(("mcp", "context", "hook"), "agent_entry"),
        "rows": "rows",
        "setup": "setup",
        "skill": "skills",
        "session": "session",
        "chat": "chats",
    },
}
_MODULES = {name: module for commands in SECTIONS.values() for name, module in commands.items()}


class _Carnet(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        command: click.Command = getattr(
            import_module(f"carnet_cli.{_MODULES[cmd_name]}"), f"{cmd_name}_command"
        )
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, names in SECTIONS.items():
            commands = {name: command for name in names if (command := self.get_command(ctx, name))}
            with formatter.section(heading):
                formatter.write_dl([(f"{n:<12}", c.get_short_help_str(62)) for n, c in commands.items()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.exceptions.Exit, click.Abort):
            raise
        except click.ClickException as error:
            error.message = _safe_message(ctx, Invalid(error.message))  # type: ignore[misc]
            raise
        except Exception as error:
            output.warn(_safe_message(ctx, error))
            ctx.exit(1)


def _safe_message(ctx: click.Context, error: Exception) -> str:
    from carnet.request.messages import safe_message

    return safe_message(error, ctx.ensure_object(Invocation).home_option, os.environ, sys.argv[1:])


@click.group(
    "carnet",
    cls=_Carnet,
    invoke_without_command=True,
    params=common_options(hidden=False),
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@ascii_option
@click.version_option(package_name="carnet")
@click.pass_context
def carnet(ctx: click.Context) -> None:
    """A notebook that the coding agents of one project share.

    With no command, it opens the notebook in the terminal. Start with `carnet on`, or `carnet demo`.
    """
    if ctx.invoked_subcommand is None:
        from carnet_cli.watch import open_notebook

        open_notebook(ctx.ensure_object(Invocation))
