"""Tells a value that could be a secret from a word, a piece of code or a placeholder."""

import hashlib
import re

from carnet.gate.secrets.trigrams import is_generated

_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_RUN = re.compile(r"[A-Za-z0-9]+")
_MASK = re.compile(r"x{4,}|X{4,}|0{8,}|\*{3,}|•{3,}")
_TEMPLATE = re.compile(
    r"\$\{[\w{]|\{\{|^\$\(|^\$(?:[A-Z_][A-Z0-9_]*|[a-z_][A-Za-z_]*\d?|\d)(?:$|[./:\[-])|^%(?:\w+%$|\(|s$)"
    r"|^<[^\W\d][\w .:/-]*>?$|<[A-Za-z_ -]{3,40}>|^[#$]?\{[\w.\[\]]*\}?$|^\[[\w -]*\]?$|\.\.\.|…"
    r"|^\$(?:2[aby]|argon2\w+|scrypt|apr1|[156y])\$|^ENC[\[(]"
)
_PLACEHOLDER_WORDS = re.compile(
    r"your|example|sample|dummy|fake|mock|placeholder|redacted|masked|changeme|changeit|change|replace"
    r"|replaceme|insert|here|todo|tbd|xxx"
)
_DEFAULTS = re.compile(
    r"(?:my|the|some|a|new|old|db|test|dev|user|admin|root|app|foo|bar|baz|pass|password|passwd|pwd|pw|secret"
    r"|token|key|api|value|postgres|mysql|redis|minio|guest|default|local|wrong|super|not|real|p@ssw[o0]rd"
    r"|passw0rd|qwerty|[_ -]){1,7}"
    r"(?:1|123|1234|12345|123456)?!?|hunter2|1234(?:56|5678)",
    re.I,
)
_EXAMPLE = re.compile(
    r"EXAMPLE(?:KEY)?$|^[\w-]{0,16}(?i:abcdefghij|0123456789abc|1234567890abc|abcdef123456)[\w-]*$"
)
# The start of each one's SHA-256, so that other scanners do not match this file.
_SAMPLES = {
    "7f75367e78812551",  # jwt.io's token
    "2cafc0970149a84f",  # Stripe's test key
    "900e6c2bf8ce6c14",  # Azurite's account key
    "cf4d418ed3de92d7",  # RFC 7617's Basic credential
    "6c96130f130ab0d6",  # RFC 6749's access token
    "8be5d113c0871ce1",  # the sample seed for one-time passwords
}
_STATES = re.compile(
    r"required|optional|string|true|false|null|none|nil|undefined|unset|empty|missing|hidden|invalid|disabled"
    r"|(?:string|int|id|boolean)!|enabled|encrypted|generated|unchanged|incorrect|expired",
    re.I,
)
_TERM = re.compile(
    r"(?:sha|md|b|aes|rsa|utf|base|argon|pbkdf|pkcs|oauth|[hre]s|x|ed|u?int|[uif]|v|tlsv?|ntlmv|rfc|iso|ec|k|s"
    r"|log|win|bytes|char|varchar|fido)-?\d{1,5}(?:id|enc|dec|[a-z])?(?:[-_./][\w.-]+)?|1password|2fa|![a-z]{3,7}"
    r"|\d[\d.+-]{0,9}-?(?:chars?|characters?|bytes?|bits?|digits?|days?|hours?|min|ms)\b.*|\d{4}-\d\d-\d\d.*",
    re.I,
)
_CODE = re.compile(
    r"[&*!@:]{0,2}[A-Za-z_]\w*(?:(?:\??\.|::|->)[A-Za-z_]\w*)+[!?]?"
    r"|[&*!]?[A-Za-z_][\w.:?]*[(\[<](?:[\w.,:=&*$/'\"(\[<{-]*)[)\]>}?!]*(?:\.\w.*)?"
    r"|[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+|[a-z]+\d{0,2}(?:_[a-z]+\d{0,2})*_[a-z]+"
    r"|(?:~|\.{1,2})?/[\w./@-]+|[a-z][a-z0-9+]*://.*|[\w./-]+\.[a-z]{1,5}(?::\d+)?|--?[a-z][a-z=-]*|arn:.*"
)


def is_masked(value: str) -> bool:
    """Whether the value is mostly a mask, such as `xxxx` or `****`."""
    rest = _MASK.sub("", value)
    return len(rest) < min(20, len(value) * 0.65)


def is_placeholder(value: str) -> bool:
    """Whether the value only stands for a secret: a variable, a mask, a hash, a hint or a common default."""
    if _TEMPLATE.search(value) or is_masked(value) or len(set(value)) < 2:
        return True
    if _DEFAULTS.fullmatch(value) or _STATES.fullmatch(value):
        return True
    words = (piece.lower() for piece in _PIECE.findall(value))
    return any(_PLACEHOLDER_WORDS.fullmatch(word) for word in words) and not _has_generated_part(value)


def _has_generated_part(value: str) -> bool:
    return any(map(is_generated, _RUN.findall(value))) or (len(value) >= 32 and is_generated(value))


def is_documented_example(value: str) -> bool:
    """Whether the value is one that manuals print: it says so, counts up, or is a well-known sample."""
    digest = hashlib.sha256(value.encode(errors="replace")).hexdigest()[:16]
    return bool(_EXAMPLE.search(value)) or digest in _SAMPLES


def is_code(value: str) -> bool:
    """Whether the value names something: a variable, a call, a path, an address or an algorithm."""
    if not (_TERM.fullmatch(value) or _CODE.fullmatch(value)):
        return False
    if "://" in value:
        return True
    mixed = all(re.search(kind, value) for kind in ("[a-z]", "[A-Z]", "[0-9]"))
    parts = [value] if mixed else []
    return not any(map(is_generated, parts + _RUN.findall(value)))


def is_password(value: str, literal: bool = False) -> bool:
    """Whether the value could be a password. Only a `literal` may be all letters or all digits."""
    if len(value) < 6 or is_placeholder(value) or (not literal and not value.isascii()):
        return False
    if is_code(value):
        return literal and bool(re.fullmatch(r"(?=.*\d)(?=.*[a-z])[\w.]+", value)) and not _TERM.match(value)
    if literal:
        return True
    has_letter = bool(re.search("[A-Za-z]", value))
    return has_letter and (bool(re.search(r"\d|[!@#$%^&*+].*\w|[!#$%]$", value)) or is_generated(value))
