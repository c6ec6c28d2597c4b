import pytest

from carnet.skills.library import Library


@pytest.fixture
def library(book):
    return Library.of(book)
