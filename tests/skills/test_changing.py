"""Revisions, projects, trust, kills, and secrets that are stored later."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from carnet.agents import doctor
from carnet.errors import Conflict, PersonOnly, Refused
from carnet.skills import bundles, changes, grants, skill_md
from carnet.skills.changes import NeedsTrust
from carnet.skills.library import Library, audience
from carnet.store import project_setup, projects
from carnet.sync import sync
from skill_samples import PICTURE, bundle, manifest
from support import holders, killed_at, make_repo, store_secret

VALUE = "plum-orchard-77"
SCRIPT = {"go.sh": "#!/bin/sh\n"}
IMPORTS = "from carnet.skills import changes, copies, library, store"


def copy(library, name="deploy", path="SKILL.md"):
    return library.store.copies / name / path


def test_every_change_is_a_revision_to_go_back_to(book, library, tmp_path):
    skill = changes.add(library, source := bundle(tmp_path, files={"a.png": PICTURE})).skill
    assert not changes.add(library, source).changed
    changes.edit(library, skill, "SKILL.md", manifest("ship", "Renamed.\n"))
    assert copy(library, "ship").exists() and not copy(library).exists()
    changes.choose_projects(library, skill, (book.project.id,))
    changes.remove(library, skill)
    assert not copy(library, "ship").exists()
    skill = changes.roll_back(library, skill, 1).skill
    assert [each.action for each in skill.revisions] == ["add", "edit", "projects", "remove", "rollback"]
    assert copy(library).read_text() == manifest() and copy(library, path="a.png").read_bytes() == PICTURE
    assert skill.latest.projects is None
    changes.keep_draft(library, skill, "Renamed.")
    changes.purge(library, [skill])
    assert (
        library.every() == holders(book.home.root, "checks first") == holders(book.home.root, "Renamed") == []
    )


def test_a_rename_does_not_take_another_skills_name(library, tmp_path):
    changes.add(library, bundle(tmp_path, "ship"))
    with pytest.raises(Refused, match="another skill is named ship"):
        changes.edit(library, changes.add(library, bundle(tmp_path)).skill, "SKILL.md", manifest("ship"))


def test_edits_conflict_only_in_the_same_file(library, tmp_path):
    skill = changes.add(library, bundle(tmp_path, files={"a.md": "One."})).skill
    changes.edit(library, skill, "a.md", "Two.")
    changes.edit(library, skill, "SKILL.md", manifest(body="Three."))
    with pytest.raises(Conflict):
        changes.edit(library, skill, "a.md", "Four.")
    assert copy(library, path="a.md").read_text() == "Two." and "Three." in copy(library).read_text()


def test_chosen_projects_outlast_a_rename_a_new_revision_and_their_deletion(book, library, home, tmp_path):
    site = project_setup.switch_on(home, make_repo(tmp_path / "site"))
    changes.add(library, bundle(tmp_path), projects=(site.id,))
    project_setup.rename(home, site.id, "website")
    skill = changes.add(library, bundle(tmp_path, body="Again.")).skill
    assert audience(skill.latest, library.project_names()) == "website" and skill.serves(site.id)
    projects.delete(home, site.id)
    skill = library.named("deploy")
    assert audience(skill.latest, library.project_names()) == "no project" and not skill.serves(
        book.project.id
    )


def test_no_route_raises_the_trust_level_unasked(library, tmp_path):
    plain, scripted = bundle(tmp_path / "a"), bundle(tmp_path / "b", files=SCRIPT)
    changes.add(library, scripted)
    skill = changes.add(library, plain).skill
    assert [each.trust for each in skill.revisions] == ["scripts", "markdown_only"]
    for raising in (
        lambda: changes.add(library, scripted),
        lambda: changes.add(library, scripted, trust="assets"),
        lambda: changes.add(library, scripted, name="other", trust="assets"),
        lambda: changes.roll_back(library, skill, 1),
        lambda: changes.edit(library, skill, "SKILL.md", manifest(body="!`date`")),
        lambda: changes.remove(library, skill) and changes.add(library, scripted),
    ):
        with pytest.raises(NeedsTrust):
            raising()
    changes.add(library, scripted, trust="scripts")
    assert copy(library, path="go.sh").stat().st_mode & 0o777 == 0o500


def test_an_agent_changes_nothing_and_sees_only_its_projects_skills(book, library, session, tmp_path):
    skill = changes.add(library, source := bundle(tmp_path)).skill
    changes.add(library, bundle(tmp_path, "theirs"), projects=("another",))
    agents = replace(library, actor=session.actor)
    assert agents.every() == [skill]
    for change in (
        lambda: changes.add(agents, source),
        lambda: changes.edit(agents, skill, "SKILL.md", manifest(body="Mine.")),
        lambda: changes.choose_projects(agents, skill, ()),
        lambda: changes.roll_back(agents, skill, 1),
        lambda: changes.remove(agents, skill),
        lambda: changes.purge(agents, [skill]),
    ):
        with pytest.raises(PersonOnly):
            change()


def test_concurrent_adds_lose_nothing(library, tmp_path):
    sources = [bundle(tmp_path / str(n), f"skill-{n % 2}", body=f"Text {n}.") for n in range(8)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda source: changes.add(library, source), sources))
    skills = library.every()
    assert [[each.number for each in skill.revisions] for skill in skills] == [[1, 2, 3, 4]] * 2
    assert len({library.text(skill, each) for skill in skills for each in skill.revisions}) == 8


@pytest.mark.parametrize(("step", "kept"), [("store.asdict", "Earlier."), ("copies._copy", "Rewritten.")])
def test_a_kill_leaves_the_old_skill_or_the_new_and_the_next_pass_hands_that_out(
    book, library, tmp_path, step, kept
):
    changes.add(library, bundle(tmp_path / "a", body="Earlier."))
    source = bundle(tmp_path / "b", body="Rewritten.")
    killed_at(
        book, f"{IMPORTS}; {step}", f"changes.add(library.Library.of(book), pathlib.Path({str(source)!r}))"
    )
    sync(book)
    assert copy(library).read_text() == manifest(body=kept)
    assert bool(holders(book.home.root, "Rewritten.")) == (kept == "Rewritten.")


def leak(library, tmp_path):
    files = {
        "run.sh": f"#!/bin/sh\nlogin {VALUE[:4]}\u200b{VALUE[4:]} now\n",
        f"{VALUE}.txt": f"wide {VALUE}".encode("utf-16"),
        "holds.png": PICTURE + VALUE.encode(),
        "clean.png": PICTURE,
    }
    skill = changes.add(library, bundle(tmp_path, files=files, description=f"{VALUE} opens it.")).skill
    changes.edit(library, skill, "SKILL.md", manifest(body=f"Say {VALUE} twice."))
    changes.keep_draft(library, skill, f"Typed {VALUE}.")
    changes.add(library, bundle(tmp_path, f"use-{VALUE}"))
    changes.remove(library, changes.add(library, bundle(tmp_path, "gone", body=VALUE)).skill)


def test_a_secret_stored_later_is_cut_out_and_the_rest_still_works(book, library, tmp_path):
    leak(library, tmp_path)
    store_secret(book, VALUE)
    sync(book)
    assert holders(book.home.root, VALUE) == holders(book.home.root, VALUE[4:]) == []
    assert copy(library, path="run.sh").read_text() == "#!/bin/sh\nlogin [erased] now\n"
    assert copy(library, path="clean.png").exists() and not copy(library, path="holds.png").exists()
    assert [path.read_text() for path in copy(library).parent.glob("*.txt")] == ["wide [erased]"]
    for skill in library.every():
        for each in skill.revisions:
            stated = skill_md.keys(library.text(skill, each))
            assert each.erased and (stated["name"], stated["description"]) == (each.name, each.description)


@pytest.mark.parametrize("step", ["store.asdict", "store.SkillStore.tidy", "copies._copy"])
def test_a_sweep_that_is_killed_is_finished_by_the_next_command(book, library, tmp_path, step):
    leak(library, tmp_path)
    store_secret(book, VALUE)
    killed_at(book, f"{IMPORTS}; {step}", "sync(book)")
    assert holders(book.home.root, VALUE)
    assert len(Library.of(book).every()) == 3 and holders(book.home.root, VALUE) == []


def test_a_secret_stored_while_a_bundle_is_screened_keeps_it_out(book, library, tmp_path):
    def slowly(*arguments, **options):
        monkeypatch.undo()
        taken = bundles.from_path(*arguments, **options)
        store_secret(book, VALUE)
        return taken

    with pytest.MonkeyPatch.context() as monkeypatch, pytest.raises(Refused, match="stored secret"):
        monkeypatch.setattr(bundles, "from_path", slowly)
        changes.add(library, bundle(tmp_path, body=VALUE))
    assert holders(book.home.root, VALUE) == []


def test_a_record_whose_paths_leave_the_bundle_is_damaged_and_stops_no_other(book, library, tmp_path):
    skill = changes.add(library, bundle(tmp_path, files={"a.md": VALUE})).skill
    record = library.store.kept / skill.id / "skill.json"
    record.write_text(record.read_text().replace('"a.md"', '"../../../a.md"'))
    store_secret(book, VALUE)
    changes.add(library, bundle(tmp_path, "other"))
    assert [each.name for each in library.every()] == ["other"] and record.exists()
    assert not list(book.home.root.rglob("a.md")) and holders(book.home.root, VALUE) == []


def test_a_pass_does_not_wait_for_whoever_is_changing_skills(book, library, tmp_path):
    changes.add(library, bundle(tmp_path))
    store_secret(book, VALUE)
    with library.store.locked():
        assert sync(book).problems == []


def test_a_skill_stored_with_permissions_at_too_low_a_level_is_named(book, library, tmp_path, monkeypatch):
    with monkeypatch.context() as earlier_version:
        earlier_version.setattr(grants, "first", lambda *_: "")
        skill = changes.add(library, bundle(tmp_path, description="Ship.\nallowed-tools: Bash")).skill

    def states():
        return [
            each.state for each in doctor.examine(book, {}) if "deploy grants permissions" in each.message
        ]

    assert states() == ["advice"]
    with pytest.raises(NeedsTrust, match="allowed-tools"):
        changes.roll_back(library, skill, 1)
    assert changes.roll_back(library, skill, 1, trust="scripts").skill.latest.trust == "scripts"
    assert states() == ["ok"]
