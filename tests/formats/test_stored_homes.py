"""A home that any release stored opens whole. Here it has been carried to another machine, too."""

import json
import tarfile

import pytest

from carnet.store.home import FORMAT
from commands import Carnet
from formats.stored import ARCHIVES, STORED_SECRET, false_alarm, make_shop
from support import settled

# Where a thing is, and whether a session still counts as running, depend on the place and the day.
_PASSING = {"path", "checkout", "folder", "ended", "running"}


@pytest.fixture(params=range(1, FORMAT + 1))
def version(request):
    return request.param


@pytest.fixture
def carnet(version, tmp_path):
    shop = make_shop(tmp_path / "shop")
    with tarfile.open(ARCHIVES / f"{version}.tar.gz") as archive:
        archive.extractall(tmp_path, filter="tar")
    carnet = Carnet(shop, CARNET_HOME=str(tmp_path / "home"))
    carnet("on", "--yes")
    return carnet


def only_keys_of(then, now):
    """A later release may tell more."""
    if isinstance(then, dict):
        return {key: only_keys_of(then[key], now[key]) for key in then if key not in _PASSING}
    if isinstance(then, list):
        return [only_keys_of(*pair) for pair in zip(then, now, strict=True)]
    return now


def test_every_command_answers_as_it_did(carnet, version):
    recorded = json.loads((ARCHIVES / f"{version}.json").read_text())
    assert len(recorded) > 20
    for question, answer in recorded:
        assert only_keys_of(answer, carnet.json(*question)) == only_keys_of(answer, answer), question


def test_work_goes_on_where_it_stopped(carnet):
    assert carnet.names("search", "备份") == ["部署 notes"]
    assert [each["path"] for each in carnet.json("skill", "show", "release")["files"]] == [
        "SKILL.md",
        "tag.sh",
    ]
    assert "src/retry.py changed" in carnet("show", "Retries")
    settled(carnet.cwd / "src/db.py", "POOL = 8\n\n\ndef port():\n    return 5433\n")
    assert carnet.json("show", "Ports")["files"] == ["src/db.py:4-5"]
    settled(carnet.cwd / "src/db.py", "def port():\n    return 6000\n")
    assert "-    return 5433" in carnet("show", "Ports")
    assert "DB_PASSWORD" in carnet.refuses("add", f"Try {STORED_SECRET}.")
    carnet("add", f"The sample is {false_alarm()}", "--name", "Sample")
    for item in carnet.json("trays"):
        if item["tray"] != "quarantine":
            carnet("trays", "release", item["id"])
    carnet("restore", "Dropped")
    carnet("rollback", "Ports", 1)
    assert {"Held", "Large", "Dropped"} <= set(carnet.names())
    assert carnet.json("show", "Ports")["body"] == "The database is on 5432."


def test_the_team_folder_is_known_and_not_taken_for_new(carnet, version):
    assert carnet.json("status")["unshared"] == {1: 2, 2: 5}[version]
    assert [each["revision"] for each in carnet.json("history", "Cache")] == [1]


@pytest.mark.parametrize("version", [2])
def test_an_earlier_revision_and_a_mute_still_apply(carnet):
    assert carnet.json("show", "Pool")["body"] == "The pool has 8."
    ran = {"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": {"command": "make deploy"}}
    assert carnet.names("recall", "--command", "make deploy") == ["Deploys"]
    assert carnet("hook", "claude", stdin=json.dumps(ran | {"session_id": "two"})) == ""
