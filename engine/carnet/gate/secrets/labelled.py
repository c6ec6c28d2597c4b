"""Passwords and made-up secrets in a place that is meant for one: after a label, in a URL or in a command.

The place says what the value is, so even a plain word can count here.
"""

import base64
import re
from collections.abc import Iterator

from carnet.gate.secrets import words
from carnet.gate.secrets.context import Context
from carnet.gate.secrets.placeholders import is_password, is_placeholder
from carnet.gate.secrets.rules import Span
from carnet.gate.secrets.trigrams import is_generated

_LABEL = re.compile(
    rf"(?:(?P<password>{words.PASSWORD}|pass|pwd?|psk)|secret|token|key)"
    # Only these may follow: TOKEN_URL, key_id and password_hash are not secrets.
    r"(?:[_-]?(?:value|base|prod|production|staging|dev|test|live|old|new)|_?\d{1,2})?(?![a-z0-9_])"
)
_VALUE = (
    r"(?:(?P<quote>[\"'`])(?P<quoted>[^\n]{1,256}?)(?P=quote)"
    r"|[\"'`“‘]?(?P<bare>[^\s\"'`“”‘’\u3000-\u9fff，]{1,512}+))"
)
_ASSIGNED = re.compile(
    r"\\?[\"'`*\]]{0,3}(?:: (?:str|string|String))?[ \t]{0,40}(?P<sign>:=|=>|[:=：|は])(?![=:])"
    r"(?:\*\*)?[ \t]{0,40}(?:[|>][+-]?\r?\n[ \t]{1,40}+|\*\*|\\|b(?=[\"']))?" + _VALUE
)
# The label is one field of a record, and the value another.
_IN_RECORD = re.compile(
    r"\\?[\"']?(?: \{)?(?:(?!- |name|key)[^{}<>]){1,80}?(?:value|default)\\?[\"']? {0,20}(?P<sign>[:=]) ?\\?"
    + _VALUE,
    re.I,
)
_IN_XML = re.compile(r"(?:</name>\s{0,80}<value)?>(?P<bare>[^\s<]{1,512}+)</")
_IN_PROSE = re.compile(
    r"[`*]{0,2}(?: \([\w -]{1,30}\))?"
    r"(?P<verb>(?: (?:for|of|to|on|in|at)(?: [^\s:]{1,40}+){1,5}?| we use| I use)?"
    r"(?: (?:is|was|est|ist|es|to|as|remains|became)(?: now| still| set to| always| currently| just)?:?|:)"
    r"| (?:has been |was |is )?(?:changed|set|reset|rotated) to)?"
    r"\s{1,12}(?:```\w{0,10}\r?\n)?\*{0,2}" + _VALUE
)
_SECRET_KIND = re.compile(
    r"(?:api|access|secret|private|auth|signing|encryption|master|license|licence|account|app|application"
    r"|client|admin|service|subscription|hmac|jwt|webhook|bot|refresh|session|deploy)[ _.-]?$",
    re.I,
)
_NEXT_FIELD = re.compile(r"[&;,][A-Za-z_ -]{1,30}=|\\[nr\"]|</")

