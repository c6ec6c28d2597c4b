"""What to print for the error that ends a command."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from carnet.errors import CarnetError
from carnet.gate.secrets.masks import masked
from carnet.store.faults import translated_errors
from carnet.store.home import Home


def safe_message(
    error: Exception, home_option: str | None, environ: Mapping[str, str], arguments: Sequence[str]
) -> str:
    """The error's text as `safe_errors` would give it, also masking any secret among the `arguments`.

    An error that is neither Carnet's nor the system's is a bug, and is raised again.
    """
    try:
        with translated_errors():
            raise error
    except CarnetError as known:
        message = str(known)
    try:
        return masked(Home.find(home_option, environ), message, arguments)
    except (CarnetError, OSError):  # The home is what is wrong.
        return message
