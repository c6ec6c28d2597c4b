"""The whole product on real input. `.ci/run` runs this folder against installed packages too."""

import json
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from commands import Carnet
from support import make_repo, snapshot

CASES = json.loads((Path(__file__).parents[1] / "notes" / "note-cases.json").read_text(encoding="utf-8"))


def lay_out_as_claude_does(user_home, repo, notes):
    folder = user_home / ".claude" / "projects" / re.sub(r"[^a-zA-Z0-9]", "-", str(repo))
    shutil.copytree(notes, folder / "memory")
    line = {"type": "user", "sessionId": "one", "cwd": str(repo), "message": {"content": "hello"}}
    (folder / "one.jsonl").write_text(json.dumps(line) + "\n")
    return folder


def test_every_real_store_imports_whole_and_only_once_and_survives_an_export(shared, user_home, tmp_path):
    imported, refused = 0, []
    for store in sorted((shared / "real-notes" / "stores").iterdir()):
        repo = make_repo(tmp_path / store.name)
        source = lay_out_as_claude_does(user_home, repo, store)
        before = snapshot(source)
        carnet = Carnet.switched_on(repo)

        first = carnet.json("import", "--all")
        notes = carnet.json("list")
        second = carnet.json("import", "--all")

        assert [each["importable"] for each in first["stores"]] == [True]
        assert (first["held_back"], first["unchanged"]) == ([], [])
        assert (len(notes), second["imported"], len(second["unchanged"])) == (
            len(first["imported"]),
            [],
            len(notes),
        )
        assert carnet.json("list") == notes
        assert snapshot(source) == before
        imported += len(notes)
        refused += [(store.name, each["reason"][:9]) for each in first["refused"]]
    assert imported == 535 + 3  # Three are sections of a MEMORY.md.
    assert refused == [("orchestrator", "too large")] * 2
    assert_an_export_imports_as_the_same_notes(Carnet(tmp_path / "peaks"), tmp_path)


def assert_an_export_imports_as_the_same_notes(here, tmp_path):
    there = Carnet.switched_on(make_repo(tmp_path / "there"))
    here("pin", here.names()[-1])
    here("export", tmp_path / "first")
    there("import", tmp_path / "first")
    there("export", tmp_path / "second")

    first, second = (
        {p.name: p.read_bytes() for p in (tmp_path / each).iterdir()} for each in ("first", "second")
    )
    assert len(first) == 256
    # Expiry and aging count from the latest import, so its time and commit are all that may differ.
    of_the_import = re.compile(rb', "imported": [0-9.]+|, "aging_from": "[0-9a-f]{40}"')
    assert {name: of_the_import.sub(b"", text) for name, text in first.items()} == {
        name: of_the_import.sub(b"", text) for name, text in second.items()
    }


def test_every_note_case_dropped_in_an_inbox_reads_as_it_says(repo):
    carnet = Carnet.switched_on(repo)
    agent = carnet.session("claude")
    for case in CASES:
        agent.drop(case["file"], case["text"].encode(case.get("encoding", "utf-8")))
        expected = dict(case["expect"])
        note = carnet.json("show", expected["name"])
        assert expected.pop("body_has", "") in note["body"], case["why"]
        note["links"] = [link["target"] for link in note["links_out"]]
        assert {key: note[key] for key in expected} == expected, case["why"]
    assert len(carnet.names()) == len(CASES)
    assert carnet.json("trays") == []


def test_eight_processes_adding_at_once_lose_no_note(repo):
    carnet = Carnet.switched_on(repo)
    reader = carnet.session("codex")

    def write(writer):
        for number in range(25):
            carnet("add", f"Fact {number} of writer {writer}.", "--name", f"note {writer}.{number}")

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(write, range(8)))

    assert len(list(reader.view.glob("note-*.md"))) == 200
    notes = carnet.json("list")
    assert {note["name"] for note in notes} == {f"note {w}.{n}" for w in range(8) for n in range(25)}
    for note in notes:
        writer, number = note["name"].removeprefix("note ").split(".")
        assert f"Fact {number} of writer {writer}." in Path(note["path"]).read_text()
