"""Cutting a shell line into the commands that it runs. Nothing is expanded, and any text can be read."""

from __future__ import annotations

import re
from collections.abc import Iterator

from carnet.similarity.stems import word_set

Command = tuple[str, ...]
"""A program's name without its folder, and then its arguments."""

_LONGEST_LINE = 8_000
_MOST_COMMANDS = 24
_MOST_WORDS = 40
_HEREDOC = re.compile(r"""(?<!<)<<-?\s*+\\?(['"]?)([A-Za-z_]\w*+)\1""")
_TOKEN = re.compile(
    r"""(?P<skipped> \#[^\n]*+ | \d?[<>]&[\d-] | (?:\d?>>?|&>|<{1,3}+(?![\w -]++>))[ \t]*+[^\s;&|()]*+ )
      | (?P<end> [;&|()`\n] | \$\( )
      | (?: <[\w -]++> | '[^']*+' | "(?:[^"\\]|\\.)*+" | \\. | \$(?!\() | [^\s;&|()`<>$] )++""",
    re.VERBOSE | re.DOTALL,
)
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
_KEYWORDS = word_set("if then else elif while until do ! { } $")
_WRAPPERS = word_set("sudo time timeout env nohup nice exec command xargs npx bunx uvx stdbuf")
_RUNNERS = word_set("uv poetry pipenv pdm hatch bundle pnpm yarn go")
_INTERPRETER = re.compile(r"(?:ba|z|da)?sh|python[\d.]*|node|tsx|ts-node|ruby|perl|php|source")
_OPTIONS_WITH_A_FOLDER = {"git": ("-C", "-c"), "make": ("-C",), "npm": ("--prefix",)}
# They look at things, and are run so often that only a note about one of their options is worth a push.
_LOOKS = word_set(
    "ls cat head tail less grep rg ag find fd sed awk jq wc sort uniq cut tr echo printf pwd cd which type "
    "file stat tree diff test [ [[ true false sleep date basename dirname realpath du df ps nl tee read for "
    "done fi case esac export set exit"
)
_LOOKING_VERBS = word_set("status log diff show view list ls ls-files blame grep rev-parse help")


def commands(line: str) -> list[Command]:
    """Each command of the line, without variables, redirections, heredocs and wrappers such as `sudo`."""
    found = dict.fromkeys(each for words in _split(line) for each in _unwrapped(words[:_MOST_WORDS]))
    return list(found)[:_MOST_COMMANDS]


def only_looks(command: Command) -> bool:
    """Whether it is as harmless and common as `ls` or `git status`."""
    if command[0] == "sed":
        return not any(word.startswith(("-i", "--in-place")) for word in command)
    return command[0] in _LOOKS or not _LOOKING_VERBS.isdisjoint(command[1:3]) or "--help" in command


def _split(line: str) -> Iterator[list[str]]:
    words: list[str] = []
    for token in _TOKEN.finditer(_without_heredocs(line)[:_LONGEST_LINE].replace("\\\n", " ")):
        if token.lastgroup == "end":
            yield words
            words = []
        elif token.lastgroup != "skipped":
            words.append(token[0].strip("'\""))
    yield words


def _without_heredocs(line: str) -> str:
    if "<<" not in line:
        return line
    kept, end = [], ""
    for each in line[: 100 * _LONGEST_LINE].split("\n"):
        if end:
            end = "" if each.strip() == end else end
            continue
        kept.append(each)
        if opened := _HEREDOC.search(each[:_LONGEST_LINE]):
            end = opened[2]
    return "\n".join(kept)


def _unwrapped(words: list[str]) -> Iterator[Command]:
    """The command, and what it runs in turn: `uv run pytest` is also `pytest`."""
    while words and (words[0] in _KEYWORDS or _ASSIGNMENT.match(words[0])):
        words = words[1:]
    if not words or not (program := words[0].rpartition("/")[2].removesuffix(".exe")):
        return
    rest = words[1:]
    while rest and rest[0] in _OPTIONS_WITH_A_FOLDER.get(program, ()):
        rest = rest[2:]
    if program in _WRAPPERS:
        while rest and (rest[0].startswith("-") or rest[0][:1].isdigit()):
            rest = rest[1:]
        yield from _unwrapped(rest)
    elif _INTERPRETER.fullmatch(program) and rest:
        if program.endswith("sh") and rest[0] in ("-c", "-lc") and rest[1:]:
            yield from commands(rest[1])
        elif rest[0] == "-m" or not rest[0].startswith("-"):
            yield from _unwrapped(rest[1:] if rest[0] == "-m" else rest)
        else:
            yield (program, *rest)
    else:
        yield (program, *rest)
        if program in _RUNNERS and rest[:1] in (["run"], ["exec"]):
            yield from _unwrapped(rest[1:])
