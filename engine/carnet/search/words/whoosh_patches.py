"""Imports Whoosh on demand, without its warnings."""

import importlib
import threading
import warnings
from typing import Any

# A warning from the compiler names a file; one at run time names a module.
_WHOOSH = r"(.*/)?whoosh([./]|$)"
# Whoosh's modules import each other in circles, which two threads cannot safely do at once.
_IMPORTING = threading.Lock()


def whoosh(module: str) -> Any:
    """The module `whoosh.<module>`."""
    with _IMPORTING:
        # The filter stays, because Whoosh imports more of itself as it runs.
        warnings.filterwarnings("ignore", module=_WHOOSH)
        return importlib.import_module(f"whoosh.{module}")