_URL_PASSWORD = re.compile(r"://[^\s:/@\"'`]{0,128}+:([^\s/\"`]{1,256})@(?=[\w\[$<{])")
_EXAMPLE_HOST = re.compile(r"example\.(?:com|org|net)(?![\w.-])")
_BASIC = re.compile(r"[Bb]asic[ \t]{1,8}([A-Za-z0-9+/]{8,}+={0,2})")
# A PIN, and the four groups of letters of an app password.
_CODES = re.compile(
    r"(?:PIN|[Pp]ass(?:code|word))\b(?:[^\n\d.]|\.(?=\w)){0,40}?(?: is|[:=]) ?[\"'`]?"
    r"(?:(\d{6,12})(?![\w-]|[.,]\d| [a-z])|([A-Za-z]{4}(?:[ -][A-Za-z]{4}){3})\b)"
)
_RECOVERY_CODE = re.compile(
    r"(?i:(?:recovery|backup) codes?)\b[^\n:]{0,40}+:[\s`*-]{1,12}+(?=[\w-]{0,12}\d)"
    r"([A-Za-z0-9]{4,6}[ -][A-Za-z0-9]{4,6}|[0-9a-f]{8,12})(?![\w/-]|\.\w)"
)
_SEED_PHRASE = re.compile(
    r"(?:[Mm]nemonic|MNEMONIC|[ _](?:phrase|PHRASE))[^\n:=]{0,30}?(?:[:=]| is)\s{0,4}[\"'`]?"
    r"((?:(?!(?:the|and|for|with|that) )[a-z]{3,8} ){11,23}[a-z]{3,8})\b"
)
_COMMANDS = (
    re.compile(r"curl [^\n]{0,200}?(?<= )(?:-u ?|--user[ =])[\"']?[^\s:]{0,80}+:([^\s\"'`]{1,256})"),
    re.compile(r"(?:mysql|mariadb)[^\n]{0,200}? -p[\"']?([^\s\"'`]{1,256})"),
    re.compile(
        r"(?:sshpass| login|redis-cli|mongo|ldap|sqlcmd|ipmitool|zip|mosquitto)[^\n]{0,120}? -[pPaw] [\"']?"
        r"([^\s\"'`]{1,256})"
    ),
    re.compile(r"smb[^\n]{0,120}? -U ?[\"']?[^\s%]{1,80}+%([^\s\"'`]{1,256})"),
    # A line of .pgpass, known by PostgreSQL's ports.
    re.compile(r":[56]43\d:[\w*.-]{1,63}+:[\w*.@-]{1,63}+:([^\s\"'`]{1,256})"),
)
# A user and a password side by side: as two arguments, before an address, and as people write down a login.
_LOGINS = (
    re.compile(
        r"(?i:auth|login|credentials?)(?: ?= ?)?\( ?[\"'][^\s\"']{1,80}+[\"'], ?[\"']([^\s\"']{1,256}+)[\"']"
    ),
    re.compile(
        r"(?<![^\s\"'`=])(?!sips?:|mailto:|ssh:)\w{1,64}+[:/]([^\s/:@\"'`]{1,256}+)"
        r"@(?:tcp\(|//|(?!sha\d)[\w.-]{1,253}+:\d{2,5}\b)"
    ),
    re.compile(r"@[\w-]{1,63}+\.[\w.-]{2,190}+`? / `?([^\s\"'`@]{1,256}+)(?!@)"),
)


def find(context: Context) -> Iterator[Span]:
    text = context.text
    for match in _URL_PASSWORD.finditer(text):
        if _is_url_password(match[1], bool(_EXAMPLE_HOST.match(text, match.end()))):
            yield *match.span(1), "password in a URL"
    for match in _BASIC.finditer(text):
        if _is_basic_pair(match[1]):
            yield *match.span(1), "Basic credential"
    for command in _COMMANDS:
        for match in command.finditer(text):
            if is_password(match[1]):
                yield *match.span(1), "password in a command"
    for login in _LOGINS:
        for match in login.finditer(text):
            if is_password(value := _trimmed(match[1])):
                yield match.start(1), match.start(1) + len(value), "password beside a user"
    for match in _CODES.finditer(text):
        if not is_placeholder(value := match[1] or match[2]) and (match[1] or is_generated(value)):
            yield match.end() - len(value), match.end(), "password"
    for match in _RECOVERY_CODE.finditer(text):
        if not is_placeholder(match[1]):
            yield *match.span(1), "recovery code"
    for match in _SEED_PHRASE.finditer(text):
        yield *match.span(1), "seed phrase"
    yield from _after_labels(text)
    for start, value, heading in context.cells:
        label = _LABEL.search(heading.lower())
        if (
            label
            and label.end() == len(heading)
            and len(label["password"] or "") > 4
            and is_password(value[:256])
        ):
            yield start, start + len(value), "password"


def _after_labels(text: str) -> Iterator[Span]:
    found_until = 0
    # The one letter whose lower case is longer would shift every place after it.
    labels = list(_LABEL.finditer(text.replace("İ", "i").lower()))
    for index, label in enumerate(labels):
        # A value full of further labels is a list of settings. Judging each tail of it would be slow.
        limit = labels[index + 5].end() if index + 5 < len(labels) else len(text)
        if label.start() >= found_until and (span := _value_after(label, text, limit)):
            found_until = span[1]
            yield span


def _is_url_password(value: str, at_example_host: bool) -> bool:
    # A plain word, at a host reserved for documentation, only shows where the password goes.
    if at_example_host and re.fullmatch("[a-z]{1,10}", value):
        return False
    return len(value) >= 4 and not is_placeholder(value) and not re.fullmatch(r"\d{1,5}[?#,].*", value)


