"""The secret screen: finds stored secrets and what looks like a credential, or says that it cannot."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field, replace
from pathlib import Path

from carnet.errors import ScreenUnavailable
from carnet.gate.secrets import environment
from carnet.gate.secrets.fingerprints import Fingerprints, Table, visible
from carnet.gate.secrets.rules import GENERAL, UNSURE, Span
from carnet.store.disk import make_folder

_MOST_CLEAN = 10_000


@dataclass(frozen=True)
class Hit:
    """A secret found in a text. `value` is only for `Fingerprints.allow`: never show it or store it."""

    rule: str
    line: int
    stored: bool
    value: str = field(repr=False)

    @property
    def is_unsure(self) -> bool:
        return self.rule == UNSURE


class Screen:
    """Every method raises `ScreenUnavailable` rather than pass a text that it could not screen."""

    def __init__(self, folder: Path, known_file: Path | None = None) -> None:
        """`known_file` lists what `record_known` was given, by hash."""
        self._known_file = known_file
        self._fingerprints = Fingerprints(folder)
        self._excused = ""
        self._checks_environment = True
        self._clean: set[bytes] = set()
        """Digests of texts in which the detectors, which look at the text alone, have found nothing."""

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
        """A stored secret if there is one, or else the first credential. An unsure find comes last."""
        return self.check_each([text])[0]

    def check_each(self, texts: Iterable[str]) -> list[Hit | None]:
        """What `check` finds in each text, with the stored secrets read only once."""
        table = replace(self._fingerprints.read(), excused=self._excused)
        return [self._check(table, visible(text)) for text in texts]

    def _check(self, table: Table, text: str) -> Hit | None:
        spans = self._spans(text)
        if hit := _stored(table, text):
            return hit
        for name, line, value in environment.found_in(text) if self._checks_environment else ():
            if not table.allows(value):
                return Hit(f"value of ${name}", line, False, value)
        found = min(self._open(table, text, spans), key=lambda span: span[2] == UNSURE, default=None)
        if found is None:
            return None
        start, end, rule = found
        return Hit(rule, text.count("\n", 0, start) + 1, False, text[start:end])

    def check_sure(self, text: str) -> Hit | None:
        """For a text in which nobody could say what a string is, such as a file's name."""
        hit = self.check(text)
        return None if hit and hit.is_unsure else hit

    def suspects(self, text: str) -> list[str]:
        """The values that only a general rule holds against the text. Never show them or store them."""
        table, text = self._fingerprints.read(), visible(text)
        spans = self._open(table, text, self._spans(text))
        values = [text[start:end] for start, end, rule in spans if rule in GENERAL]
        return [] if not values or table.find(text) else values

    def record_known(self, values: Sequence[str]) -> None:
        """From now on the general rules pass these. Known formats and stored secrets are not affected."""
        if values and self._known_file:
            with suppress(OSError):  # The values then stay refused.
                make_folder(self._known_file.parent)
                self._known_file.touch(0o600)
                with self._known_file.open("a") as file:
                    file.write("".join(f"\n{_digest(value)}" for value in values))

    def _spans(self, text: str) -> list[Span]:
        """A text is often checked twice: before the lock is taken, and under it."""
        digest = hashlib.sha256(text.encode(errors="surrogatepass")).digest()
        if digest in self._clean:
            return []
        spans = _detect(text)
        if text and not spans:  # The empty text is how `ready` tries the detectors.
            if len(self._clean) >= _MOST_CLEAN:
                self._clean.clear()
            self._clean.add(digest)
        return spans

    def _open(self, table: Table, text: str, spans: list[Span]) -> Iterator[Span]:
        """The finds that are neither allowed nor known to git."""
        known = set[str]()
        if self._known_file and any(rule in GENERAL for _, _, rule in spans):
            with suppress(OSError):
                known.update(self._known_file.read_text(errors="replace").split())
        allowed_until = 0
        for start, end, rule in spans:
            # Two rules can see one value, or a part of it: allowing it once answers both.
            if end <= allowed_until:
                continue
            if table.allows(text[start:end]):
                allowed_until = end
            elif not (rule in GENERAL and _digest(text[start:end]) in known):
                yield start, end, rule

    def check_file_name(self, path: str) -> Hit | None:
        """Check a path, and each of its parts alone: a folder or a suffix can make a secret look harmless."""
        names = path.split("/")
        parts = dict.fromkeys(filter(None, [path, *names, names[-1].rpartition(".")[0]]))
        return next((hit for hit in self.check_each(parts) if hit and not hit.is_unsure), None)

    def check_stored(self, text: str) -> Hit | None:
        """The first stored secret in the text; patterns are not tried."""
        table = self._fingerprints.read()
        _detect("")  # Raises if the detectors are broken, as `check` would.
        return _stored(table, visible(text))

    def ready(self) -> None:
        """Load everything that a check needs."""
        self.check("")


def _digest(value: str) -> str:
    return hashlib.sha256(value.encode(errors="replace")).hexdigest()[:24]


def _stored(table: Table, text: str) -> Hit | None:
    found = table.find(text)
    if found is None:
        return None
    name, line, value = found
    return Hit(f"stored secret {name}", line, True, value)


def _detect(text: str) -> list[Span]:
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
