"""What each agent is handed. tests/real_agents has what the real ones make of it."""

import os

import pytest

from carnet.agents import doctor
from carnet.programs import PROGRAMS
from carnet.skills import changes, install
from carnet.upkeep import clear
from skill_samples import bundle, manifest
from support import settled, store_secret

FOLDERS = {"codex": ".codex/skills", "gemini": ".gemini/skills", "cursor": ".cursor/skills"}
every_linked_agent = pytest.mark.parametrize("label", FOLDERS)


@pytest.fixture
def prepare(book, repo, monkeypatch):
    monkeypatch.chdir(repo)
    return lambda label: install.prepare(book.home, book.project.id, PROGRAMS[label], os.environ)


def set_up(label, home, undo=False):
    return install.apply(PROGRAMS[label], home, os.environ, undo=undo)


def linked(folder):
    return sorted(path.name for path in folder.iterdir() if path.is_symlink())


@pytest.mark.parametrize("label", ["claude", "opencode"])
def test_one_run_gets_the_skills_of_its_project(book, library, prepare, tmp_path, user_home, label):
    for name, chosen in (("all", None), ("here", (book.project.id,)), ("there", ("another",))):
        changes.add(library, bundle(tmp_path, name), projects=chosen)
    handover = prepare(label)
    assert list(handover.folders) == ["all", "here"] and not handover.notice
    assert set_up(label, book.home) == list(user_home.iterdir()) == []


@every_linked_agent
def test_links_wait_for_setup_follow_each_change_and_go_with_undo(
    book, library, prepare, tmp_path, user_home, label
):
    folder, deploy = user_home / FOLDERS[label], changes.add(library, bundle(tmp_path)).skill
    assert f"deploy (run `carnet setup {label}` once)" in prepare(label).notice and not folder.exists()
    assert "+ deploy -> " in set_up(label, book.home)[0].diff and not prepare(label).notice
    later = changes.add(library, bundle(tmp_path, "later")).skill
    changes.edit(library, later, "SKILL.md", manifest("later", "Edited."))
    assert linked(folder) == ["deploy", "later"] and "Edited." in (folder / "later/SKILL.md").read_text()
    changes.choose_projects(library, deploy, (book.project.id,))
    assert linked(folder) == ["later"] and "deploy (it can take only skills for all" in prepare(label).notice
    set_up(label, book.home, undo=True)
    changes.add(library, bundle(tmp_path, "last"))
    assert not folder.exists() and set_up(label, book.home, undo=True) == []


@every_linked_agent
def test_a_users_own_skills_stay_through_setup_removal_and_reset(
    book, library, prepare, tmp_path, user_home, label
):
    folder = user_home / FOLDERS[label]
    bundle(folder, "own", body="Mine."), bundle(user_home / ".agents/skills", "shared")
    (folder / "own-link").symlink_to(user_home / "nowhere")
    skills = [
        changes.add(library, bundle(tmp_path, name)).skill for name in ("own", "own-link", "shared", "ours")
    ]
    assert set_up(label, book.home)[0].diff.count("is yours, and stays") == 3
    notice = prepare(label).notice
    assert f"own, own-link (your own in {folder} stays); shared (your own" in notice and "\n" not in notice
    assert linked(folder) == ["ours", "own-link"]
    changes.purge(library, skills[:2])
    clear.reset(book.home, book.actor, lambda held: None)
    assert linked(folder) == ["own-link"] and (folder / "own/SKILL.md").read_text() == manifest(
        "own", "Mine."
    )


def test_opencode_is_not_given_a_skill_that_would_hide_the_projects_own(library, prepare, repo, tmp_path):
    changes.add(library, bundle(tmp_path))
    bundle(repo / ".opencode/skills")
    assert prepare("opencode").folders == {} and ".opencode/skills stays" in prepare("opencode").notice


def test_what_an_agent_writes_in_a_copy_is_gone_at_the_next_run(library, prepare, tmp_path):
    changes.add(library, bundle(tmp_path))
    copy = prepare("claude").folders["deploy"]
    (copy / "SKILL.md").chmod(0o600)
    for path in ("SKILL.md", "extra/run.sh"):
        settled(copy / path, manifest(body="Run the chicks first.\n"))
        prepare("claude")
        assert [file.read_text() for file in copy.rglob("*")] == [manifest()]


def test_links_follow_a_home_that_was_moved(book, library, tmp_path, user_home):
    changes.add(library, bundle(tmp_path))
    set_up("codex", book.home)
    moved = type(book.home)(book.home.root.rename(tmp_path / "moved"))
    assert not install.prepare(moved, book.project.id, PROGRAMS["codex"], os.environ).notice
    assert (user_home / ".codex/skills/deploy/SKILL.md").read_text() == manifest()


def test_a_fault_costs_the_run_only_its_skills_and_is_told(book, library, prepare, tmp_path):
    skill = changes.add(library, source := bundle(tmp_path)).skill
    library.store.path(skill.id, skill.latest.files[0]).unlink()
    (library.store.copies / "deploy/SKILL.md").unlink()
    assert prepare("claude").folders == {} and "has lost its SKILL.md" in prepare("claude").notice
    assert any(
        "has lost" in each.message for each in doctor.examine(book, os.environ) if each.state == "fault"
    )
    changes.add(library, source)
    assert list(prepare("claude").folders) == ["deploy"]
    store_secret(book, "plum-orchard-77")
    (book.home.secrets / "key").unlink()
    assert prepare("claude").folders == {} and "screen cannot run" in prepare("claude").notice
