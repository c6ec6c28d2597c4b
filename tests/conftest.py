import gc
import os
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from carnet.store import disk
from carnet.store.home import Home
from commands import FORKS, PROGRAM
from support import Agent, make_repo, switched_on

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# A run in the background or under nohup ignores these, and so would every program that a test signals.
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGQUIT, signal.SIG_DFL)
signal.signal(signal.SIGHUP, signal.SIG_DFL)

SHARED = Path(__file__).resolve().parents[2] / "shared"
# Read before any test clears the environment.
FOR_DOWNLOADS = {
    name: value
    for name, value in os.environ.items()
    if name.startswith(("HF_HUB_", "HF_ENDPOINT", "SSL_CERT_")) or name.upper().endswith("_PROXY")
}


def pytest_addoption(parser):
    parser.addoption(
        "--record-offered", action="store_true", help="Add what is new to tests/released/offered.txt."
    )


def pytest_collection_finish():
    """Look for garbage less often, and never among the modules and the tests themselves."""
    gc.freeze()
    gc.set_threshold(100_000)


def pytest_sessionfinish():
    FORKS.close()


@pytest.fixture(scope="session")
def user_homes(tmp_path_factory):
    return tmp_path_factory.mktemp("homes")


@pytest.fixture(autouse=True)
def user_home(user_homes, monkeypatch):
    """Carnet reads ~/.claude, so every test gets a scratch HOME and a cleared environment."""
    home = Path(tempfile.mkdtemp(dir=user_homes))  # pytest's own way lists all the earlier folders first.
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


@pytest.fixture(scope="session")
def model_folder(tmp_path_factory):
    """The real model, which `carnet meaning on` downloads once for all the workers of a run."""
    root = tmp_path_factory.getbasetemp()
    root = root.parent if "PYTEST_XDIST_WORKER" in os.environ else root
    home, failure = Home(root / "downloaded"), root / "download-failure"
    with disk.locked(root / "download.lock", timeout=1_000):
        if not (failure.exists() or (home.meaning / "on").exists()):
            command = [PROGRAM, "--home", home.root, "meaning", "on"]
            environment = {**FOR_DOWNLOADS, "HOME": str(root), "LANG": "C.UTF-8"}
            done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=900)
            if done.returncode:
                failure.write_text(done.stderr)
    if failure.exists():
        unreachable = failure.read_text().startswith("Cannot download")
        give_up = pytest.skip if unreachable and "PYTEST_NEEDS_MODEL" not in os.environ else pytest.fail
        give_up(failure.read_text())
    return home.meaning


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
