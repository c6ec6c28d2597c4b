import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from carnet.store.home import Home
from support import Agent, make_repo, switched_on

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(autouse=True)
def user_home(tmp_path_factory, monkeypatch):
    """Carnet reads ~/.claude, so every test gets a scratch HOME and a cleared environment."""
    home = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name != "PATH" and not name.startswith(("PYTEST_", "TEXTUAL_SNAPSHOT")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("LANG", "C.UTF-8")
    monkeypatch.setenv("TZ", "UTC")
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    return home


@pytest.fixture(scope="session")
def shared():
    """Other people's notes and bug reports, kept beside the checkout and never in it."""
    if not (SHARED / "real-notes").is_dir():
        pytest.skip("../shared/real-notes is not beside this checkout")
    return SHARED


@pytest.fixture
def home(tmp_path):
    """Carnet's own folder, not made yet."""
    return Home(tmp_path / "state")


@pytest.fixture
def repo(tmp_path):
    return make_repo(tmp_path / "shop")


@pytest.fixture
def book(home, repo):
    """A person's notebook for `repo`."""
    with switched_on(home, repo) as book:
        yield book


@pytest.fixture
def session(book):
    return Agent(book, "claude")
