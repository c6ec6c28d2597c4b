"""Finding the one definition that a name means, or else what to offer in its place."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

from carnet.errors import BadAnchor
from carnet.evidence.hashes import Source
from carnet.evidence.specs import Place
from carnet.evidence.symbols.definition import Definition
from carnet.evidence.symbols.languages import Language, language_of

LARGEST = 1 << 20
LONGEST_LINE = 10_000
_MOST_OFFERED = 8
_LONGEST_NAME = 200


def find(spec: str, place: Place, source: Source) -> Definition:
    """Raises `BadAnchor`, with candidates, unless the place's symbol means exactly one definition."""
    if (language := language_of(place.path)) is None:
        raise BadAnchor(spec, "names cannot be looked up in this kind of file, so give its lines")
    if not is_searchable(source):
        raise BadAnchor(spec, "the file or one of its lines is too long to look up names in, so give lines")
    defined = definitions(source.text(), language)
    found = matches(defined, place.symbol)
    if len(found) > 1 and place.lines:
        found = [each for each in found if each.first <= place.lines[0] <= each.last] or found
    if len(found) == 1:
        return found[0]
    cause = f"{len(found)} definitions have that name" if found else "the file does not define that name"
    offered = (found or _similar(defined, place.symbol))[:_MOST_OFFERED]
    raise BadAnchor(spec, cause, [spec_of(place.path, each, defined) for each in offered])


def is_searchable(source: Source) -> bool:
    """Pygments is slow on large and on minified files."""
    lengths = [len(line) for line in source.lines]
    return sum(lengths) <= LARGEST and max(lengths, default=0) <= LONGEST_LINE


@lru_cache(maxsize=8)
def definitions(text: str, language: Language) -> tuple[Definition, ...]:
    from carnet.evidence.symbols import braced, indented, tokens

    read = tokens.read(text, language)
    if language.is_indented:
        return tuple(indented.definitions(read, language))
    return tuple(braced.definitions(read, language, text))


def matches(defined: Sequence[Definition], symbol: str) -> list[Definition]:
    """The definitions that the name fits best. `close` fits `Pool.close`, unless there is a plain `close`."""
    names = _names(symbol)

    def rank(each: Definition) -> tuple[bool, ...]:
        is_constructor = each.names[-2:-1] == each.names[-1:]
        return each.names != names, each.is_local, is_constructor, each.is_secondary

    found = [each for each in defined if each.names[-len(names) :] == names]
    best = min(map(rank, found), default=None)
    return [each for each in found if rank(each) == best]


def spec_of(path: str, definition: Definition, defined: Sequence[Definition]) -> str:
    """A `files` entry that means this definition and no other. Overloads need their lines."""
    spec = f"{path}::{definition.name}"
    if matches(defined, definition.name) == [definition]:
        return spec
    return f"{spec}:{definition.first}-{definition.last}"


def _names(symbol: str) -> tuple[str, ...]:
    """`Pool::close()`, `Pool#close`, `Pool->close` and `(*Pool).close` all mean `Pool.close`."""
    if "operator" not in symbol or not re.search(r"\boperator\W", symbol):
        symbol = re.sub(r"^\(\*?(\w+)\)", r"\1", symbol)
        symbol = re.sub(r"(?<=\w)(?:#|->\$?)", ".", symbol).replace(".prototype.", ".").partition("(")[0]
    return tuple(re.split(r"::|\.|\\", symbol.replace(" ", "")))


def _similar(defined: Sequence[Definition], symbol: str) -> list[Definition]:
    """The definitions whose names are most like it. If none is, the outermost ones."""
    from difflib import get_close_matches

    usable = [each for each in defined if len(each.name) <= _LONGEST_NAME]
    wanted = _names(symbol[:_LONGEST_NAME])[-1].lower()
    names = {each.names[-1].lower() for each in usable}
    close = get_close_matches(wanted, names, _MOST_OFFERED)
    close += sorted(name for name in names if len(wanted) > 2 and wanted in name and name not in close)
    alike = [each for name in close[:_MOST_OFFERED] for each in usable if each.names[-1].lower() == name]
    outermost = sorted(usable, key=lambda each: (each.is_local, len(each.names), each.first - each.last))
    return alike or outermost
