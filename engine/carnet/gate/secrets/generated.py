"""A generated-looking string is a secret unless something explains it. The nearest cue decides."""

import base64
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from carnet.gate.secrets import words
from carnet.gate.secrets.context import Context
from carnet.gate.secrets.placeholders import is_placeholder
from carnet.gate.secrets.rules import BY_CUE, BY_PREFIX, UNSURE, Span
from carnet.gate.secrets.trigrams import is_generated, is_hex

_TOKEN = re.compile(r"[A-Za-z0-9_+/][\w+/~.%-]{11,}+={0,2}(?!=)", re.A)
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.I)
_WORD = r"(?:[a-z]{1,12}+|[A-Z]{1,12}+|[A-Z][a-z]{2,12}+)\d{0,3}+|\d{1,14}+"
_PREFIX = re.compile(rf"(?:(?:{_WORD})[_.~+-]{{1,2}}+)*+")
_SUFFIX = re.compile(rf"(?:[_.~+-](?:{_WORD})){{1,6}}$")
_FILE_OR_HOST = re.compile(r"\.[a-z][a-z0-9]{1,7}$")
_OPENPGP_ID = re.compile(r"(?:0x)?(?:[0-9A-F]{16}|[0-9A-F]{40})")
_OPENPGP_CUE = re.compile(r"(?<![\w-])(?<!api )keys?\W{0,3}(?:to )?$|gpg|pgp", re.I)
_ABOUT_COMMITS = re.compile(r"\b(?:fix|merge|regress|bug|bisect|broke|refactor)|/[\w-]+:$", re.I)
_HAS_CREDENTIALS = re.compile(
    r"(?:account|user|project|database|cluster|team|org|workspace|deploy\w*|release|build"
    r"|test)\W*(?:is\W*)?$",
    re.I,
)
_HASH_LENGTHS = (40, 56, 64, 96, 128)

# Formats that are public by their shape.
_PUBLIC_SHAPE = re.compile(
    r"AAAA[BCEG][23n][NVr]|MI[IG][A-Za-z0-9+/]|MFkw|MCow|LS0tLS1CRUdJTiB(?:DRVJU|QVUJM)|age1|ssh-|sha\d+-"
    r"|pk[_.](?:live|test|eyJ)|(?:pub|public|phc)[_-]|WebKitFormBoundary|0x[0-9a-fA-F]{40}$|Qm\w{44}$|baf[yk]"
    r"|(?:bc1|npub1|did%3A)\w|6L[\w-]{38}$|00-[0-9a-f]{32}-|.*\.apps\.googleusercontent|_Z[NSTL\d]|iVBOR"
    r"|R0lGOD"
)
# Ids that are known by their shape. A credential word still overrules them.
_ID_PREFIX = re.compile(
    r"(?:acct|asst|ch|chatcmpl|cmpl|conv|cs|cus|dpl|evt|fc|ftjob|in|inv|ord|pi|pm|po|prj|prod|proj|re|resp"
    r"|rs|sess"
    r"|seti|si|srv|sub|toolu|tr|txn|usr|vs|we|wf|ws)_(?:(?:test|live)_)?|(?:chatcmpl|ftjob)-"
)
_ID_SHAPE = re.compile(
    r"[A-Z]{2}[0-9a-f]{32}|1[\w-]{43}|0[0-9A-HJKMNP-TV-Z]{25}|01[A-Za-z0-9]{22}|c[a-z0-9]{24}"
    r"|I[0-9a-f]{40}|A[CGINR][\dA-Z]{18,19}"
)
_PUBLIC_BEFORE = re.compile(
    r"(?:\barn:aws\S*|;base64,|clid=|utm_\w+=|ENC\[\S*|\$(?:2[aby]|argon2\w+|scrypt|pbkdf2[\w-]*|[156y]"
    r"|apr1)\$\S*|\w@|SHA256:"
    r"|\"kty\".*\"[nxy]\": ?\"|[Mm]essage-?[Ii][Dd]\S*|^carnet: \{.*)$"
)
_PUBLIC_BLOCK = re.compile(
    r"-----BEGIN (?![A-Z ]{0,30}PRIVATE)[A-Z0-9 ]{1,40}-----(?:\s|\\n|[A-Z]\w{1,20}+: [^\n]{0,80}+)*+"
    r"(?:[A-Za-z0-9+/=]{16,}+(?:\s|\\n)*+)*+"
)
_STAMP = re.compile(r"^carnet: .*", re.M)
_WORD_BREAK = re.compile(r"[_-]|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=\w)\.(?=\w)")
_OTHER_VALUE = re.compile(r"(?<![A-Za-z0-9])(?=[A-Za-z]{0,40}\d)[A-Za-z0-9]{16,}+")
_REFERENCE = re.compile(
    r"\b(?:in|at|by|from|since|see|of|after|before|on|for|until|per) [`(\[]?$|\(`?$", re.I
)
_URL = re.compile(r"(?:://|\bwww\.)[^\s\"'<>`]*$")
_SECRET_IN_URL = re.compile(
    r"(?:/v\d/|/bot\d*:?|[?&]code=|/(?:ping|push|invite|reset|trigger)(?:/|\?\w+=)"
    r"|/reset\S*/|(?:(?:ping|hooks?)\.[\w.]+|/(?:web)?hooks?)/(?:\w+/){0,3})$"
)
_ADJACENT = re.compile(r"[ `\"'#/(*]{0,4}|:")
_HOST = re.compile(
    r"(?:(?<=://)|(?<=@))[\w.-]++|(?<![\w.-])[\w.-]{1,60}\.(?:com|org|net|io|test|example|internal)\b"
)
_BACK_REFERENCE = re.compile(r"[\W\d]*(?:is|as|was|ist|est|es)\b|[`\"',;]* *(?:[(#|—=]|//|<-|[^ -~])")