def _is_basic_pair(value: str) -> bool:
    try:
        decoded = base64.b64decode(value + "==").decode()
    except ValueError:
        return False
    user, colon, password = decoded.partition(":")
    return bool(colon) and decoded.isprintable() and not is_placeholder(password or user)


def _value_after(label: re.Match[str], text: str, limit: int) -> Span | None:
    for form in (_ASSIGNED, _IN_XML, _IN_PROSE, _IN_RECORD):
        if match := form.match(text, label.end()):
            break
    else:
        return None
    parts = match.groupdict()
    quoted = parts.get("quoted") is not None
    start = match.start("quoted" if quoted else "bare")
    value = parts["quoted"].rstrip("\\") if quoted else _trimmed(parts["bare"])
    if start + len(value) > limit:
        return None
    before = text[max(0, label.start() - 24) : label.start()]
    word = text[label.start() : label.end()]
    if before.endswith(":") and "arn:" in text[max(0, label.start() - 80) : label.start()]:
        return None
    if form is _IN_RECORD and not (word.isupper() or re.search(r"[\w\"'/]$", before)):
        return None
    in_environment = word.isupper() and parts.get("sign") == "=" and text[label.end()] == "="
    # `pass` is also a verb and a test result, and PWD a folder.
    glued = bool(re.search(r"[_.-]$", before)) or (word[0].isupper() and before[-1:].isalpha())
    short = word.lower() in {"pass", "pw", "pwd"}
    doubtful = (
        short and not glued and (form is _IN_PROSE or parts.get("sign") == "|" or before[-1:].isalpha())
    )
    if label["password"] and not doubtful:
        if form is _IN_PROSE:
            found = _is_password_in_prose(value, parts["verb"] or "", parts["quote"] in {'"', "'"})
        else:
            literal = (in_environment or parts.get("quote") in {'"', "'"}) and (glued or not short)
            literal = literal and (form is not _IN_RECORD or word.isupper())
            found = _is_passphrase(value) if " " in value else is_password(value, literal)
        return (start, start + len(value), "password") if found else None
    names_a_secret = word.lower().startswith("secret") or bool(_SECRET_KIND.search(before))
    is_setting = form is not _IN_PROSE and (names_a_secret or (in_environment and "KEY" not in word))
    if is_setting and not label["password"] and _is_chosen_secret(value):
        return start, start + len(value), "secret"
    return None


def _trimmed(value: str) -> str:
    """An unquoted value without the punctuation of the sentence, query or code around it."""
    return _NEXT_FIELD.split(value, maxsplit=1)[0].removesuffix("**").rstrip(".,;:)]}\\")


def _is_password_in_prose(value: str, verb: str, quoted: bool) -> bool:
    has_verb = bool(verb)
    if " " in value:
        return has_verb and _is_passphrase(value)
    # The model of names knows only English, so a word of another language can look generated.
    if verb.endswith((" ist", " est", " es")) and value.isalpha() and value.islower() and not quoted:
        return False
    if not is_password(value):
        return has_verb and (is_password(value, quoted) or _is_passphrase(value.replace("-", " ")))
    # A ticket, a version or "argon2-hashed" can follow the word as well.
    if re.fullmatch(r"[A-Z]+-\d+|\(.*|[\w.+]+(?:[-/][a-z]+)+|\W?[\d.-]+\w?", value):
        return is_generated(value) and len(value) >= 16
    return has_verb or (len(value) >= 8 and bool(re.search(r"\d", value)) and "=" not in value.rstrip("="))


def _is_passphrase(value: str) -> bool:
    """Whether the value is four or more words that do not read as a message."""
    words = value.split(" ")
    grammar = {"the", "must", "not", "and", "for", "from", "with", "password", "was", "are", "should", "see"}
    return (
        len(words) >= 4
        and all(len(word) >= 3 and word.isalnum() and word.isascii() for word in words)
        and not words[0].endswith("ed")
        and not grammar.intersection(value.lower().split(" "))
        and not is_placeholder(value)
    )


def _is_chosen_secret(value: str) -> bool:
    """Whether the value looks like a secret that a person made up, and not like the name of one."""
    if " " in value or (re.fullmatch(r"[\w+/=.~-]{16,}", value) and is_generated(value)):
        return False  # The rule for generated strings weighs these.
    if len(value) < 10 or re.fullmatch(r"[a-z]+\d?(?:[-/:.][a-z]*\d{0,2})+", value):
        return False
    return is_password(value) and not re.fullmatch(r"[A-Za-z_]+\d{0,3}[A-Z][A-Za-z]+", value)
