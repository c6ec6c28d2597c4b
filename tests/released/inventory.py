"""What Carnet offers to users, a line for each thing. `offered.txt` holds the lines that are promised."""

import dataclasses
import inspect
import pkgutil
from importlib import import_module

import click

import carnet
import carnet_themes
import carnet_tui
from carnet_cli.main import carnet as root_command
from carnet_tui.actions import REGISTRY

REQUIRED = " is required"
"""The end of a line about something that a caller must give. Such lines may go, and must not come."""


def commands(command=root_command, path="carnet", parent=None):
    yield f"command {path}"
    context = click.Context(command, parent, **command.context_settings)
    arguments = [each for each in command.params if isinstance(each, click.Argument)]
    for parameter in command.get_params(context):
        if parameter in arguments:
            names = [f"argument {arguments.index(parameter) + 1}"]
        else:
            value = "" if parameter.is_flag else " VALUE"
            names = [name + value for name in parameter.opts + parameter.secondary_opts]
        for name in names:
            line = f"command {path}: {name}"
            yield line
            yield from (f"{line} may be {choice}" for choice in getattr(parameter.type, "choices", ()))
            if parameter.multiple or parameter.nargs == -1:
                yield f"{line} repeats"
            if parameter.required:
                yield line + REQUIRED
    if isinstance(command, click.Group):
        for name in command.list_commands(context):
            yield from commands(command.get_command(context, name), f"{path} {name}", context)


def keys(value, path=""):
    """The path of each key in a JSON value, such as `[].links_out[].name`."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{path}.{key}"
            yield from keys(inner, f"{path}.{key}")
    elif isinstance(value, list):
        yield f"{path}[]"
        for inner in value:
            yield from keys(inner, f"{path}[]")


def tools(listed):
    for tool in listed:
        yield f"tool {tool.name}"
        yield from (f"tool {tool.name}: {name}" for name in tool.input_schema["properties"])
        yield from (f"tool {tool.name}: {name}{REQUIRED}" for name in tool.input_schema["required"])


def api():
    for name in carnet.__all__:
        thing, path = getattr(carnet, name), f"api {name}"
        if inspect.isfunction(thing):
            yield from _function(path, thing)
            continue
        yield path
        yield from (f"{path}: is a {each.__name__}" for each in thing.__mro__[1:] if _is_public(each))
        if dataclasses.is_dataclass(thing):
            yield from (f"{path}: field {each.name}" for each in dataclasses.fields(thing))
        for method, function in inspect.getmembers(thing, inspect.isfunction):
            if not method.startswith("_"):
                yield from _function(f"{path}.{method}", function)
        if hasattr(thing, "__enter__"):
            yield f"{path}: is a context manager"
    if carnet.Refused("empty", "Give the note some text.").reason:
        yield "api Refused: field reason"


def _is_public(kind):
    return kind is Exception or kind.__name__ in carnet.__all__


def _function(path, function):
    yield path
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    for place, parameter in enumerate(parameters, 1):
        if parameter.kind is not parameter.POSITIONAL_ONLY:
            yield f"{path}: {parameter.name}"
        if parameter.kind is not parameter.KEYWORD_ONLY:
            yield f"{path}: {parameter.name} may be argument {place}"
        if parameter.default is parameter.empty:
            yield f"{path}: {parameter.name}{REQUIRED}"


def key_ids():
    for module in pkgutil.walk_packages(carnet_tui.__path__, "carnet_tui."):
        import_module(module.name)  # A view declares its actions when it is imported.
    return [f"key {name}" for name in REGISTRY]


def themes():
    for name, theme in carnet_themes.load()[0].items():
        yield f"theme {name}"
        yield from (f"role {role}" for role in theme.colours)
