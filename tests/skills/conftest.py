import pytest

from carnet.agents.skills.library import Library


@pytest.fixture
def library(book):
    return Library.of(book)
