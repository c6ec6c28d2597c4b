import json
import os
from pathlib import Path

import pytest

from carnet.sources.importers.claude_stores import Owner, encode, find_stores


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "my-app"
    folder.mkdir()
    return folder


@pytest.fixture
def find(user_home, project):
    def find(folders=(project,), records=None, **environ):
        def owns(path):
            return any(map(path.is_relative_to, folders)) and "nested" not in path.parts

        return find_stores({"HOME": str(user_home), **environ}, Owner(folders, owns, (records or {}).get))

    return find


@pytest.fixture
def store(user_home):
    def store(name, *started_in, account=user_home / ".claude"):
        folder = account / "projects" / (encode(name) if isinstance(name, Path) else name)
        with_note(folder / "memory")
        for n, cwd in enumerate(started_in):
            lines = [{"type": "summary"}, {"sessionId": f"s{n}", "cwd": str(cwd)}, {"cwd": "/moved/on"}]
            (folder / f"s{n}.jsonl").write_text("\n".join(map(json.dumps, lines)))
        return folder / "memory"

    return store


def with_note(folder):
    folder.mkdir(parents=True)
    (folder / "MEMORY.md").write_text("- [Note](note.md)")
    (folder / "note.md").write_text("text")
    return folder


def configure(file, **settings):
    file.parent.mkdir(exist_ok=True)
    file.write_text(json.dumps(settings))


def verdicts(stores):
    return {store.path: store.importable for store in stores}


def test_a_folder_is_encoded_by_composed_utf16_units():
    assert encode(Path("/a_b/cafe\u0301/😀1")) == "-a-b-caf----1"


def test_a_store_whose_sessions_all_started_in_the_project_is_offered(find, store, project):
    path = store(project, project, project / "src")
    store(Path("/other"), "/other")
    [found] = find()
    assert (found.path, found.importable, found.notes) == (path, True, 1)


def test_one_session_from_a_folder_with_the_same_encoding_bars_the_store(find, store, project):
    store(project, project, project.parent / "my/app")
    [found] = find()
    assert not found.importable
    assert "my/app" in found.reason


def test_carnets_own_record_outranks_the_start_folder(find, store, project):
    path = store(project, "/elsewhere", project)
    assert verdicts(find(records={"s0": True})) == {path: True}
    assert verdicts(find(records={"s0": True, "s1": False})) == {path: False}


def test_without_transcripts_only_an_equal_name_is_offered(find, store, project):
    equal, longer = store(project), store(project / "src")
    assert verdicts(find()) == {equal: True, longer: False}
    assert "only evidence" in find()[0].reason


def test_subfolders_and_past_worktrees_count_but_neighbours_are_not_listed(find, store, project):
    gone, neighbour = project.parent / "gone", project.parent / "my-app-old"
    paths = {
        folder: store(folder, folder) for folder in (project / "src", project / "nested", gone, neighbour)
    }
    expected = {paths[project / "src"]: True, paths[gone]: True, paths[project / "nested"]: False}
    assert verdicts(find([project, gone])) == expected


def test_every_account_is_searched_once(find, store, project, user_home, tmp_path):
    accounts = [user_home / ".claude", user_home / ".claude-work", tmp_path / "config"]
    paths = [store(project, project, account=account) for account in accounts]
    (user_home / ".claude-link").symlink_to(accounts[0])
    assert verdicts(find(CLAUDE_CONFIG_DIR=str(accounts[2]))) == dict.fromkeys(paths, True)


def test_a_long_name_matches_by_its_start_unless_two_do(find, store, project):
    deep = project / ("d" * 220)
    first = store(encode(deep)[:200] + "-1a2b")
    assert verdicts(find([deep])) == {first: True}
    second = store(encode(deep)[:200] + "-3c4d", deep)
    assert verdicts(find([deep])) == {first: False, second: True}


def test_a_chosen_folder_name_needs_sessions_to_vouch_for_it(find, store, project):
    used, bare = store("used", project), store("bare")
    assert verdicts(find()) == {used: True}
    assert verdicts(find(CLAUDE_CODE_PROJECT_DIR_NAME="bare")) == {used: True, bare: False}


def test_a_store_moved_for_a_whole_account_answers_for_all_its_sessions(find, store, project, user_home):
    moved = with_note(user_home / "moved")
    store(project, project)
    configure(user_home / ".claude/settings.json", autoMemoryDirectory="~/moved")
    assert verdicts(find())[moved]
    store(Path("/other"), "/other")
    assert not verdicts(find())[moved]


@pytest.mark.parametrize(("file", "offered"), [("settings.local.json", True), ("settings.json", False)])
def test_only_local_settings_can_claim_an_outside_folder(find, store, project, user_home, file, offered):
    moved = with_note(user_home / "moved")
    store(project, project)
    configure(project / ".claude" / file, autoMemoryDirectory=str(moved))
    assert verdicts(find())[moved] is offered


def test_subagent_stores_are_offered_unless_they_lead_outside(find, project, user_home):
    paths = [with_note(project / ".claude" / kind / "qa") for kind in ("agent-memory", "agent-memory-local")]
    link = project / ".claude/agent-memory/linked"
    link.symlink_to(with_note(user_home / "private"))
    assert verdicts(find()) == {paths[0]: True, paths[1]: True, link: False}


def test_a_store_with_only_its_index_is_left_out(find, store, project):
    (store(project, project) / "note.md").unlink()
    assert find() == []


@pytest.mark.parametrize(
    "damage",
    [
        os.mkfifo,
        lambda path: path.symlink_to("s0.jsonl"),
        lambda path: path.write_bytes(b"\xff\x00 not json"),
        lambda path: path.write_text("[" * 100_000),
        lambda path: path.write_text('{"cwd": "/a\\u0000"}'),
        lambda path: path.write_text("x" * (9 << 20)),
    ],
    ids=["pipe", "link", "binary", "deep", "impossible folder", "endless line"],
)
def test_a_transcript_that_cannot_be_read_bars_the_store_with_a_reason(find, store, project, damage):
    damage(store(project, project).parent / "bad.jsonl")
    [found] = find()
    assert not found.importable
    assert "bad.jsonl" in found.reason


def test_a_file_of_summaries_is_no_session(find, store, project):
    path = store(project, project)
    (path.parent / "summaries.jsonl").write_text('{"type": "summary"}\n')
    assert verdicts(find()) == {path: True}


def test_unreadable_settings_are_mentioned(find, store, project, user_home):
    store(project, project)
    os.mkfifo(user_home / ".claude/settings.json")
    [found] = find()
    assert found.importable
    assert "settings.json" in found.reason


def test_home_comes_only_from_the_given_environment(store, project):
    store(project, project)
    assert find_stores({}, Owner([project], lambda _: True, lambda _: None)) == []
