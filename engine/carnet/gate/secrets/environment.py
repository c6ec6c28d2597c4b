"""The secret values in this process's environment, which every screen in the process refuses.

They are kept in memory only. Unlike a stored secret, they erase nothing that is stored already.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import cache

from carnet.errors import ScreenUnavailable

_variables: dict[str, str] = {}
_values: Callable[[], Mapping[str, str]] = dict


def refuse_values_of(environ: Mapping[str, str]) -> None:
    """From now on. The values are picked at the first check, so that no start waits for the detectors."""
    global _values, _variables
    if (variables := dict(environ)) == _variables:
        return

    @cache
    def pick() -> dict[str, str]:
        from carnet.gate.secrets.dotenv import secret_variables

        try:
            return {name: " ".join(value.split()) for name, value in secret_variables(variables).items()}
        except Exception as error:
            cause = f"the environment could not be checked ({type(error).__name__})"
        # Raised out here so that it does not carry the first error, whose message may quote a value.
        raise ScreenUnavailable(cause)

    _variables, _values = variables, pick


def has_values() -> bool:
    return bool(_values())


def found_in(text: str) -> Iterator[tuple[str, int, str]]:
    """The variable, the line and the value of each one in the text, however it is spaced."""
    if not (values := _values()):
        return
    from carnet.gate.secrets.fingerprints import line_of_word

    spaced = " ".join(text.split())
    for name, value in values.items():
        if (start := spaced.find(value)) >= 0:
            yield name, line_of_word(text, spaced.count(" ", 0, start)), value
