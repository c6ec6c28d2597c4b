"""Everything that Carnet changes in the MCP SDK and in pydantic, to make the server start sooner.

Unpatched, importing the SDK loads its client and HTTP parts and builds every model of every protocol version.
tests/agents/test_sdk_patches.py fails if an upgrade breaks this.
"""

from __future__ import annotations

import sys
from contextlib import suppress
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, module_from_spec
from types import ModuleType
from typing import Any

# What the SDK's server imports only to serve over HTTP.
_HTTP_MODULES = (
    "starlette.applications",
    "starlette.middleware",
    "starlette.middleware.authentication",
    "starlette.routing",
    "mcp.server.auth.middleware.auth_context",
    "mcp.server.auth.middleware.bearer_auth",
    "mcp.server.auth.provider",
    "mcp.server.auth.routes",
    "mcp.server.auth.settings",
    "mcp.server.streamable_http",
    "mcp.server.streamable_http_manager",
    "mcp.server.transport_security",
)


def prepare() -> None:
    """Defer building models and adapters, the SDK's `__init__` files and its HTTP parts. Call it first."""
    from pydantic import BaseModel, TypeAdapter

    BaseModel.model_config["defer_build"] = True
    for name in ("mcp", "mcp.server"):
        if name not in sys.modules and (spec := find_spec(name)):
            sys.modules[name] = _lazy_package(spec)
    stand_ins = {name: _stand_in(name) for name in _HTTP_MODULES if name not in sys.modules}
    sys.modules.update(stand_ins)
    defers = TypeAdapter._defer_build
    TypeAdapter._defer_build = True  # type: ignore[method-assign, assignment]
    try:
        with suppress(Exception):  # An SDK that needs them after all is then imported in the usual way.
            import_module("mcp.server.lowlevel.server")
    finally:
        TypeAdapter._defer_build = defers  # type: ignore[method-assign]
        for name in stand_ins:
            del sys.modules[name]


def _stand_in(module_name: str) -> ModuleType:
    """A module whose every name is a function that imports the real one, and calls it."""
    module = ModuleType(module_name)

    def get(name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return lambda *args, **options: getattr(import_module(module_name), name)(*args, **options)

    vars(module)["__getattr__"] = get
    return module


def _lazy_package(spec: ModuleSpec) -> ModuleType:
    """A package whose modules can be imported, but whose `__init__` runs only when an attribute is read."""
    package = module_from_spec(spec)

    def load_and_get(name: str) -> Any:
        if name.startswith("__") or spec.loader is None:
            raise AttributeError(name)
        del vars(package)["__getattr__"]
        spec.loader.exec_module(package)
        return getattr(package, name)

    vars(package)["__getattr__"] = load_and_get
    return package
