"""Definitions in the languages whose blocks are in braces."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from carnet.evidence.symbols import statements
from carnet.evidence.symbols.definition import Definition
from carnet.evidence.symbols.languages import Language
from carnet.evidence.symbols.statements import Statement
from carnet.evidence.symbols.tokens import Token

# The patterns here are matched against a `statements.heading`.
_NAME = r"(?!\d)[\w$]+"
_PATH = rf"{_NAME}(?: (?:::|\.|\\) (?:~ )?{_NAME})*"
_MODIFIERS = r'(?:(?:\w+|@|"|(?<=pub |ate |nal )\(\)) )*'
_NOT_NAMES = frozenset(
    "if else for foreach while switch catch return throw new using import package friend goto "  # noqa: SIM905
    "static_assert decltype sizeof alignas __attribute__ __declspec noexcept requires void const".split()
)
_UNNAMED_BLOCK = re.compile(r'(?:extern "|namespace|(?:\w+ )*companion object) \{\} ')
_MACRO = re.compile(r"^[ \t]*#[ \t]*define[ \t]+(\w+)(?:.*\\\n)*", re.M)

Kind = Literal["file", "type", "list", "function"]
"""What a block is. A "list" has members with commas between them."""


@dataclass(frozen=True)
class _Heading:
    name: str
    opens: Kind
    """What its own braces are."""
    is_secondary: bool = False


@dataclass(frozen=True)
class _Block:
    kind: Kind = "file"
    names: tuple[str, ...] = ()
    is_local: bool = False


def definitions(tokens: Sequence[Token], language: Language, text: str) -> Iterator[Definition]:
    yield from _in_block(tokens, language, _Block())
    if language.lexer == "cpp":
        line, seen = 1, 0
        for macro in _MACRO.finditer(text):
            line, seen = line + text.count("\n", seen, macro.start()), macro.start()
            yield Definition((macro[1],), line, line + macro[0].count("\n"), is_secondary=True)


def _in_block(tokens: Sequence[Token], language: Language, block: _Block) -> Iterator[Definition]:
    for statement in statements.split(tokens, language, at_commas=block.kind == "list"):
        text = statements.heading(statement)
        if language.lexer == "go" and text in ("const () ", "var () ", "type () "):
            yield from _in_block(statement[1].inner, language, replace(block, kind="type"))
            continue
        if _UNNAMED_BLOCK.match(text):
            braces = next(token for token in statement if token.text == "{}")
            inside = replace(block, kind="type") if block.kind == "list" else block
            yield from _in_block(braces.inner, language, inside)
            continue
        heading = _heading(statement, text, language, block.kind)
        names = block.names
        if heading:
            own = tuple(re.split(r"::|\.|\\", heading.name.replace(" ", "")))
            # `void IDisposable.Dispose()` belongs to the class that it stands in.
            is_member = block.kind in ("type", "list") and heading.opens == "function"
            names += own[-1:] if is_member else own
            # In these languages, a method without a body is an overload in its own right.
            has_abstract = language.lexer in ("java", "csharp", "kotlin", "swift") and is_member
            is_secondary = heading.is_secondary and not has_abstract
            lines = statement[0].first, statement[-1].last
            yield Definition(names, *lines, block.is_local, is_secondary)
            if text.startswith("typedef ") and (
                tag := re.search(rf"(?:struct|union|enum) ({_NAME}) {{}}", text)
            ):
                yield Definition((*block.names, tag[1]), *lines, block.is_local, is_secondary=True)
        for before, token in zip([None, *statement], statement, strict=False):
            if token.inner:
                kind = _kind_of(token, before, heading, language)
                inside = _Block(kind, names, block.is_local or kind == "function")
                yield from _in_block(token.inner, language, inside)


def _kind_of(brackets: Token, before: Token | None, heading: _Heading | None, language: Language) -> Kind:
    """What the inside of a pair of brackets is."""
    opens = heading.opens if heading else "function"
    if brackets.text != "{}":
        # The parameters of a Kotlin class are its properties.
        return "list" if language.lexer == "kotlin" and opens != "function" else "function"
    is_object = before is None or before.text in ("=", ":", ",", "default", "return")
    return "list" if opens == "function" and language.lexer == "javascript" and is_object else opens


def _heading(statement: Statement, text: str, language: Language, within: Kind) -> _Heading | None:
    if language.lexer == "go" and (found := re.match(rf"func \(\) ({_NAME}) \(\)", text)):
        receiver = [token.text for token in statement[1].inner if token.text.isidentifier()]
        return _Heading(".".join([*receiver[-1:], found[1]]), "function")
    if language.lexer == "rust" and re.match(r"(?:unsafe )?impl ", text):
        names = re.findall(_NAME, re.split(r" where | \{\}", text)[0])
        return _Heading(names[-1], "type", is_secondary=True)
    if heading := _by_keyword(text, language):
        return heading
    if within == "function":
        return None
    if language.has_type_first and (heading := _type_first(statement, text, within)):
        return heading
    return _without_keyword(text, language, within)


def _by_keyword(text: str, language: Language) -> _Heading | None:
    """`class Pool`, `fn close`, `const LIMIT`."""
    if text.startswith(("import ", "use ", "using ", "friend ", "typedef ", "if ", "guard ", "while ")):
        return None
    keywords = f"{language.types}|{language.others}" if language.others else language.types
    name = rf"(?!(?:{keywords}|extends|implements) )({_PATH})"
    if language.lexer == "cpp":  # `struct pool *open() {}` is a function, and a macro may precede a name.
        pattern = rf"(?:\w+ |\(\) )*?({keywords}) (?:\w+ (?:\(\) )?)*?{name} (?:final )?(?:: [^{{]*)?\{{\}}"
    else:
        pattern = rf"{_MODIFIERS}?({keywords}) (?!(?:unsafe|async|extern) )(?:\? \. )?{name} "
    if not (found := re.match(pattern, text)):
        return None
    keyword, has_body = found[1], "{} " in text
    if not re.fullmatch(language.types, keyword):
        name = found[2]
        if language.lexer == "php" and (typed := re.search(rf"const \w+ ({_NAME}) =", text)):
            name = typed[1]
        return _Heading(name, "function", keyword.startswith("f") and not has_body and "= " not in text)
    if keyword in ("namespace", "mod", "module"):
        return _Heading(found[2], "file", is_secondary=True)
    has_commas = "enum " in found[0] or (language.lexer == "rust" and keyword != "trait")
    is_list = has_commas and language.lexer not in ("swift", "php")
    return _Heading(found[2], "list" if is_list else "type", keyword == "extension")


def _type_first(statement: Statement, text: str, within: Kind) -> _Heading | None:
    """`int size() {}`, `Pool::~Pool() {}`, `static int LIMIT = 3;`, `int Size { get; }`, `typedef`."""
    if alias := re.match(rf"(?:template )?using ({_NAME}) = ", text):
        return _Heading(alias[1], "function")
    if text.partition(" ")[0] in ("using", "import", "package", "friend", "return"):
        return None
    if operator := re.search(rf"((?:{_NAME} :: )*operator (?:\(\) |[^(]+))\(\) ", text.partition("{}")[0]):
        return _Heading(operator[1], "function", "{} " not in text and "=> " not in text)
    declared = re.split(r" (?:=>?|;|,|:|where) ", text)[0] + " "
    is_typedef = text.startswith("typedef ")
    if not is_typedef:
        declared = declared.partition("{} ")[0]
    for parentheses, after in pairwise(statement):  # `int (*handler)(int);`
        inner = [token.text for token in parentheses.inner[:3]]
        if parentheses.text == after.text == "()" and len(inner) == 2 and inner[0] == "*":
            return _Heading(inner[1], "function")
    calls = [
        found[1]
        for found in re.finditer(rf"(?<![\w$])((?:~ )?{_PATH}) \(\) ", declared)
        if found[1] not in _NOT_NAMES and found[1] not in ("public", "private", "static", "internal", "async")
    ]
    if calls:  # A name in capitals, or with two underscores, is more likely a macro beside the function.
        name = next((each for each in calls if not each.isupper() and not each.startswith("__")), calls[0])
        return _Heading(name, "function", "{} " not in text and "=> " not in text and within != "list")
    field = re.search(rf"\S (?<!:: )({_PATH}) (?:\[\] )*$", declared)
    if not field or field[1] in _NOT_NAMES:
        return None
    is_forward = re.fullmatch(rf"extern .*|(?:template )?(?:class|struct|union|enum) {_NAME} ; ", text)
    opens: Kind = "list" if text.startswith("typedef enum ") else "type" if is_typedef else "function"
    return _Heading(field[1], opens, bool(is_forward) or (is_typedef and "{} " not in text))


def _without_keyword(text: str, language: Language, within: Kind) -> _Heading | None:
    """A member that is known by where it stands, or what JavaScript assigns to a property."""
    if language.lexer == "javascript":
        assigned = re.match(
            rf"(?!module \. exports =)(?:module \. )?(?:exports \. |(?={_NAME} \.))({_PATH}) = ", text
        )
        if assigned:
            return _Heading(assigned[1].replace(" . prototype", ""), "function")
        pattern = rf"(?:\w+ )*(?:\* )?((?:# )?{_NAME}) (?:[?!] )?(?:\(\)|[=:;,]|$)"
    elif language.lexer == "php":
        pattern = r"[^=$]*\$(\w+) [=;,]"
    elif language.lexer in ("swift", "kotlin") and within == "type":
        pattern = r"(?:\w+ )*(init|deinit|subscript|constructor) "
    elif within == "list" or language.lexer == "go":
        pattern = rf"(?:pub (?:\(\) )?)?({_NAME}) "
    else:
        return None
    if within == "file" or not (found := re.match(pattern, text)):
        return None
    has_members = re.match(rf"{_NAME} (?:struct|interface) ", text)
    is_signature = "() " in text and not re.search(r"\{\} |=>? ", text)
    return _Heading(found[1], "type" if has_members else "function", is_signature)
