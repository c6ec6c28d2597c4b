"""Picks the secret values out of a .env file, or out of a process's environment."""

import io
import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING
from urllib.parse import unquote

from carnet.gate.secrets.fingerprints import MAX_BYTES, MIN_LENGTH, visible

if TYPE_CHECKING:
    from dotenv.parser import Binding

_HIDDEN = "[hidden]"
_ENDING = r"S?(?:_(?:BASE|VALUE|DATA|B64|BASE64|PROD|PRODUCTION|STAGING|DEV|TEST|LIVE|OLD|NEW)|_?\d+)?$"
_PASSWORD_NAME = (
    r"(?:PASS(?:WORD|WD|PHRASE)|SECRET|TOKEN|(?:API|SECRET|ACCESS)_?KEY|(?:^|_)(?:PASS|PW)|_PWD)" + _ENDING
)
_KEY_NAME = r"(?:CREDENTIAL|(?:^|_)(?:KEY|AUTH|SALT|PAT|DSN|WEBHOOK(?:_URL)?))" + _ENDING
"""These also name settings, as in SORT_KEY, so their value must look generated."""
_PUBLIC_NAME = (
    r"(?:^|_)(?:PUBLIC|PUBLISHABLE|GPG)_KEY$"
    r"|(?:^|_)(?:ID|SHA|HASH|COMMIT|DIGEST|VERSION|REVISION|NAME|HOST|BUCKET|PATH|FILE|DIR|MODEL|TAG|UUID)$"
)
_SETTING_WORD = (
    r"(?i)(?<![a-z])(?:dev|development|local|localhost|test|testing|staging|prod|production|default|none|not"
    r"|secret|password|token|key)(?![a-z])"
)


def secret_values(text: str) -> dict[str, str]:
    """Each secret of a .env file by its name; for a URL, its password."""
    return _picked(_entries(text), by_look_alone=True)


def left_out(text: str) -> list[str]:
    """The names in a .env file whose value is not picked. A stray value that parses as one is hidden."""
    from carnet.gate.secrets.detectors import detect

    entries = _entries(text)
    picked = _picked(entries, by_look_alone=True)
    names = [
        name
        if re.fullmatch(r"[\w.-]{1,100}", name) and not (detect(name) or _is_generated(name))
        else _HIDDEN
        for name in entries
        if name not in picked
    ]
    return [*names, *(f"line {number} (not NAME=value)" for number in _unread_lines(text))]


def secret_variables(environ: Mapping[str, str]) -> dict[str, str]:
    """Like `secret_values`, but only under a telling name or in a URL: an environment is full of ids."""
    return _picked(environ, by_look_alone=False)


def _parsed(text: str) -> "Iterator[Binding]":
    # This parser is undocumented. Unlike `dotenv_values`, it logs nothing about a bad line.
    from dotenv.parser import parse_stream

    return parse_stream(io.StringIO(text.removeprefix("\ufeff")))


def _entries(text: str) -> dict[str, str]:
    entries = {entry.key: entry.value for entry in _parsed(text)}
    return {name: value for name, value in entries.items() if name and value}


def _unread_lines(text: str) -> Iterator[int]:
    for entry in _parsed(text):
        if entry.error:
            blank = entry.original.string.removesuffix(entry.original.string.lstrip())
            yield entry.original.line + blank.count("\n")


def _picked(entries: Mapping[str, str], *, by_look_alone: bool) -> dict[str, str]:
    """Values that are too short or too long to store are left out."""
    secrets = {}
    for name, value in entries.items():
        if len(value) >= MIN_LENGTH and len(value.encode(errors="replace")) <= MAX_BYTES:
            secret = _secret_in(name, visible(value).strip(), by_look_alone)
            if len(secret) >= MIN_LENGTH:
                secrets[name] = secret
    return secrets


def _secret_in(name: str, value: str, by_look_alone: bool) -> str:
    name = re.sub(r"(?<=[a-z])(?=[A-Z])|[.-]", "_", name).upper()
    url = re.match(r"[A-Za-z][\w+.:-]{0,40}://(?:[^\s:/]*+:([^\s/]+)@)?", value)
    if url and url[1]:
        return url[1] if _is_password(unquote(url[1])) else ""
    names_password = re.search(_PASSWORD_NAME, name) is not None
    is_considered = by_look_alone or names_password or re.search(_KEY_NAME, name)
    if not is_considered or re.search(_PUBLIC_NAME, name) or _is_path(value):
        return ""
    from carnet.gate.secrets.detectors import detect  # Slow to load, and many environments never get here.

    found = detect(value)
    if url:
        return next((value[start:end] for start, end, _ in found), "")
    return value if found or _is_generated(value) or (names_password and _is_password(value)) else ""


def _is_path(value: str) -> bool:
    """A key in base64 can start with a slash too, but has no dot and looks generated."""
    if re.fullmatch(r"[\w./-]+\.(?:pem|json|key)", value):
        return True
    starts_as_one = re.match(r"(?:~|\.{1,2})?/", value) is not None
    return starts_as_one and not (re.fullmatch(r"[A-Za-z0-9+/=]+", value) and _is_generated(value))


def _is_generated(value: str) -> bool:
    from carnet.gate.secrets.placeholders import is_code, is_placeholder
    from carnet.gate.secrets.trigrams import is_generated

    if not re.fullmatch(r"[\w+/=-]{20,}", value):
        return False
    return is_generated(value) and not is_placeholder(value) and not is_code(value)


def _is_password(value: str) -> bool:
    """Whether a value that is given as a password is unlikely to turn up in an innocent note."""
    from carnet.gate.secrets.placeholders import is_password, is_placeholder

    if _is_generated(value):
        return True
    is_words = re.fullmatch(r"[\w .-]+", value) is not None
    if is_placeholder(value) or (is_words and re.search(_SETTING_WORD, value)):
        return False
    is_phrase = is_words and re.search(r"[^\W\d_][ -]\w", value) is not None
    return is_phrase or is_password(value, literal=not value.isalpha())
