import socket

import pytest

from carnet.store.home import Home
from mcp_client import connected

PARAPHRASE = "shrinking photos"
HEAVY = ("numpy", "onnxruntime", "tokenizers", "huggingface_hub")


@pytest.fixture
def noted(carnet):
    carnet("add", "Uploaded pictures are resized by a worker.", "--name", "Thumbnails")
    return carnet


@pytest.fixture
def offline(noted):
    """The hub is at a port of this test's own, where nothing listens."""
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield noted.having(HF_ENDPOINT=f"http://127.0.0.1:{unused.getsockname()[1]}")


def imported(carnet, *arguments):
    log = carnet.having(PYTHONPROFILEIMPORTTIME="1").run(*arguments).stderr
    return {line.rpartition("|")[2].strip() for line in log.splitlines()}.intersection(HEAVY)


def test_meaning_is_switched_on_for_people_and_agents_and_off_again(offline, model_folder):
    assert offline.json("meaning") == {"on": False, "embedded": 0, "waiting": 0, "problem": None}
    assert "1 of 1 note" in offline("meaning", "on", "--model", model_folder)
    assert offline.names("search", PARAPHRASE) == ["Thumbnails"]
    with connected(offline) as agent:
        agent("write_memory", name="Parking", text="Leave your automobile behind the office.")
        assert [each["name"] for each in agent("search_memory", query=PARAPHRASE)["notes"]] == ["Thumbnails"]
    assert offline.names("search", "where to put my car") == ["Parking"]
    assert "is off" in offline("meaning", "off")
    assert offline.names("search", PARAPHRASE) == []
    assert offline.json("meaning", "on") == {"on": True, "embedded": 2, "waiting": 0, "problem": None}


def test_only_a_search_with_meaning_loads_its_libraries_and_never_the_hub_client(noted, model_folder):
    assert imported(noted, "search", PARAPHRASE) == set()
    noted("meaning", "on", "--model", model_folder)
    assert imported(noted, "add", "A note.") == set()
    assert imported(noted, "search", PARAPHRASE) == {"numpy", "onnxruntime", "tokenizers"}


def test_offline_it_stays_off_and_says_what_to_do(offline):
    said = offline.refuses("meaning", "on")
    assert said.startswith("Cannot download") and "--model FOLDER" in said
    assert not offline.json("meaning")["on"]
    assert offline.names("search", "pictures") == ["Thumbnails"]


def test_without_the_libraries_words_answer_and_the_cause_is_named(noted, model_folder, tmp_path):
    noted("meaning", "on", "--model", model_folder)
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['onnxruntime'] = None")
    bare = noted.having(PYTHONPATH=str(tmp_path))
    assert bare.names("search", "resized pictures") == ["Thumbnails"]
    assert "extra" in bare("meaning") and "extra" in bare.refuses("meaning", "on")
    assert "libraries are missing" in bare.run("doctor", status=1).stdout


def test_a_library_that_is_there_but_broken_is_named_too(noted, model_folder, tmp_path):
    noted("meaning", "on", "--model", model_folder)
    (tmp_path / "onnxruntime.py").write_text("raise ImportError('built for another numpy')")
    broken = noted.having(PYTHONPATH=str(tmp_path))
    assert broken.names("search", "resized pictures") == ["Thumbnails"]
    assert "another numpy" in broken.json("meaning")["problem"]
    assert "another numpy" in broken.run("doctor", status=1).stdout


def test_an_agent_cannot_switch_it(noted):
    agent = noted.session("claude")
    assert "Only a person" in agent.refuses("meaning", "on")
    assert "Only a person" in agent.refuses("meaning", "off")


def test_reset_deletes_the_model(noted, model_folder):
    noted("meaning", "on", "--model", model_folder)
    noted("reset", "--yes")
    assert not Home.find(None, {}).root.exists()
