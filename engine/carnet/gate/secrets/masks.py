"""Error messages repeat what they were given, and end up in logs and transcripts. A secret must not."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from os.path import commonprefix
from typing import TYPE_CHECKING

from carnet.errors import CarnetError, ScreenUnavailable
from carnet.store.home import Home

if TYPE_CHECKING:
    from carnet.gate.secrets.screen import Hit

ERASED = "[erased]"
_MOST_VALUES = 200
_TELLING = 16
"""The start of a secret counts as the secret from this many characters."""
_LONGEST = 4_096


@contextmanager
def masked_errors(home: Home) -> Iterator[None]:
    try:
        yield
    except CarnetError as error:
        error.args = (masked(home, str(error)),)
        raise


def masked(home: Home, message: str, given: Iterable[str] = ()) -> str:
    """`given` are the arguments: a message may cut a secret among them too short to be recognised."""
    from carnet.gate.secrets.screen import Screen

    screen = Screen(home.secrets)
    with suppress(ScreenUnavailable):  # That very fault must still be told.
        message = without(message, screen.check) or ERASED
        for argument in given:
            hit = screen.check(argument[:_LONGEST])
            while hit and (start := message.find(hit.value[:_TELLING])) >= 0 and hit.value not in ERASED:
                shown = commonprefix([message[start:], hit.value])  # noqa: RUF071
                message = message.replace(shown, ERASED)
    return message


def without(text: str, find: Callable[[str], Hit | None]) -> str:
    """The text with each value that `find` sees cut out, however it is spaced or broken over lines."""
    for _ in range(_MOST_VALUES):
        if not (hit := find(text)):
            return text
        text = cut_out(text, hit.value)
    return ""


def cut_out(text: str, value: str) -> str:
    """The text with `[erased]` for the value. A text without the value is returned as it is."""
    from carnet.gate.secrets.fingerprints import visible

    pattern = r"\s+".join(map(re.escape, value.split()))
    without_it, found = re.subn(pattern, "" if value in ERASED else ERASED, visible(text))
    return without_it if found else text
