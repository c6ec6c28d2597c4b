"""Error messages repeat what they were given, and end up in logs and transcripts. A secret must not."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from os.path import commonprefix

from carnet.errors import CarnetError, ScreenUnavailable
from carnet.gate.screen import Screen
from carnet.store.home import Home
from carnet.upkeep.secrets import ERASED
from carnet.upkeep.skill_sweep import without

_TELLING = 16
"""The start of a secret counts as the secret from this many characters."""
_LONGEST = 4_096


@contextmanager
def discreet(home: Home) -> Iterator[None]:
    try:
        yield
    except CarnetError as error:
        error.args = (masked(home, str(error)),)
        raise


def masked(home: Home, message: str, given: Iterable[str] = ()) -> str:
    """`given` are the arguments: a message may cut a secret among them too short to be recognised."""
    screen = Screen(home.secrets)
    with suppress(ScreenUnavailable):  # That very fault must still be told.
        message = without(message, screen.check) or ERASED
        for argument in given:
            hit = screen.check(argument[:_LONGEST])
            while hit and (start := message.find(hit.value[:_TELLING])) >= 0 and hit.value not in ERASED:
                shown = commonprefix([message[start:], hit.value])  # noqa: RUF071
                message = message.replace(shown, ERASED)
    return message
