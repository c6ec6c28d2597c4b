"""A password-like word in the same sentence as a word for password, or given to a command that reads one."""

import re
from collections.abc import Iterator

from carnet.gate.secrets import words
from carnet.gate.secrets.context import Context
from carnet.gate.secrets.placeholders import is_code, is_placeholder
from carnet.gate.secrets.rules import NEAR_PASSWORD_WORD, Span
from carnet.gate.secrets.trigrams import is_generated, is_hex

# Printable ASCII without quotes and separators, so that a word ends where Chinese or Japanese text begins.
_WORD = re.compile(r"[A-Za-z0-9À-ž!#$%&*+?@^_~./-]{7,}+")
_SYMBOL = re.compile(r"[A-Za-z0-9][!#$%&*@^?+~]+[A-Za-z0-9]|\d[!#$%&*@^?_]+$|^[!#$%&*@^].*\d")
_WITH_NUMBERS = re.compile(r"[a-z][_.-]?\d{2,4}$|\d[a-z]\D*\d+[a-z]")
_WORDS_AND_NUMBER = re.compile(
    r"[^\W_]{4,}\d\d|[a-z]{6,}[_@]\d{2,4}"
    r"|(?:[^\W\d_]{3,}+[-._]){2,}(?:[^\W\d_]{3,}+)?\d+|[A-Z][a-z]++(?:-?\d\d++-?[A-Za-z]{3,}+)+"
    r"|(?:[a-z]*+\d++[a-z]++){3,}\d*|(?:[A-Z][a-z]{2,}+-?)+\d"
)
_PASSWORD_WORD = re.compile(
    rf"{words.PASSWORD}|(?:[_.-]|store|key|require|root)(?:pass|pwd?)\b|\b(?:pwd?|psk)\b(?!\.\w)"
    rf"|\bpass(?:in|out)\b|\bpass:"
    r"|identified (?:with \w+ )?by|secure-?string|\bsshpass|\bkinit\b|\bmasterauth|<<< ?[\"']|\bassword"
    r"|community string|(?:shared|wi-?fi|wpa2?|(?:en|de)cryption) (?:secret|key)"
)
_READS_PASSWORD = re.compile(r"\bsudo -\w*s\b|cryptsetup|login|pass|unlock|\bsu\b|stdin")
# The sentence says where one is kept, or is about how they are handled.
_ABOUT_PASSWORDS = re.compile(
    r"vault|1password|bitwarden|keepass|lastpass|keychain|secrets manager|stored|\bssm\b"
    r"|tresor|coffre|b[óo]veda|cofre|gespeichert|stock[ée]|guardad|хранится"
    r"|password[ -](?:page|field|reset|prompt|polic|hash|rule|form|manager|valid|strength|auth|input)"
)
# These are used of much else, so the value has to look more like a password.
_LOGIN_WORD = re.compile(
    r"log(?:ged|s)?[ -]?(?:in|on)|sign[ -]?in|credential|\bcreds?\b|auth\b|authenticat|\bpass\b|secret"
    r"|community|unlock|keystore|openssl enc|\baccount\b|\bssh\b|(?:add|net|create)[ _]?user|wi-?fi"
    r"|\b(?:clave|zugang|anmeld|connexion|identifiants|acces+o|логин|вход)|ログイン|登录|账号|로그인"
    r"|(?:\b(?:admin|root|user\w*)|@[\w.-]+)`? ?[/:] ?`?$|connect\w*\(| -u ?\S+ |\bnet use | (?:-[pw] ?"
    r"|/p:)[\"']?$|\b(?:opens?|(?:en|de)crypt\w*|protected) (?:\w+ ){0,3}with \W?$"
)
_SECOND_OF_PAIR = re.compile(
    r"(?:\w`? / `?|(?:: |=)`?[\w.@-]+[:/]|\b(?:es|ist|est|clave) |with \S+ and |[\"'], ?[\"']| -p| -k "
    r"|\b(?:auth|community) )$"
)
_GIVEN_WITH = re.compile(r"(?:(?:in|on|ed|opens?|as \S+) (?:by|with)|salasana on) \W?$")
_OTHER_LABEL = re.compile(
    r"(?:\b(?:user(?:name)?|host(?:name)?|server|database|db|account|for|of|on|in|at|by|from|since|with|as"
    r"|see|via"
    r"|under|version|branch|commit|ticket|ssid|name|id|für|seit|para|pour|depuis|dans|desde|de|для)\s"
    r"|(?:user|name|host|server|id|database|db"
    r"|uid|login|catalog)[\"']? ?[:=]| -[uhd]|\d,? (?:and|or)|-stdin) ?[\"'`]?$"
)
_INTRODUCED = re.compile(
    rf"(?:{words.PASSWORD})(?: \w+){{0,4}}?(?: ?:| is| ist| lautet| est| es| é| è| —| ?[は是：]) ?[\"'`]?$"
)
_SETTING = re.compile(
    r"pass|secret|cred|token|prod|stag|admin|user|config|setting|self|hash|vault|valu|name|field|auth|data"
    r"|form|case|text|only|(?:ed|ive|able)\b"
)
_NAME = re.compile(
    r"[A-Z][A-Z0-9]+(?:-\d+)+|.*@[\w-]+(?:\.[\w-]+)+|[\w-]*\d\.[\dx][\w.+~-]*|#[\w-]+"
    r"|.*[@^~](?:v\d+|v?\d+(?:\.[\dx]+)+)|[a-z@/.-]{0,10}[@^~]\d\d?"
    r"|[a-z]{3,}@[a-z-]{2,}\d{0,3}|[A-Z]+#\d+|.*//.*|(?:[a-z]\w*\.){3,}.*\.[A-Z].*|[\w.-]*/[\w./+#-]*"
    r"|.*%[0-9A-F]{2}.*|(?:[A-Z][a-z]+\d?)+#[a-z]{2,}(?:[A-Z][a-z]+)*|\$\w+\$.*|\d[\dTZ.-]+"
    r"|.*\+\d+[a-z]{1,2}"
)


