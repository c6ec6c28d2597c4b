"""Fail unless every library is installed at exactly the lower bound that Carnet declares for it.

A resolver silently takes a later version when another library demands one, which leaves the bound untested.
"""

import sys
import tomllib
from importlib.metadata import version
from pathlib import Path

from packaging.requirements import Requirement
from packaging.version import Version

project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
untested = []
for line in (*project["dependencies"], *project["optional-dependencies"]["meaning"]):
    library = Requirement(line)
    if library.marker and not library.marker.evaluate():
        continue
    bounds = [Version(each.version) for each in library.specifier if each.operator in (">=", "==")]
    if Version(installed := version(library.name)) not in bounds:
        untested.append(f"pyproject.toml has {line}, but the lowest that can be installed is {installed}.")
sys.exit("\n".join(untested) or None)
