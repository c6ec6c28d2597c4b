import os
import subprocess
import sys

import pytest

from commands import Carnet
from fake_secrets import fake_key
from mcp_client import connected
from support import holders


def editor(tmp_path, script):
    path = tmp_path / "my editor.sh"
    path.write_text(script)
    return f"sh '{path}'"


def test_a_note_is_written_corrected_compared_and_rolled_back(carnet):
    assert carnet.json("add", "Port 80.", "--name", "Ports", "--type", "gotcha")["revision"] == 1
    assert "replacing" in carnet("add", "-", "--name", "ports", stdin="Port 8080.\n")
    assert "-Port 80.\n+Port 8080." in carnet("diff", "ports")
    assert carnet.json("rollback", "PORTS", 1)["revision"] == 3
    note = carnet.json("show", "ports")
    assert (note["body"], note["type"], note["freshness"], note["reason"]) == (
        "Port 80.",
        "pitfall",
        "fresh",
        None,
    )
    assert [each["revision"] for each in carnet.json("history", "ports")] == [1, 2, 3]
    assert "no revision '9'" in carnet.refuses("rollback", "ports", 9)
    assert "conflict" in carnet.refuses("add", "Late.", "--name", "ports", "--base-revision", 1)


def test_links_survive_a_rename_and_dangling_ones_are_shown(carnet):
    carnet("add", "Be brief.", "--name", "Inbox rules")
    carnet("add", "See [[inbox-rules]] and [[nothing]].", "--name", "Scopes")
    carnet("rename", "inbox rules", "House rules")
    assert carnet.json("show", "scopes")["links_out"] == [
        {"target": "inbox-rules", "name": "House rules"},
        {"target": "nothing", "name": None},
    ]
    assert carnet.json("show", "house rules")["links_in"] == ["Scopes"]
    assert "nothing (missing)" in carnet("show", "scopes")


def test_a_removed_note_is_restored_and_a_purged_one_is_nowhere(carnet, user_home):
    carnet("add", "The zanzibar cache.", "--name", "Cache")
    carnet("rm", "cache")
    assert (carnet.names(), carnet.names("list", "--trash")) == ([], ["Cache"])
    assert "carnet restore" in carnet.refuses("show", "cache")
    carnet("restore", "cache")
    assert carnet.names("search", "zanzibar") == ["Cache"]
    carnet("rm", "cache", "--purge", "--yes")
    assert holders(user_home, "zanzibar") == []


def test_the_list_has_pinned_notes_first_and_filters(carnet):
    carnet("add", "One.", "--name", "old", "--type", "decision")
    carnet.session("codex")("add", "Two.", "--name", "new")
    assert carnet.names() == ["new", "old"]
    carnet("pin", "old")
    assert carnet.names() == ["old", "new"]
    assert carnet.names("list", "--type", "Decision") == ["old"]
    assert carnet.names("list", "--agent", "codex") == ["new"]
    assert "Did you mean 'old'" in carnet.refuses("show", "oldd")


def test_search_takes_questions_identifiers_paths_accents_and_chinese(carnet):
    notes = {
        "why does the upload test hang?": "Upload tests hang without a debug build.",
        "refresh token": "Call refreshToken_once before retrying.",
        "auth.ts": "The guard lives in src/auth.ts only.",
        "cafe": "Le café est prêt.",
        "缓存": "部署前先清理缓存。",
    }
    for number, text in enumerate(notes.values()):
        carnet("add", text, "--name", f"n{number}")
    assert [carnet.names("search", query)[0] for query in notes] == [f"n{number}" for number in range(5)]
    assert carnet.names("search", 'AND ( "* --force') == []


def test_no_note_reaches_the_terminal_as_an_escape_sequence(carnet):
    carnet("add", "Plain \x1b]0;title\x07 and \x9b31m text to read.", "--name", "a\x1b[2Jb")
    (name,) = carnet.names()
    for arguments in (
        ["list"],
        ["show", name],
        ["diff", name],
        ["show", name, "--json"],
        ["search", "plain"],
    ):
        printed = carnet(*arguments)
        assert "Plain" in printed and not {"\x1b", "\x07", "\x9b"} & set(printed)


def test_an_argument_that_is_not_utf8_finds_what_it_named_or_nothing(carnet):
    latin = os.fsdecode(b"caf\xe9")
    carnet("add", "Text.", "--name", latin)
    assert carnet.json("show", latin)["body"] == "Text."
    carnet("rm", latin)
    carnet("restore", latin)
    assert "no session" in carnet.refuses("session", "undo", latin)
    with connected(carnet) as call:
        call("document_write", document="Tasks", rows=[{"task": "One"}])
    assert carnet.json("rows", "Tasks", "--status", latin) == []


