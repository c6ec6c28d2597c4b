"""The secret screen: finds stored secrets and what looks like a credential, or says that it cannot."""

from copy import copy
from dataclasses import dataclass, field, replace
from pathlib import Path

from carnet.errors import ScreenUnavailable
from carnet.gate.secrets import environment
from carnet.gate.secrets.fingerprints import Fingerprints, Table, visible


@dataclass(frozen=True)
class Hit:
    """A secret found in a text. `value` is only for `Fingerprints.allow`: never show it or store it."""

    rule: str
    line: int
    stored: bool
    value: str = field(repr=False)


class Screen:
    """Every method raises `ScreenUnavailable` rather than pass a text that it could not screen."""

    def __init__(self, folder: Path) -> None:
        self._fingerprints = Fingerprints(folder)
        self._excused = ""
        self._checks_environment = True

    def excusing(self, text: str) -> "Screen":
        """A screen that also allows the values in this text, unless they are stored secrets."""
        screen = copy(self)
        screen._excused = text
        return screen

    def without_environment(self) -> "Screen":
        """A screen that does not look for the values of this process's environment variables."""
        screen = copy(self)
        screen._checks_environment = False
        return screen

    def check(self, text: str) -> Hit | None:
        """A stored secret if there is one, or else the first credential that has not been allowed."""
        table = replace(self._fingerprints.read(), excused=self._excused)
        text = visible(text)
        spans = _detect(text)
        if hit := _stored(table, text):
            return hit
        for name, line, value in environment.found_in(text) if self._checks_environment else ():
            if not table.allows(value):
                return Hit(f"value of ${name}", line, False, value)
        allowed_until = 0
        for start, end, rule in spans:
            # Two rules can see one value, or a part of it: allowing it once answers both.
            if end <= allowed_until:
                continue
            if not table.allows(text[start:end]):
                return Hit(rule, text.count("\n", 0, start) + 1, False, text[start:end])
            allowed_until = end
        return None

    def check_file_name(self, path: str) -> Hit | None:
        """Check a path, and each of its parts alone: a folder or a suffix can make a secret look harmless."""
        names = path.split("/")
        parts = dict.fromkeys(filter(None, [path, *names, names[-1].rpartition(".")[0]]))
        return next(filter(None, map(self.check, parts)), None)

    def check_stored(self, text: str) -> Hit | None:
        """The first stored secret in the text; patterns are not tried."""
        table = self._fingerprints.read()
        _detect("")  # Raises if the detectors are broken, as `check` would.
        return _stored(table, visible(text))

    def ready(self) -> None:
        """Load everything that a check needs."""
        self.check("")


def _stored(table: Table, text: str) -> Hit | None:
    found = table.find(text)
    if found is None:
        return None
    name, line, value = found
    return Hit(f"stored secret {name}", line, True, value)


def _detect(text: str) -> list[tuple[int, int, str]]:
    try:
        # Importing detect-secrets is slow, and only writes need it.
        from carnet.gate.secrets import detectors

        return detectors.detect(text)
    except ImportError as error:
        cause = f"the detectors cannot be imported ({error.name or 'ImportError'})"
    except Exception as error:
        cause = f"the detectors failed ({type(error).__name__})"
    # Raised out here so that it does not carry the first error, whose message may quote the text.
    raise ScreenUnavailable(cause)
