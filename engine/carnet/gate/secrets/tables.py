"""Credentials whose label stands apart from them: in another field of a record, or at the head of a column.

Each value is put beside its label, and screened as if it had been written there.
"""

import re
from collections.abc import Iterator, Sequence

from carnet.gate.secrets import labelled
from carnet.gate.secrets.labelled import Span

_FIELD = re.compile(
    r"(?<![\w-])(?:[A-Za-z]{0,12}?[_-]?(?:(?P<names>name|key)|value)|default|(?P<declares>variable|var|env))"
    r"\\?[\"']?(?:[ \t]{0,40}+(?:=>|[:=])[ \t]{0,40}+|(?<=variable) (?=\"))"
    r"(?:\\?(?P<quote>[\"'])(?P<quoted>[^\n]{1,256}?)\\?(?P=quote)|(?P<bare>[^\s\"',{}]{1,256}+))",
    re.I,
)
_NEXT_RECORD = re.compile(r"[}>]|\n[ \t]{0,40}+(?:- |\n)")
_NEAR = 200
_ARGUMENTS = (
    re.compile(r"\( ?[\"'](?P<label>[A-Z][A-Z0-9_]{2,60}+)[\"'], ?[\"'](?P<value>[^\s\"']{6,256}+)[\"']"),
    re.compile(r"(?:[sS]et|[wW]ith)_?(?P<label>\w{3,40}+)\( ?[\"'](?P<value>[^\s\"']{6,256}+)[\"']"),
)
_DELIMITERS = "|\t,;"
_LINE = re.compile(r"^.*", re.M)
_HEADING = re.compile(r"[A-Za-z][\w -]{0,39}")
_WRAPPING = " \r`*\"'"
_LONGEST = 512


def find(text: str) -> Iterator[Span]:
    yield from _in_records(text)
    yield from _in_columns(text)
    for pattern in _ARGUMENTS:
        for match in pattern.finditer(text):
            yield from _as_labelled("{}: {}", match["label"], match["value"], match.start("value"))


def _as_labelled(form: str, label: str, value: str, start: int) -> Iterator[Span]:
    """Write label and value side by side as `form` says, and screen that. The value was at `start`."""
    line = form.format(label, value)
    offset = line.rindex(value)
    for first, last, rule in labelled.named(line):
        if first >= offset:
            yield start + first - offset, start + last - offset, rule


def _in_records(text: str) -> Iterator[Span]:
    fields = list(_FIELD.finditer(text))
    for place, field in enumerate(fields):
        if _is_label(field):
            continue
        before, after = reversed(fields[max(0, place - 2) : place]), fields[place + 1 : place + 3]
        labels = (each for each in (*before, *after) if _is_label(each) and _together(text, field, each))
        if label := next(labels, None):
            name, group = label["quoted"] or label["bare"], "quoted" if field["quoted"] else "bare"
            # A name with a space is a caption, as in a menu, and its value an identifier.
            form = '{}: "{}"' if field["quoted"] and " " not in name else "{}: {}"
            yield from _as_labelled(form, name, field[group], field.start(group))


def _is_label(field: re.Match[str]) -> bool:
    return bool(field["names"] or field["declares"])


def _together(text: str, one: re.Match[str], other: re.Match[str]) -> bool:
    start, end = min(one.end(), other.end()), max(one.start(), other.start())
    return end - start <= _NEAR and not _NEXT_RECORD.search(text, start, end)


def _in_columns(text: str) -> Iterator[Span]:
    """A table runs from a line of short headings for as long as its lines have that many cells."""
    delimiter, headings = "", list[str]()
    for line in _LINE.finditer(text):
        if headings and line[0].count(delimiter) == len(headings) - 1:
            yield from _in_row(line, delimiter, headings)
            continue
        delimiter, headings = next((each for each in _DELIMITERS if each in line[0]), ""), []
        if delimiter and labelled.has_label(line[0]):
            cells = [cell.strip(_WRAPPING) for cell in line[0].split(delimiter)]
            if delimiter == "|" or all(map(_HEADING.fullmatch, cells)):
                headings = [c if _HEADING.fullmatch(c) and labelled.has_label(c) else "" for c in cells]


def _in_row(line: re.Match[str], delimiter: str, headings: Sequence[str]) -> Iterator[Span]:
    start = line.start()
    for heading, cell in zip(headings, line[0].split(delimiter), strict=True):
        value = cell.strip(_WRAPPING)
        if heading and 0 < len(value) <= _LONGEST and " " not in value:
            yield from _as_labelled("| {} | {} |", heading, value, start + cell.index(value))
        start += len(cell) + 1