def find(context: Context) -> Iterator[Span]:
    text = context.text
    searched = _PUBLIC_BLOCK.sub(lambda block: " " * len(block[0]), text)
    # The ids, commits and marks of Carnet's own stamp are hexadecimal. Its free text is screened apart.
    searched = _STAMP.sub(lambda line: re.sub("[0-9a-f]", " ", line[0]), searched)
    for token in _TOKEN.finditer(searched):
        for start, value in _values(text, token):
            if rule := _judge(context, start, value):
                yield start, start + len(value), rule


def _values(text: str, token: re.Match[str]) -> Iterator[tuple[int, str]]:
    """The token itself if it could be base 64, and else each part of it as a path."""
    whole = token[0].rstrip(".")
    if re.fullmatch(r"[0-9a-f]{7,40}\.{2,3}[0-9a-f]{7,40}", whole):  # A range of commits.
        return
    if _PUBLIC_SHAPE.match(whole[:100]) or (whole.isalpha() and not is_generated(whole)):
        return
    is_path = (
        "." in whole
        or whole.startswith("//")
        or re.search(r"(?:^|/)(?:[a-z_-]{4,}|v\d)/|^/[a-z]+/", whole[:200])
    )
    if "/" in whole and (not is_path or whole.endswith("=")) and is_generated(whole) and _is_mixed(whole):
        yield token.start(), whole
        return
    for part in re.finditer("[^/]{12,}", whole):
        if not _PUBLIC_SHAPE.match(part[0][:100]):
            yield token.start() + part.start(), part[0]


def _is_mixed(value: str) -> bool:
    return len(re.findall("[a-z][A-Z0-9]|[0-9][A-Za-z]", value)) >= 3 and not (
        value.islower() or value.isupper()
    )


