"""What scripts/stored_home.py and the test of its archives both need."""

import os
from hashlib import sha256
from pathlib import Path
from unittest import mock

from support import commit, make_repo, settled

ARCHIVES = Path(__file__).parent
MADE_IN = Path("/tmp/carnet-stored-home")
"""A home holds full paths, so it is made at one that says nothing of a machine."""
STORED_SECRET = "plum-harbour-lantern"
_VIEWS = ("notes", "revisions", "rows", "sessions", "chats")


def false_alarm():
    return "ghp" + "_" + sha256(b"not a token").hexdigest()[:36]


def make_shop(path):
    """Its commits are the same each time."""
    dates = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), "2026-01-01T12:00:00Z")
    with mock.patch.dict(os.environ, dates):
        make_repo(path)
        settled(path / "README.md", "# Shop\n")
        settled(path / "src/db.py", "def port():\n    return 5433\n\n\nPOOL = 8\n")
        settled(path / "src/retry.py", "WAIT = 1\n")
        commit(path)
    return path


def answers(carnet):
    """Everything that commands tell of the home."""
    questions = [
        ["list"],
        ["list", "--trash"],
        ["config"],
        ["trays"],
        ["secret", "list"],
        ["rows", "Tasks"],
        ["session", "list"],
        ["skill", "show", "release"],
        ["skill", "show", "release", "tag.sh"],
        ["skill", "show", "release", "--revision", "1"],
        ["chat", "show", "--note", "Slow checkout"],
        ["history", "Ports"],
        *(["show", name] for name in carnet.names()),
        *(["sql", f"SELECT * FROM {view} ORDER BY 1, 2, 3"] for view in _VIEWS),
    ]
    return [[question, carnet.json(*question)] for question in questions]
