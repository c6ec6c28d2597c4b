"""The words by which a cue and a note are compared, and those that are too common to say anything."""

from __future__ import annotations

import re

from carnet.search.words import languages, tokens
from carnet.similarity.stems import UNSPACED, root, word_set

STOP = word_set(
    "a about after again all also am an and any are aren as at be because been before being both but by can "
    "cannot could d did didn do does doesn don each else for from had has have he her here him his how i if "
    "in into is isn it its just let ll m may me might more most much must my no nor not now of off ok okay "
    "on one only or other our out over please re s same she should so some still such t than thanks that "
    "the their them then there these they this those through to too under until up us ve very via was we "
    "were what when where whether which while who why will with without won would yes yet you your"
)
# They tell neither a program from an English word, nor one passage of a note from another.
COMMON = frozenset(
    map(
        root,
        word_set(
            "add always back bad better big call case change check code come create current default "
            "different done end error even every everything exist explain fail feature file find first fix "
            "get give go good got help instead issue keep know last later left like line list little long "
            "look make many mean name need never new next note nothing number old open part problem project "
            "put read real remove result return right run say see set show side something start step stop "
            "sure take tell test thing think time try turn two type update use user value want way well "
            "work write wrong"
        ),
    )
)
_PARTICLES = re.compile("[ぁ-ゖ]+|不[要能]|如果|之[前后]|[这那]个|什么|可以|应该|[的了吗吧呢是在和我你请把]")
"""Japanese endings and particles, which are in hiragana, and the commonest small words of Chinese."""
_LETTERS = re.compile(r"(?<![\w./-])[^\W\d_]+(?![\w/-]|\.\w)")
_PLAIN = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]+")
_PLAIN_ASCII = re.compile(r"\w+", re.ASCII)
_ERROR_CODE = re.compile(r"[A-Z]{1,8}\d{3,5}")
_DIGIT = re.compile(r"\d")
_HYPHENATED = re.compile(r"(?<![\w-])(?:--[a-z]{2}[a-z0-9-]*+|[a-z]++(?:-[a-z]++){2,}+)(?![\w-])")
"""A long option, or a name of three parts or more such as `no-unused-vars`."""
_CODE_SHAPE = re.compile(
    r"[A-Za-z0-9]_+[A-Za-z]|[a-z][A-Z]|[A-Z]{2}[a-z]{2}|^[A-Z]{1,8}\d{3,5}$|^E[A-Z]{4,}$"
)


def terms(text: str) -> list[str]:
    """The roots of the words that bear meaning, with identifiers whole and in parts."""
    return [
        root(word)
        for word in tokens.words(text)
        if len(word) > 1 and word not in STOP and word[0].isalnum() and not word.replace(".", "").isdigit()
    ]


def without_grammar(text: str) -> str:
    """The text less the small words of other languages than English, which would all seem rare."""
    small = languages.stop_words(languages.of(languages.words(text)))
    return _LETTERS.sub(lambda word: "" if word[0].lower() in small else word[0], _PARTICLES.sub(" ", text))


def fixed_words(text: str) -> list[str]:
    """The words of a message that are the same each time: all but numbers and ids. Case is kept."""
    found = (_PLAIN_ASCII if text.isascii() else _PLAIN).findall(text)
    return [
        word for word in found if word.isalpha() or not _DIGIT.search(word) or _ERROR_CODE.fullmatch(word)
    ]


def identifiers(text: str) -> list[str]:
    """Its identifiers, error codes and hyphenated names."""
    return [*filter(is_code, fixed_words(text)), *_HYPHENATED.findall(text)]


def is_code(word: str) -> bool:
    """Whether it is shaped like an identifier or an error code: `load_user`, `KeyError`, `SC2317`."""
    return bool(_CODE_SHAPE.search(word)) and word not in ("ERROR", "ERRORS", "GitHub", "GitLab", "macOS")


def is_common(word: str) -> bool:
    """Whether a word in lower case is one that any note may have."""
    return word in STOP or root(word) in COMMON


def is_error_code(word: str) -> bool:
    """Such as `SC2317`, `E0063` or `ETXTBSY`."""
    return bool(_ERROR_CODE.fullmatch(word)) or (word.isalpha() and word.isupper() and is_code(word))
