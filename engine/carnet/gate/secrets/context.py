"""What stands around a value: the rest of its sentence, a label above it, or the heading of its column."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property

_REACH = 140
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)[.?](?:[ \t]+(?=[^\sa-z])|$)|。|\}, ?\{|/> ?<")
# What may come before a value on its line, if its label is on a line above.
_UNLABELLED = re.compile(r"[\W\d]*(?:(?:value|default|string)\W*)?", re.I)
_FILLER = re.compile(r"\s*(?:(?:```|~~~)\w*|(?:type|description|sensitive)\b.*)?\s*")
_INTRODUCTION = re.compile(
    r"(?:[:：=(\\{]|[:=] [|>][+-]?|\b(?:is|to|are)|</(?:key|name)>)[\s*]*$|^\W*(?:name|key)\W"
    r"|^[\w *#-]{1,40}$",
    re.I,
)
_DELIMITERS = "|\t,;"
_HEADING = re.compile(r"[^\W\d][\w ()/-]{0,39}|#?")
_WRAPPING = " \r`*\"'"


class Context:
    def __init__(self, text: str) -> None:
        self.text = text

    def before(self, start: int) -> str:
        """The sentence up to `start`. For a value that begins its line, the line that introduces it too."""
        *above, line = self.text[max(0, start - _REACH) : start].split("\n")
        if _UNLABELLED.fullmatch(line):
            label = next((each for each in reversed(above) if not _FILLER.fullmatch(each)), "")
            if _INTRODUCTION.search(label.rstrip()):
                line = f"{label.rstrip()} {line}"
        return _SENTENCE_END.split(line + "§")[-1][:-1]

    def after(self, end: int) -> str:
        return _SENTENCE_END.split(self.text[end : end + _REACH].partition("\n")[0])[0]

    def heading(self, start: int) -> str:
        """The heading of the table column that holds this place, if any."""
        index = bisect_right(self.cells, start, key=lambda cell: cell[0]) - 1
        if index < 0:
            return ""
        first, value, heading = self.cells[index]
        return heading if start < first + len(value) else ""

    @cached_property
    def cells(self) -> list[tuple[int, str, str]]:
        """The start, text and heading of each cell of one word."""
        return list(self._cells())

    def _cells(self) -> Iterator[tuple[int, str, str]]:
        """A table runs from a line of short headings for as long as its lines have that many cells."""
        delimiter, headings = "", list[str]()
        for line in re.finditer(r"^.*", self.text, re.M):
            if headings and line[0].count(delimiter) == len(headings) - 1:
                start = line.start()
                for heading, cell in zip(headings, line[0].split(delimiter), strict=True):
                    if (value := cell.strip(_WRAPPING)) and " " not in value:
                        yield start + cell.index(value), value, heading
                    start += len(cell) + 1
                continue
            delimiter = next((each for each in _DELIMITERS if each in line[0]), "")
            headings = [cell.strip(_WRAPPING) for cell in line[0].split(delimiter)] if delimiter else []
            if delimiter == "|":
                headings = [each if _HEADING.fullmatch(each) else "" for each in headings]
            elif not all(map(_HEADING.fullmatch, headings)):
                headings = []
