"""Makes the SDK cheap to import, for a process that is only a server on standard input and output.

Imported as it comes, it loads its client and HTTP parts and builds every model of every protocol version.
"""

from __future__ import annotations

import sys
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, module_from_spec
from types import ModuleType
from typing import Any


def prepare() -> None:
    """Call it before anything imports the SDK. It changes pydantic's default for the whole process."""
    from pydantic import BaseModel

    BaseModel.model_config["defer_build"] = True
    for name in ("mcp", "mcp.server"):
        if name not in sys.modules and (spec := find_spec(name)):
            sys.modules[name] = _unopened(spec)


def _unopened(spec: ModuleSpec) -> ModuleType:
    """A package whose modules can be imported, and whose own code runs only once a name is asked of it."""
    package = module_from_spec(spec)

    def open_for(name: str) -> Any:
        if name.startswith("__") or spec.loader is None:
            raise AttributeError(name)
        del vars(package)["__getattr__"]
        spec.loader.exec_module(package)
        return getattr(package, name)

    vars(package)["__getattr__"] = open_for
    return package
