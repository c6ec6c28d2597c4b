"""The names of the general rules, which judge a value by its look and its context."""

from carnet.errors import SecretFound

Span = tuple[int, int, str]
"""The start, end and rule of a find."""

BY_CUE = "key or token"
BY_PREFIX = "prefixed token"
NEAR_PASSWORD_WORD = "likely password"
UNSURE = SecretFound.UNSURE

GENERAL = frozenset({BY_CUE, BY_PREFIX, NEAR_PASSWORD_WORD, UNSURE})
"""Only what these find is excused when git knows it."""
