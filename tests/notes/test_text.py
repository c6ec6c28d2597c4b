import codecs
import random

import pytest

from carnet.errors import NotText
from carnet.notes.text import decode, one_line, printable, readings


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_is_read_in_each_encoding_with_plain_line_ends(encoding):
    assert decode("“Café”\r\n5 €\rend".encode(encoding)) == "“Café”\n5 €\nend"


def test_one_bad_byte_leaves_the_rest_of_utf8_alone():
    assert decode("café 部署 ".encode() + b"it\x92s") == "café 部署 it’s"


def test_pasted_terminal_output_is_text():
    assert decode(b"\x1b[1m\x1b[31mno\x1b[0m") == "\x1b[1m\x1b[31mno\x1b[0m"


NOISE = random.Random(1).randbytes(2000).replace(b"\x00", b"")


@pytest.mark.parametrize(
    "data",
    [b"a\x00b", NOISE, codecs.BOM_UTF16_LE + NOISE, "a".encode("utf-32"), bytes(range(1, 32))],
    ids=["nul", "noise", "marked noise", "utf-32", "controls"],
)
def test_binary_is_not_text(data):
    with pytest.raises(NotText):
        decode(data)


@pytest.mark.parametrize("encoding", ["ascii", "utf-16-le", "utf-16-be", "utf-32"])
def test_words_inside_a_binary_file_can_still_be_seen(encoding):
    assert any("hidden words" in text for text in readings(b"\x00\xff\x01" + "hidden words".encode(encoding)))


def test_printable_text_cannot_steer_a_terminal():
    assert printable("\x1b[2J\r\x9b\u202e\ud800\n\té") == "␛[2J␍��\n\té"


def test_one_line_collapses_whitespace():
    assert one_line(" a\n\tb\u2028c ") == "a b c"
