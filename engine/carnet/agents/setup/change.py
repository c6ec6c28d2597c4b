"""`carnet setup`: one change to an agent's settings and to the links in its folder of skills."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from carnet.agents.setup import register
from carnet.errors import PersonOnly
from carnet.programs.model import Change, Program
from carnet.skills import install
from carnet.store.home import Home, inbox_address


def set_up(
    program: Program,
    home: Home,
    environ: Mapping[str, str],
    confirm: Callable[[list[Change]], object],
    *,
    at_terminal: bool,
    undo: bool,
) -> list[Change]:
    """Returns what was changed. `confirm` is first given the planned changes, and raises to stop them."""
    # These files belong to no home, so an agent of any home is refused.
    if inbox_address(environ) and not at_terminal:
        raise PersonOnly("change an agent's settings")
    steps = (register, install)
    planned = [change for step in steps for change in step.plan(program, home, environ, undo=undo)]
    if not planned:
        return []
    confirm(planned)
    return [change for step in steps for change in step.apply(program, home, environ, undo=undo)]
