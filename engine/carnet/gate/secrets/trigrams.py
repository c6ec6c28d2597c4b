"""Tells generated strings from names, by how unusual each character is after the two before it.

scripts/trigrams.py makes the model: one byte for each three symbols, the cost of the third.
"""

import re
from functools import cache
from pathlib import Path

MODEL = Path(__file__).with_suffix(".bin")
SYMBOLS = "_0abcdefghijklmnopqrstuvwxyz"
"""A break between words, any digit, and the letters."""
STEPS_PER_BIT = 16

_GENERATED = 5.0
"""Bits a character. Names cost about 3, and random letters about 7."""
_ENOUGH = 256
_BREAK = re.compile(r"[^A-Za-z0-9]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_DIGITS = str.maketrans("123456789", "0" * 9)
_HEX = re.compile(r"(?=.*[0-9])(?=.*[a-fA-F])(?:0x)?(?:[0-9a-f]{12,}|[0-9A-F]{12,})")


def spelled(text: str) -> str:
    """The text in the model's symbols: `readUTF8` is `_read_utf0_`."""
    return "_" + _BREAK.sub("_", text).strip("_").lower().translate(_DIGITS) + "_"


def is_hex(text: str) -> bool:
    return _HEX.fullmatch(text[:_ENOUGH]) is not None


def is_generated(text: str) -> bool:
    """Whether the text reads as random characters. It takes 10 to tell, and 16 to tell well."""
    text = text[:_ENOUGH]
    length = sum(map(str.isalnum, text))
    return length >= 10 and (is_hex(text) or _bits(text) / length > _GENERATED)


def _bits(text: str) -> float:
    costs, size = _costs(), len(SYMBOLS)
    codes = [SYMBOLS.index(symbol) for symbol in spelled(text)]
    triples = zip(codes, codes[1:], codes[2:], strict=False)
    return sum(costs[(a * size + b) * size + c] for a, b, c in triples) / STEPS_PER_BIT


@cache
def _costs() -> bytes:
    return MODEL.read_bytes()
