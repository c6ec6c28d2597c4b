"""Write the parts of the manual that come from the code: commands, MCP tools and the Python API.

python scripts/reference.py
"""

from __future__ import annotations

import dataclasses
import inspect
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import click

import carnet
from carnet.mcp.tools import TOOLS
from carnet.store.settings import MEANINGS, Settings
from carnet_cli import main as cli

DOCS = Path(__file__).resolve().parents[1] / "docs"
_GENERATED = re.compile(r"(<!-- made by scripts/reference.py -->\n).*(<!-- end -->)", re.DOTALL)


def table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    cells = [[" ".join(cell.split()).replace("|", "\\|") for cell in row] for row in (heads, *rows)]
    lines = [f"| {' | '.join(row)} |" for row in cells]
    return "\n".join([lines[0], "|---" * len(heads) + "|", *lines[1:]])


def commands() -> Iterator[str]:
    context = click.Context(cli.carnet)
    yield table(("Global option", "Meaning"), _options(cli.carnet))
    for heading, names in cli.SECTIONS.items():
        yield f"## {heading}"
        for name in names:
            yield from _command(f"carnet {name}", cli.carnet.get_command(context, name))
    yield "## Settings"
    shown = {key: str(getattr(Settings(), key) or "off") for key in MEANINGS}
    yield table(("Key", "Default", "Meaning"), ((f"`{k}`", shown[k], MEANINGS[k]) for k in MEANINGS))


def _command(path: str, command: click.Command) -> Iterator[str]:
    context = click.Context(command)
    arguments = [each.make_metavar(context) for each in command.params if isinstance(each, click.Argument)]
    flags = [f"[{each.opts[0]}]" for each in command.params if _is_common(each)]
    yield f"### `{' '.join([path, *flags, *arguments])}`"
    yield " ".join(command.help.split())
    if options := _options(command):
        yield table(("Option", "Meaning"), options)
    for name, each in getattr(command, "commands", {}).items():
        yield from _command(f"{path} {name}", each)


def _is_common(parameter: click.Parameter) -> bool:
    return parameter.opts[0] in ("--json", "--yes", "--global") and not parameter.hidden


def _options(command: click.Command) -> list[tuple[str, str]]:
    def usage(option: click.Option) -> str:
        value = "|".join(getattr(option.type, "choices", ())) or option.metavar or option.type.name.upper()
        return f"`{option.opts[0]}`" if option.is_flag else f"`{option.opts[0]} {value}`"

    options = (each for each in command.params if isinstance(each, click.Option) and not each.hidden)
    return [(usage(each), each.help) for each in options if not _is_common(each)]


def tools() -> Iterator[str]:
    def arguments(tool: type) -> str:
        fields = {name: each for name, each in tool.model_fields.items() if name != "project"}
        return ", ".join(
            f"**`{name}`**" if each.is_required() else f"`{name}`" for name, each in fields.items()
        )

    rows = ((f"`{name}`", arguments(tool), tool.__doc__) for name, tool in TOOLS.items())
    yield table(("Tool", "Arguments (bold if required)", "What the agent is told"), rows)


def api() -> Iterator[str]:
    yield from _function("carnet.open", carnet.open)
    yield "## `Notebook`"
    yield inspect.getdoc(carnet.Notebook)
    for name, method in vars(carnet.Notebook).items():
        if not name.startswith("_"):
            yield from _function(name, method)
    public = {name: getattr(carnet, name) for name in carnet.__all__}
    yield "## Records"
    records = {name: each for name, each in public.items() if dataclasses.is_dataclass(each)}
    yield table(
        ("Record", "Attributes"), ((f"`{name}`", _attributes(each)) for name, each in records.items())
    )
    yield "## Errors"
    errors = (each for each in public.values() if isinstance(each, type) and issubclass(each, Exception))
    rows = ((f"`{each.__name__}`", f"`{each.__base__.__name__}`", each.__doc__) for each in errors)
    yield table(("Error", "Derives from", "Meaning"), rows)


def _function(name: str, function: object) -> Iterator[str]:
    signature = str(inspect.signature(function)).replace("''", '""').replace("'", "")
    signature = re.sub(r"\bself(, )?|builtins\.", "", signature)
    yield f"{'##' if '.' in name else '###'} `{name}`"
    yield f"`{name}{signature}`"
    yield " ".join(function.__doc__.split())


def _attributes(record: type) -> str:
    own = ", ".join(f"`{name}: {kind}`" for name, kind in record.__annotations__.items())
    return own if record.__base__ is object else f"Those of `{record.__base__.__name__}`, and {own}"


def pages() -> dict[Path, str]:
    """Each page as it should read."""
    parts = {DOCS / "commands.md": commands(), DOCS / "mcp.md": tools(), DOCS / "api.md": api()}
    return {
        page: _filled(page.read_text(encoding="utf-8"), "\n\n".join(each)) for page, each in parts.items()
    }


def _filled(page: str, text: str) -> str:
    return _GENERATED.sub(lambda found: f"{found[1]}\n{text}\n\n{found[2]}", page)


if __name__ == "__main__":
    for page, text in pages().items():
        page.write_text(text, encoding="utf-8")