def _split(value: str) -> tuple[str, str]:
    """The words that begin the value, and its generated part, which is empty if it has none."""
    if uuid := _UUID.search(value):
        return value[: uuid.start()], uuid[0]
    prefix = value[: match.end()] if (match := _PREFIX.match(value)) else ""
    body = _SUFFIX.sub("", value[len(prefix) :][:512].rstrip("="))
    longest = max(re.split(r"[_.~+/%-]", body), key=len)
    if value.count(".") >= 2 and not (len(longest) >= 16 and is_generated(longest)):  # A qualified name.
        return "", ""
    if is_hex(longest) and len(longest) >= 16 and len(body) < 2 * len(longest):
        return prefix, longest
    if (len(longest) >= 12 or _is_mixed(body)) and (
        is_generated(body) or (is_hex(longest[:32]) and len(longest) >= 32)
    ):
        return prefix, body
    # Groups of a few characters, as in a licence key.
    if re.fullmatch(r"(?:\d{4,8}-){5,}\d{4,8}", value):
        return "", value
    if re.fullmatch(r"(?:[A-Z0-9]{4,8}-){3,}[A-Z0-9]{4,8}|(?:[a-z0-9]{4,6}-){3,}[a-z0-9]{4,6}", value):
        return "", value if len(re.findall(r"[A-Za-z]\d", value)) >= 2 or is_generated(value) else ""
    return "", ""


@dataclass(frozen=True)
class _Value:
    prefix: str
    body: str
    before: str
    after: str
    url: str
    """The start of the URL that holds the value, if one does."""

    @property
    def is_hash(self) -> bool:
        return is_hex(self.body) or bool(_UUID.fullmatch(self.body))


def _judge(context: Context, start: int, text: str) -> str | None:
    """The rule that refuses the text, or None if it is a name or is explained."""
    prefix, body = _split(text)
    if not body or is_placeholder(text[:512]):
        return None
    before, after = context.before(start), context.after(start + len(text))
    if _PUBLIC_BEFORE.search(before) or (_OPENPGP_ID.fullmatch(text) and _OPENPGP_CUE.search(before)):
        return None
    value = _Value(prefix, body, before, after, url[0] if (url := _URL.search(before)) else "")
    if _SECRET_IN_URL.search(value.url) or (before.endswith("://") and after.startswith("@")):
        return BY_CUE if len(body) >= (20 if value.is_hash else 16) else None
    cue, gap = _cue_for(value, context.heading(start))
    own, rest = _nearest(prefix)
    if own == "credential" and len(rest) > 7:  # A title, as in "fix-token-refresh-".
        own = "thing"
    words_between = len(re.findall(r"\w+", gap))
    if own == "public" or (cue == "public" and (words_between <= 1 or own != "credential")):
        return None
    if _is_name(text, value, own) and not (cue == "credential" and (value.url or not words_between)):
        return None
    if cue == "credential" and (len(body) >= 16 or (words_between <= 1 and not text.isalpha())):
        return None if _is_reference(value, gap) else BY_CUE
    if own == "credential" and len(body) >= 20:
        return BY_PREFIX
    if own == "thing" and (value.is_hash or len(body) < 32 or (len(body) == 32 and body.islower())):
        return None
    return _without_credential_word(value, cue == "thing" and _names_it(value, gap))


def _cue_for(value: _Value, heading: str) -> tuple[str, str]:
    """The kind of the cue that decides, and the text between it and the value."""
    cue, gap = _nearest(value.url or value.before)
    if (column := _nearest(heading)[0]) and not (column == "thing" and cue):
        return column, ""
    if value.url and cue in ("", "thing"):
        outside, between = _nearest(value.before.removesuffix(value.url))
        if outside == "public" or (outside == "thing" and not cue):
            return outside, between
    if cue in ("", "thing") and (following := _cue_after(value.after)):
        return following, ""
    return cue, gap


def _is_name(text: str, value: _Value, own_cue: str) -> bool:
    """Whether the value is the name of a file or a host, or an id with a well-known prefix."""
    if _FILE_OR_HOST.search(text) and (value.is_hash or len(value.body) < 36):
        return True
    if _ID_PREFIX.fullmatch(value.prefix):
        return len(value.body) < 32 or value.prefix.startswith(("cs_", "resp_"))
    return value.is_hash and not own_cue and len(re.findall("[A-Za-z]{3,}-", value.prefix)) >= 2