def test_a_direct_write_with_a_secret_is_refused_and_stored_nowhere(carnet, user_home):
    key = fake_key()
    said = carnet.refuses("add", "-", "--name", "Keys", stdin=f"First line.\nUse {key}\n")
    assert "line 2" in said and key not in said
    assert "description" in carnet.refuses("add", "Fine.", "--description", key)
    assert (holders(user_home, key), carnet.json("trays"), carnet.names()) == ([], [], [])


def test_an_edit_is_the_next_revision(carnet, tmp_path):
    carnet("add", "Port 80.", "--name", "Ports")
    assert (
        carnet.having(EDITOR=editor(tmp_path, 'sed -i s/80/81/ "$1"')).json("edit", "ports")["revision"] == 2
    )
    assert "already says this" in carnet.having(EDITOR="true")("edit", "ports")
    assert "Cannot run the editor" in carnet.having(EDITOR="no-such-editor").refuses("edit", "ports")
    assert carnet.json("show", "ports")["body"] == "Port 81."


def test_the_editor_reopens_on_a_text_with_a_secret(carnet, tmp_path, user_home):
    key = fake_key()
    carnet("add", "Deploy.", "--name", "Deploy")
    script = (
        f'if grep -q kept "$1"; then sed -i "s/{key}/the vault/" "$1"; else echo "kept in {key}" >> "$1"; fi'
    )
    carnet.having(EDITOR=editor(tmp_path, script))("edit", "deploy")
    assert carnet.json("show", "deploy")["body"] == "Deploy.\nkept in the vault"
    assert holders(user_home, key) == []


def test_an_edit_that_conflicts_loses_neither_text(carnet, tmp_path):
    carnet("add", "First.", "--name", "Plan")
    script = 'carnet add Theirs. --name Plan; sed -i s/First/Mine/ "$1"'
    assert "conflict" in carnet.having(EDITOR=editor(tmp_path, script)).refuses("edit", "plan")
    assert carnet.json("show", "plan")["body"] == "Theirs."
    (item,) = carnet.json("trays")
    carnet("trays", "release", item["id"])
    assert [each["body"] for each in carnet.json("history", "plan")] == ["First.", "Theirs.", "Mine."]


def test_export_never_overwrites_unasked(carnet, tmp_path):
    carnet("add", "Port 80.", "--name", "Ports")
    target = tmp_path / "notes.md"
    target.write_text("mine")
    assert "--yes" in carnet.refuses("export", target)
    assert target.read_text() == "mine"
    carnet("export", target, "--yes")
    assert "## Ports" in target.read_text()
    assert carnet.json("export", "../out")["path"] == str(carnet.cwd.parent / "out")


def test_a_dry_run_of_import_reports_and_changes_nothing(carnet, tmp_path):
    source = tmp_path / "source"
    source.mkdir()
    (source / "good.md").write_text("# Good\n\nText.")
    (source / "leak.md").write_text(f"Use {fake_key()}")
    (source / "blob.md").write_bytes(b"\x00\x01")
    report = carnet.json("import", source, "--dry-run")
    files = {key: [each["file"] for each in report[key]] for key in ("imported", "held_back", "refused")}
    assert files == {"imported": ["good.md"], "held_back": ["leak.md"], "refused": ["blob.md"]}
    assert (carnet.names(), carnet.json("trays")) == ([], [])
    assert "is not a folder" in carnet.refuses("import", tmp_path / "absent")


@pytest.mark.parametrize("arguments", [["status", "--short"], ["list"], ["show", "ports"]])
def test_reading_commands_load_no_heavy_library(carnet, arguments):
    carnet("add", "Port 80.", "--name", "Ports")
    command = [sys.executable, "-X", "importtime", "-m", "carnet_cli", *arguments]
    done = subprocess.run(command, cwd=carnet.cwd, capture_output=True, text=True, check=True)
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "sqlite3" in loaded
    assert not loaded & {"textual", "whoosh", "yaml", "detect_secrets", "watchfiles"}


def test_wrong_usage_ends_with_status_2(repo):
    assert "No such command" in Carnet(repo).refuses("frobnicate", status=2)
    assert "Missing argument" in Carnet(repo).refuses("add", status=2)
