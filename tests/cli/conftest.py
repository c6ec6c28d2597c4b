import pytest

from commands import Carnet


@pytest.fixture
def carnet(repo):
    return Carnet.switched_on(repo)
