"""Definitions in Python, Ruby and shell, where a block ends with its indentation."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from carnet.evidence.symbols.definition import Definition
from carnet.evidence.symbols.languages import Language
from carnet.evidence.symbols.tokens import Token

# Each is matched against a line's tokens, with spaces between them.
_HEADINGS = {
    "python": r"class (?P<type>\w+)|(?:async )?def (?P<function>\w+)"
    r"|(?:type )?(?!(?:else|try|finally|except|lambda) )(?P<value>\w+) (?:\[\] (?=\[))?[=:] ",
    "ruby": r"(?:class|module) (?P<type>\w+(?: :: \w+)*)"
    r"|(?:\w+ )?def (?:\w+ \. )?(?P<function>\w+(?: [?!]| =(?= \())?)|(?P<value>[A-Z]\w*) = ",
    "bash": r"(?:function |(?=[^()=]+ \( \)(?: [{(]|$)))(?P<function>\w+(?: (?:[-.:]|::) \w+)*)"
    r"|(?:(?:export|readonly|declare) (?:- \w+ )*)?(?P<value>\w+) =",
}
_GOES_ON = {"ruby": ("rescue", "ensure", "else"), "bash": ("{",), "python": ()}
_CLOSERS = {"ruby": ("end", "}", "]", ")"), "bash": ("}", ")"), "python": ()}

Line = list[Token]


def definitions(tokens: Sequence[Token], language: Language) -> Iterator[Definition]:
    # Ruby's `private` is often indented less than the methods around it.
    lines = [line for line in _lines(tokens) if len(line) > 1 or line[0].text not in ("private", "protected")]
    heading = re.compile(_HEADINGS[language.lexer])
    around: list[tuple[Definition, bool]] = []  # Each with whether it is a function.
    for number, line in enumerate(lines):
        if not (found := heading.match(" ".join(token.text for token in line[:30]))):
            continue
        while around and around[-1][0].last < line[0].first:
            around.pop()
        is_local = any(is_function for _, is_function in around)
        kind = found.lastgroup or ""
        if kind == "value" and is_local:
            continue
        start = number
        while start and lines[start - 1][0].text == "@" and language.lexer == "python":
            start -= 1
        is_overload = any(each[-1].text == "overload" for each in lines[start:number])
        names = (*(around[-1][0].names if around else ()), *found[kind].replace(" ", "").split("::"))
        last = _last_line(lines, number, language)
        definition = Definition(names, lines[start][0].first, last, is_local, is_overload)
        around.append((definition, kind == "function"))
        yield definition


def _lines(tokens: Sequence[Token]) -> list[Line]:
    """Lines that a bracket, a string or a backslash joins count as one."""
    lines: list[Line] = []
    for token in tokens:
        if lines and (token.first == lines[-1][-1].last or lines[-1][-1].text == "\\"):
            lines[-1].append(token)
        else:
            lines.append([token])
    return lines


def _last_line(lines: Sequence[Line], heading: int, language: Language) -> int:
    column, last = lines[heading][0].column, lines[heading][-1].last
    for number in range(heading + 1, len(lines)):
        first = lines[number][0]
        is_here_document = first.text == '"' and language.lexer != "python"
        if first.column <= column and not (is_here_document or first.text in _GOES_ON[language.lexer]):
            is_closer = first.column == column and first.text in _CLOSERS[language.lexer]
            return lines[number][-1].last if is_closer else last
        last = lines[number][-1].last
    return last
