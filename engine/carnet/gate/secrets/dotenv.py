"""Picks the values worth storing as secrets out of a .env file."""

import io
import re
from urllib.parse import unquote

from carnet.gate.secrets.fingerprints import MAX_BYTES, MIN_LENGTH

_SECRET_NAME = (
    r"(?:PASS(?:WORD|WD|PHRASE)|SECRET|TOKEN|APIKEY|CREDENTIAL|(?:^|_)(?:KEY|PASS|PWD?|AUTH|SALT|PAT))S?"
    r"(?:_(?:BASE|VALUE|DATA|B64|BASE64|PROD|PRODUCTION|STAGING|DEV|TEST|LIVE|OLD|NEW)|_?\d+)?$"
)
_PUBLIC_NAME = (
    r"(?:^|_)(?:PUBLIC|PUBLISHABLE)_KEY$"
    r"|(?:^|_)(?:ID|SHA|HASH|COMMIT|DIGEST|VERSION|REVISION|NAME|HOST|BUCKET|PATH|FILE|DIR|MODEL|TAG|UUID)$"
)


def secret_values(text: str) -> dict[str, str]:
    """Each secret by its name; for a URL, its password. Values that cannot be stored are left out."""
    # This parser is undocumented. Unlike `dotenv_values`, it logs nothing about a bad line.
    from dotenv.parser import parse_stream

    entries = {entry.key: entry.value for entry in parse_stream(io.StringIO(text.removeprefix("\ufeff")))}
    secrets = {}
    for name, value in entries.items():
        secret = _secret_in(name, value.strip()) if name and value else ""
        if name and len(secret) >= MIN_LENGTH and len(secret.encode(errors="replace")) <= MAX_BYTES:
            secrets[name] = secret
    return secrets


def _secret_in(name: str, value: str) -> str:
    from carnet.gate.secrets.detectors import detect
    from carnet.gate.secrets.placeholders import is_key, is_placeholder

    if url := re.match(r"[A-Za-z][\w+.:-]{0,40}://(?:[^\s:/]*+:([^\s/]+)@)?", value):
        if url[1]:
            return "" if is_placeholder(unquote(url[1])) else url[1]
        return next((value[start:end] for start, end, _ in detect(value)), "")
    if detect(value):
        return value
    if is_placeholder(value) or re.fullmatch(
        r"(?:~|\.{1,2})?(?:/[a-z0-9_.-]+)+|[\w./-]+\.(?:pem|json|key)", value
    ):
        return ""
    name = re.sub(r"(?<=[a-z])(?=[A-Z])|[.-]", "_", name).upper()
    if re.search(_PUBLIC_NAME, name):
        return ""
    generated = len(value) >= 20 and re.fullmatch(r"[\w+/=-]+", value) and is_key(value)
    return value if generated or re.search(_SECRET_NAME, name) else ""
