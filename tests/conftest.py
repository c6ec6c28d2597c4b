import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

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