def find(context: Context) -> Iterator[Span]:
    for match in _WORD.finditer(context.text):
        value = match[0].rstrip(".")
        if value.startswith("**"):
            value = value.strip("*")
        value = value.removesuffix("**")
        start = match.start() + match[0].index(value)
        if value.startswith("-p"):
            start, value = start + 2, value[2:]
        end, strength = start + len(value), _strength(value)
        is_phrase = _is_joined_words(value) and _INTRODUCED.search(context.before(start).lower())
        if is_phrase or (strength and _has_cue(context, start, end, strength)):
            yield start, end, NEAR_PASSWORD_WORD


def _is_joined_words(value: str) -> bool:
    """As a password manager makes them: three or more words that are not the name of a setting."""
    if not re.fullmatch(r"[A-Za-z]{4,12}([-._])(?:[A-Za-z]{4,12}\1){1,6}[A-Za-z]{4,12}", value):
        return False
    return not (value.isupper() or _SETTING.search(value.lower()) or is_placeholder(value))


def _strength(value: str) -> int:
    """2 for what is hardly anything but a password, 1 for what could also be a name, and otherwise 0."""
    if (
        not 7 <= len(value) <= 64
        or (value.isalpha() and value[1:].islower())
        or not re.search("[A-Za-z]", value)
    ):
        return 0
    if _NAME.fullmatch(value) or is_hex(value) or re.fullmatch("[0-9a-f-]+", value):
        return 0
    has_digit, has_cases = bool(re.search(r"\d", value)), not (value.islower() or value.isupper())
    is_random = has_cases and is_generated(value)
    if (_SYMBOL.search(value) and (has_digit or is_random)) or (has_cases and _WITH_NUMBERS.search(value)):
        strength = 2
    elif is_random and value.isalnum() and value.isascii():
        strength = 2 if has_digit else 1
    elif _WORDS_AND_NUMBER.fullmatch(value):
        strength = 1
    else:
        return 0
    return 0 if is_placeholder(value) or is_code(value) else strength


def _has_cue(context: Context, start: int, end: int, strength: int) -> bool:
    before, after = context.before(start).lower(), context.after(end).lower()
    if after.startswith(("(", "=")) or re.search(r"(?:://|\barn:)\S*$", before):
        return False
    if _PASSWORD_WORD.search(context.heading(start).lower()):
        return True
    has_symbol = bool(_SYMBOL.search(context.text[start:end]))
    if _OTHER_LABEL.search(before) and not has_symbol and not _GIVEN_WITH.search(before):
        return False
    if _ABOUT_PASSWORDS.search(before) and not has_symbol and not re.search(r"(?:\bis|[:=]) ?\W?$", before):
        return False
    if re.match(r"(?:\\n)?[\"']? ?\|", after) and re.search(r"echo|printf|yes ", before):
        return bool(_READS_PASSWORD.search(after) or _PASSWORD_WORD.search(after))
    if _LOGIN_WORD.search(before) and _SECOND_OF_PAIR.search(before):
        return True
    if strength == 2:
        return bool(_PASSWORD_WORD.search(f"{before} {after}") or _LOGIN_WORD.search(before))
    cues = list(_PASSWORD_WORD.finditer(before))
    if cues and (len(before[cues[-1].end() :].split()) <= 7 or re.search(r"\b(?:is|now|to) \W?$", before)):
        return True
    return bool(_PASSWORD_WORD.search(" ".join(after.split()[:4])))
