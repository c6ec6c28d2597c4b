import pytest

from tui.driving import NOW, new_book


@pytest.fixture
def book(tmp_path):
    with new_book(tmp_path) as book:
        yield book


@pytest.fixture
def shop(tmp_path):
    """The demo's notebook, with its clock stopped."""
    from carnet_tui.demo.stage import set_stage

    with set_stage(tmp_path, lambda: NOW) as book:
        yield book