def _is_reference(value: _Value, gap: str) -> bool:
    """ "Fixed token refresh in" is followed by a commit, and not by the token."""
    if not value.is_hash or value.url:
        return False
    if value.prefix:
        return value.prefix.count("-") > 2
    is_distant = len(re.findall(r"\w+", gap)) > 2 and not re.search(r"(?:[:=>→—]|\bis|\bto)\W*$", gap)
    if len(value.body) == 40 and _ABOUT_COMMITS.search(value.before):
        return True
    return bool(len(value.body) < 16 or _REFERENCE.search(value.before)) or (
        is_distant and len(value.body) in (36, 40)
    )


def _names_it(value: _Value, gap: str) -> bool:
    """Whether a noun explains the value. Few ids are as long as a key, so a long one needs it close."""
    if value.is_hash or len(value.body) <= 30 or (value.url and len(value.body) != 32):
        return True
    is_close = _ADJACENT.fullmatch(gap) or (
        re.fullmatch(r"\W*(?:is\W*)?", gap) and not _HAS_CREDENTIALS.search(value.before)
    )
    return bool(is_close) and len(value.body) <= 44


def _without_credential_word(value: _Value, is_named: bool) -> str | None:
    prefix, body = value.prefix, value.body
    in_path = value.before.endswith(("/", "\\")) or value.after.startswith(("/", "\\"))
    is_address = value.after.startswith("@") or (in_path and (value.is_hash or not value.url))
    is_id = _ID_SHAPE.fullmatch(prefix + body) or _ID_SHAPE.fullmatch(body)
    if len(body) < (24 if in_path else 20) or is_address or is_id:
        return None
    has_prefix = not value.url and re.fullmatch(r"(?:[A-Za-z][A-Za-z0-9]{0,9}[_.~-]){1,3}", prefix)
    if has_prefix and len(body) >= 32 and not value.is_hash:
        return BY_PREFIX
    if is_named:
        return None
    if value.is_hash and has_prefix:
        return UNSURE if len(body) >= 32 else None
    if value.is_hash:
        is_usual = len(body.removeprefix("0x")) in _HASH_LENGTHS or len(body) < 32 or "-" in body
        return None if is_usual or prefix or _REFERENCE.search(value.before) else UNSURE
    return None if _is_encoded_text(body) or not re.search(r"\d|(?:[a-z][A-Z].*){4}", body[:256]) else UNSURE


def _nearest(before: str) -> tuple[str, str]:
    """The kind of the last cue in the text, and what follows that cue."""
    plain = _WORD_BREAK.sub(" ", _OTHER_VALUE.sub("§", _HOST.sub("", before))).lower()
    cues = list(_cues().finditer(plain)) if plain else []
    if not cues:
        return "", ""
    last = cues[-1]
    if not _ADJACENT.fullmatch(plain, last.end()):
        last = next((cue for cue in reversed(cues) if cue.lastgroup != "thing"), last)
    gap = plain[last.end() :]
    # A cue that has had its value says little about the next one.
    if "§" in gap and not re.fullmatch(r"[\W\d]*(?:(?:and|or|to)\W*)?", gap.rpartition("§")[2]):
        return "thing" if last.lastgroup == "public" else "", gap
    return last.lastgroup or "", gap


def _cue_after(after: str) -> str:
    """As in "X is the deploy key", "X  # its id" and "echo X | docker login"."""
    if re.match(r" [ *]\S+\.\w+\s*$", after):  # A line of md5sum's output.
        return "public"
    return _nearest(after[:60])[0] if _BACK_REFERENCE.match(after) else ""


@cache
def _cues() -> re.Pattern[str]:
    # Compiled late, since most texts have nothing generated in them.
    credential = f"{words.PASSWORD}|{words.CREDENTIAL}"
    return re.compile(f"(?P<public>{words.PUBLIC})|(?P<credential>{credential})|(?P<thing>{words.THING})")


def _is_encoded_text(body: str) -> bool:
    """Whether the value is base 64 for a sentence or a record that names no credential."""
    try:
        text = base64.urlsafe_b64decode(body.partition(".")[0] + "==").decode()
    except ValueError:
        return False
    return bool(re.search(r'[ "]', text)) and _nearest(text)[0] != "credential"
