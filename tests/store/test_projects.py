import sqlite3
from contextlib import closing

import pytest

from carnet.errors import Invalid, NewerFormat, NoProject
from carnet.notebook.book import Book
from carnet.store import project_setup, projects
from carnet.store.home import Home
from support import add, bodies, git, make_repo, snapshot


def test_a_repository_has_no_notebook_until_switched_on(home, repo):
    with pytest.raises(NoProject, match="carnet on"):
        projects.find(home, None, repo)
    assert not home.root.exists()


def test_switching_on_in_a_subfolder_takes_the_whole_repository_and_writes_nothing_there(home, repo):
    (repo / "src").mkdir()
    before = snapshot(repo)
    project = project_setup.switch_on(home, repo / "src")
    assert (project.name, project.folders) == ("shop", (repo,))
    assert projects.find(home, None, repo / "src") == projects.Place(project, repo)
    assert project_setup.switch_on(home, repo).id == project.id
    assert snapshot(repo) == before


def test_state_is_private_to_the_user(book):
    add(book, "Ports", "Use 8080.")
    assert {path.stat().st_mode & 0o777 for path in (book.home.root, book.layout.root)} == {0o700}


@pytest.mark.parametrize("where", ["shop/.trees/fix", "elsewhere/fix"])
def test_a_worktree_is_another_checkout_of_the_same_project(book, repo, tmp_path, where):
    tree = tmp_path / where
    git(repo, "worktree", "add", "-q", tree)
    place = projects.find(book.home, None, tree)
    assert (place.project.id, place.checkout) == (book.project.id, tree)
    assert project_setup.switch_on(book.home, tree).id == book.project.id


def test_a_hub_holds_its_repositories_until_one_is_switched_on_itself(home, tmp_path):
    api, web = make_repo(tmp_path / "hub/api"), make_repo(tmp_path / "hub/web")
    git(api, "worktree", "add", "-q", tmp_path / "fix")
    project_setup.switch_on(home, tmp_path / "hub")

    def owners():
        return [projects.find(home, None, path).project.name for path in (api, tmp_path / "fix", web)]

    assert owners() == ["hub", "hub", "hub"]
    project_setup.switch_on(home, api)
    assert owners() == ["api", "api", "hub"]


def test_a_folder_belongs_to_one_project_and_names_differ(book, tmp_path):
    docs, namesake = make_repo(tmp_path / "docs"), make_repo(tmp_path / "other/shop")
    project_setup.add_folder(book.home, book.project.id, docs)
    other = project_setup.switch_on(book.home, namesake)
    assert (projects.find(book.home, None, docs).project.name, other.name) == ("shop", "shop 2")
    with pytest.raises(Invalid, match="already belongs"):
        project_setup.add_folder(book.home, other.id, docs)


def test_a_moved_folder_is_reattached_with_its_notes(book, repo, tmp_path):
    add(book, "Ports", "Use 8080.")
    moved = repo.rename(tmp_path / "store")
    assert project_setup.moved_here(book.home, make_repo(tmp_path / "unrelated")) is None
    project, old = project_setup.moved_here(book.home, moved)
    project_setup.reattach(book.home, project.id, old, moved)
    with Book.at(book.home, projects.find(book.home, None, moved)) as again:
        assert (again.project.id, bodies(again)) == (book.project.id, {"Ports": "Use 8080."})


def test_a_newer_home_is_refused_untouched(book):
    (book.home.root / "format").write_text("99\n")
    before = snapshot(book.home.root)
    with pytest.raises(NewerFormat):
        Home.find(book.home.root, {})
    assert snapshot(book.home.root) == before


def test_a_newer_ledger_is_refused_untouched(book):
    with closing(sqlite3.connect(book.layout.ledger)) as db:
        db.execute("PRAGMA user_version = 99")
    before = snapshot(book.home.root)
    with pytest.raises(NewerFormat):
        book.reopen()
    assert snapshot(book.home.root) == before


def test_deleting_a_project_deletes_its_memory(book, repo):
    add(book, "Ports", "Use 8080.")
    projects.delete(book.home, book.project.id)
    assert list(book.home.projects.iterdir()) == []


def test_erasing_the_home_spares_what_is_not_carnets(book):
    (book.home.root / "mine.txt").write_text("mine")
    book.home.erase()
    assert [path.name for path in book.home.root.iterdir()] == ["mine.txt"]
