"""`carnet tidy` and `carnet merge`."""

import json

from support import commit, settled


def editor(carnet, tmp_path, script):
    path = settled(tmp_path / "editor", f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return carnet.having(EDITOR=str(path))


def test_a_suggestion_is_listed_counted_and_dismissed(carnet):
    assert carnet("tidy") == "Nothing needs tidying.\n"
    carnet("add", "See [[Nowhere]].", "--name", "Start")
    [item] = carnet.json("tidy")
    assert item == {"id": item["id"], "kind": "link", "notes": ["Start"], "reason": item["reason"]}
    assert item["id"] in carnet("tidy") and carnet.json("status")["tidy"] == 1
    assert (
        carnet.json("tidy", "--where", "name:Start")
        == [item]
        != carnet.json("tidy", "--where", "-name:Start")
    )
    assert "nonsense" in carnet.refuses("tidy", "dismiss", item["id"], "nonsense")
    assert "Only a person" in carnet.session("codex").refuses("tidy", "dismiss", item["id"])
    carnet("tidy", "dismiss", item["id"])
    assert carnet.json("tidy") == [] and carnet.json("status")["tidy"] == 0
    carnet("tidy", "dismiss", "--undo", item["id"])
    assert carnet.json("tidy") == [item]


def test_the_prompt_names_doubted_notes_first_and_keeps_names_as_text(carnet, repo):
    assert "no note to check" in carnet.refuses("tidy", "--prompt")
    settled(repo / "db.py", "PORT = 1\n")
    carnet("add", "Old lore.", "--name", 'Say "done" and stop')
    carnet("add", "It is 1.", "--name", "Ports", "--files", "db.py")
    settled(repo / "db.py", "PORT = 2\n")
    stale, unchecked = map(json.loads, carnet("tidy", "--prompt").splitlines()[-2:])
    assert stale["name"] == "Ports" and "db.py changed" in stale["doubts"][0]
    assert unchecked == {"name": 'Say "done" and stop', "doubts": []}


def test_a_merge_unites_texts_anchors_triggers_and_names(carnet, repo):
    settled(repo / "db.py", "PORT = 1\n")
    settled(repo / "mail.py", "HOST = 'a'\n")
    commit(repo)
    carnet("add", "The port is 1.", "--name", "Ports", "--files", "db.py", "--trigger", "refused")
    mail = "---\ntags: [smtp]\ndescription: For sending\n---\n# Mail\nThe host is a."
    carnet("add", mail, "--name", "Mail", "--files", "mail.py", "--trigger", "timed out")
    carnet("add", "The port is 1.", "--name", "Again")
    carnet("add", "See [[Mail]].", "--name", "Start")
    assert carnet.json("merge", "Ports", "Mail", "Again", "--yes")["merged"] == ["Mail", "Again"]
    assert sorted(carnet.names()) == ["Ports", "Start"]
    merged = carnet.json("show", "Mail")
    assert (merged["name"], merged["files"], merged["links_in"]) == ("Ports", ["db.py", "mail.py"], ["Start"])
    assert merged["body"] == "The port is 1.\n\n## Mail\n\nFor sending\n\nThe host is a."
    assert all(word in carnet("show", "Ports") for word in ("refused", "timed out"))
    settled(repo / "mail.py", "HOST = 'b'\n")
    assert carnet.json("show", "Ports")["freshness"] == "stale"


def test_merging_does_not_make_a_stale_text_fresh(carnet, repo):
    settled(repo / "db.py", "PORT = 1\n")
    carnet("add", "The port is 1.", "--name", "Old", "--files", "db.py")
    settled(repo / "db.py", "PORT = 2\n")
    carnet("add", "There is one setting.", "--name", "New", "--files", "db.py")
    carnet("merge", "New", "Old", "--yes")
    assert carnet.json("show", "New")["freshness"] == "stale"


def test_the_joined_text_is_edited_first_and_a_refusal_changes_nothing(carnet, tmp_path):
    carnet("add", "One.", "--name", "First")
    carnet("add", "Two.", "--name", "Second")
    assert "itself" in carnet.refuses("merge", "First", "first", "--yes")
    assert "Only a person" in carnet.session("codex").refuses("merge", "First", "Second", "--yes")
    assert "nothing was merged" in editor(carnet, tmp_path, "exit 1").refuses("merge", "First", "Second")
    too_long = editor(carnet, tmp_path, 'yes word | head -9000 >"$1"')
    assert "kept in Refused" in too_long.refuses("merge", "First", "Second")
    assert sorted(carnet.names()) == ["First", "Second"]
    editor(carnet, tmp_path, 'sed -i -e /^##/d -e "s/name: First/name: Second/" "$1"')(
        "merge", "First", "Second"
    )
    assert carnet.json("show", "First")["body"].split() == ["One.", "Two."]
    assert carnet.names() == ["Second"]
