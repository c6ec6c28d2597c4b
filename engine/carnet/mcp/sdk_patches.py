"""Everything that Carnet changes in the MCP SDK and in pydantic, to make the server start sooner.

Unpatched, importing the SDK loads its client and HTTP parts and builds every model of every protocol version.
tests/agents/test_sdk_patches.py fails if an upgrade breaks this.
"""

from __future__ import annotations

import sys
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, module_from_spec
from types import ModuleType
from typing import Any


def prepare() -> None:
    """Defer the building of all pydantic models, and the SDK's `__init__` files. Call it first."""
    from pydantic import BaseModel

    BaseModel.model_config["defer_build"] = True
    for name in ("mcp", "mcp.server"):
        if name not in sys.modules and (spec := find_spec(name)):
            sys.modules[name] = _lazy_package(spec)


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
