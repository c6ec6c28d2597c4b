"""Two people, each with a home and a clone of one bare repository."""

import subprocess
from contextlib import ExitStack
from dataclasses import replace

import pytest

from carnet.errors import Invalid
from carnet.gate import limits
from carnet.notebook import edits, erase, lookup, release, trash, trays
from carnet.sources.team import team_folder, team_intake
from carnet.store.home import Home
from carnet.sync import sync
from carnet.upkeep import retention, share
from fake_secrets import fake_key
from sources import clones
from support import add, bodies, commit, git, history_of, holders, make_repo, settled, switched_on, verdicts


class Person:
    def __init__(self, stack, root, origin):
        self.repo = root / "shop"
        git(origin, "clone", "-q", origin, self.repo)
        self.book = stack.enter_context(switched_on(Home(root / "state"), self.repo))
        self.folder = self.repo / team_folder.PATH
        team_folder.start(self.book, team_folder.proposed(self.book))

    def sync(self):
        return sync(self.book, wait=5)

    def share(self):
        self.sync()
        planned = share.plan(self.book)
        share.share(self.book, planned)
        commit(self.repo)
        return planned

    def pull(self):
        git(self.repo, "pull", "-q", "--no-rebase", "--no-edit")
        self.sync()

    def push(self):
        self.share()
        self.pull()
        git(self.repo, "push", "-q")

    def withheld(self):
        return sorted(
            item.reason.removeprefix("in the team folder: ")[:15] for item in team_intake.faults(self.book)
        )


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    """Git has finished whenever a test syncs."""
    monkeypatch.setattr(team_intake, "QUIET", 0)


@pytest.fixture
def people(repo, tmp_path):
    settled(repo / "db.py", "PORT = 5433\n")
    commit(repo)
    git(repo, "clone", "-q", "--bare", repo, tmp_path / "origin.git")
    with ExitStack() as stack:
        yield [Person(stack, tmp_path / name, tmp_path / "origin.git") for name in ("one", "two")]


@pytest.fixture
def both(people):
    """Both have the note "Ports"."""
    add(people[0].book, "Ports", "first", files=["db.py:1"])
    people[0].push()
    people[1].pull()
    return people


def test_notes_anchors_edits_and_deletions_travel(both):
    one, two = both
    (two.repo / "db.py").write_text("PORT = 6000\n")
    assert (bodies(two.book), verdicts(two.book)) == ({"Ports": "first"}, {"Ports": "stale"})
    edits.rename(two.book, add(two.book, "Ports", "second", files=["db.py:1"]), "Database")
    assert share.unshared(two.book) == 1
    two.push()
    one.pull()
    assert (bodies(one.book), verdicts(one.book)) == ({"Database": "second"}, {"Database": "fresh"})
    (gone,) = trash.remove(one.book, one.book.notes())
    one.push()
    two.pull()
    assert bodies(two.book) == {} and holders(two.folder, "second") == []
    trash.restore(one.book, gone)
    one.push()
    two.pull()
    assert bodies(two.book) == {"Database": "second"}
    assert [each.share().changes for each in both] == [[], []]


def test_two_people_adding_the_same_name_never_conflict_and_settle_alike(people):
    for number, person in enumerate(people):
        add(person.book, "Ports", f"text {number}")
        add(person.book, "Mine", "I like tabs.", type_word="user")
    for person in (*people, *people):
        person.push()
    expected = {"Ports": "text 0", "Ports 2": "text 1", "Mine": "I like tabs."}
    assert [bodies(each.book) for each in people] == [expected] * 2
    assert [share.unshared(each.book) for each in people] == [0, 0]
    assert holders(people[0].folder, "tabs") == []


def test_three_who_add_the_same_name_number_it_alike_and_publish_no_number(people, tmp_path):
    with ExitStack() as stack:
        three = [*people, Person(stack, tmp_path / "three", tmp_path / "origin.git")]
        for number, person in enumerate(three):
            add(person.book, "Build", f"text {number}")
            person.share()
        for person in (*reversed(three), *three):
            person.push()
        expected = {"Build": "text 0", "Build 2": "text 1", "Build 3": "text 2"}
        assert [bodies(each.book) for each in three] == [expected] * 3
        add(three[0].book, "Build 3", "edited")
        trash.remove(three[0].book, [lookup.named(three[0].book, "Build")])
        three[0].sync()
        assert set(bodies(three[0].book)) == {"Build 2", "Build 3"}
        for person in three:
            person.push()
        assert [bodies(each.book) for each in three] == [{"Build": "text 1", "Build 2": "edited"}] * 3
        assert holders(three[0].folder, "name: Build ") == []


def test_a_number_that_a_person_gives_is_a_rename(both):
    one, two = both
    edits.rename(one.book, lookup.named(one.book, "Ports"), "Ports 2")
    one.push()
    two.pull()
    assert bodies(one.book) == bodies(two.book) == {"Ports 2": "first"}


@pytest.mark.parametrize("way", ["--no-rebase", "--rebase"])
@pytest.mark.parametrize("line", ["edit", "deletion"])
@pytest.mark.parametrize("wanted", ["edit", "deletion"])
def test_an_edit_against_a_deletion_ends_as_it_was_resolved(both, way, line, wanted):
    one, two = both
    trash.remove(one.book, one.book.notes())
    add(two.book, "Ports", "edited")
    one.push()
    two.share()
    (path,) = two.folder.iterdir()
    sides = {"edit": path.read_text(), "deletion": (one.folder / path.name).read_text()}
    with pytest.raises(subprocess.CalledProcessError):
        git(two.repo, "pull", way)
    path.write_text(sides[wanted].replace(clones.line_of(sides[wanted]), clones.line_of(sides[line])))
    git(two.repo, "add", "--all")
    git(two.repo, "-c", "core.editor=true", "rebase" if way == "--rebase" else "merge", "--continue")
    git(two.repo, "push", "-q")
    two.sync()
    one.pull()
    assert bodies(one.book) == bodies(two.book) == ({"Ports": "edited"} if wanted == "edit" else {})
    assert [share.unshared(each.book) for each in both] == [0, 0]


@pytest.mark.parametrize("erased", ["never", "before it arrives", "while it waits"])
def test_releasing_a_teammates_text_brings_back_the_same_note_though_its_name_is_reused(both, erased):
    one, two = both
    (old,) = trash.remove(two.book, two.book.notes())
    if erased == "before it arrives":
        erase.purge(two.book, [old])
    add(two.book, "Ports", "a new note")
    add(one.book, "Ports", "edited")
    one.push()
    two.pull()
    if erased == "while it waits":
        erase.purge(two.book, [old])
    assert release.release(two.book, *trays.kept(two.book)).note.id == old.id
    two.push()
    one.pull()
    assert bodies(one.book) == bodies(two.book) == {"Ports": "edited", "Ports 2": "a new note"}
    assert len(list(one.folder.iterdir())) == 2


@pytest.mark.parametrize("seed", [3, 8, 38])
def test_three_clones_working_at_random_end_with_equal_notebooks(tmp_path, seed):
    first, *others = clones.run(tmp_path, seed)
    assert others == [first] * 3


def test_a_teammates_note_names_its_committer_and_the_file_names_nobody(people, tmp_path):
    one, two = people
    for label in ("claude", "a-login", "codex-of-a-login"):
        add(one.book, f"Note {label[:2]}", f"Text {label[:2]}.", by=replace(one.book.actor, label=label))
    share.share(one.book, share.plan(one.book))
    git(one.repo, "add", "--all")
    git(one.repo, "commit", "-qm", "Share", "--author", "First Tester <first@example.com>")
    commit(one.repo)
    git(one.repo, "push", "-q")
    two.pull()
    assert {note.name: note.author for note in two.book.notes()} == {
        "Note cl": "First Tester (claude) via git",
        "Note a-": "First Tester via git",
        "Note co": "First Tester (codex) via git",
    }
    assert [note.name for note in lookup.to_change(two.book, 'by:claude by:git by:"First Tester"')] == [
        "Note cl"
    ]
    edits.rename(two.book, lookup.named(two.book, "Note cl"), "Renamed")
    two.push()
    one.pull()
    assert lookup.named(one.book, "Renamed").author == "claude"
    assert holders(one.folder, "login") == holders(one.folder, "tester") == []
    git(tmp_path, "clone", "-q", "--depth=1", (tmp_path / "origin.git").as_uri(), "shallow")
    with ExitStack() as stack:
        late = Person(stack, tmp_path / "late", tmp_path / "shallow")
        late.sync()
        assert lookup.named(late.book, "Note co").author == "teammate (codex) via git"


def test_a_detached_head_is_read_only_as_far_as_the_branch_has_it(both):
    one, two = both
    add(one.book, "Merged", "reviewed")
    one.push()
    git(one.repo, "checkout", "-qb", "proposal")
    add(one.book, "Proposed", "unreviewed")
    one.share()
    git(one.repo, "push", "-q", "origin", "proposal")
    git(two.repo, "fetch", "-q")
    for place, names in (("origin/proposal", {"Ports"}), ("origin/HEAD", {"Ports", "Merged"})):
        git(two.repo, "checkout", "-q", "--detach", place)
        two.sync()
        assert set(bodies(two.book)) == names
    git(two.repo, "checkout", "-q", "--detach", "origin/proposal")
    assert "--this-branch" in team_folder.unread(two.book)
    share.share(two.book, share.plan(two.book, this_branch=True))
    two.sync()
    assert "Proposed" in bodies(two.book) and team_folder.unread(two.book) is None


@pytest.mark.parametrize(("choose", "winner"), [(release.release, "one's"), (trays.drop, "two's")])
def test_when_both_changed_a_note_both_texts_are_kept_and_a_person_is_asked(both, choose, winner):
    one, two = both
    add(one.book, "Ports", "one's")
    add(two.book, "Ports", "two's")
    one.push()
    two.pull()
    (item,) = trays.kept(two.book)
    assert "-two's\n+one's" in release.preview(two.book, item)
    assert [change.name for change in two.share().skipped] == ["Ports"]
    choose(two.book, item)
    two.push()
    one.pull()
    assert bodies(one.book) == bodies(two.book) == {"Ports": winner}
    assert trays.kept(one.book) == trays.kept(two.book) == []


def test_a_file_with_conflict_markers_is_listed_and_left_until_it_is_resolved(both):
    one, two = both
    add(one.book, "Ports", "one's")
    add(one.book, "Other", "arrives")
    add(two.book, "Ports", "two's")
    one.push()
    two.share()
    with pytest.raises(subprocess.CalledProcessError):
        two.pull()
    two.sync()
    assert (bodies(two.book), two.withheld()) == ({"Ports": "two's", "Other": "arrives"}, ["it holds confli"])
    assert [change.name for change in share.plan(two.book).skipped] == ["Ports"]
    git(two.repo, "checkout", "--ours", ".")
    commit(two.repo)
    two.push()
    one.pull()
    assert (two.withheld(), trays.kept(one.book), bodies(one.book)) == ([], [], bodies(two.book))
    assert history_of(one.book, "Ports")[-2:] == ["one's", "two's"]


def test_a_shared_text_that_was_never_committed_is_not_replaced_unasked(both):
    one, two = both
    add(one.book, "Ports", "one's")
    one.push()
    add(two.book, "Ports", "two's")
    share.share(two.book, share.plan(two.book))
    git(two.repo, "checkout", ".")
    two.pull()
    assert (bodies(two.book), len(trays.kept(two.book))) == ({"Ports": "two's"}, 1)


def test_a_hubs_anchors_hold_for_a_teammate_who_cloned_one_repository(home, tmp_path):
    for name in ("api", "web"):
        settled(make_repo(tmp_path / "hub" / name) / "m.py", f"NAME = {name!r}\n")
    with switched_on(home, tmp_path / "hub") as hub:
        for name in ("api", "web"):
            add(hub, name, "Text.", files=[f"{name}/m.py:1"])
        share.share(hub, share.plan(hub))
        sync(hub, wait=5)
        assert (share.unshared(hub), trays.kept(hub)) == (0, [])
    commit(tmp_path / "hub/api")
    with ExitStack() as stack:
        mate = Person(stack, tmp_path / "mate", tmp_path / "hub/api")
        mate.sync()
        assert verdicts(mate.book) == {"api": "fresh", "web": "stale"}
        assert not retention.plan(mate.book, retention.GC, 0)


def test_bad_files_are_withheld_and_listed_while_the_rest_is_served(both, monkeypatch):
    two = both[1]
    monkeypatch.setattr(limits, "LIVE_NOTES", 2)
    key = fake_key()
    for name, text in {
        "key": key,
        key: "named so",
        "big": "x " * 20_000,
        "a": "fits",
        "b": "no room now",
    }.items():
        settled(two.folder / f"{name}.md", text)
    (two.folder / "link.md").symlink_to(two.repo / "db.py")
    before = git(two.repo, "status", "--porcelain")
    two.sync()
    assert two.withheld() == [
        "not text (a sym",
        "notebook full (",
        *["possible secret"] * 2,
        "too large (40,0",
    ]
    assert holders(two.book.home.root, key) == [] and git(two.repo, "status", "--porcelain") == before
    trash.remove(two.book, [lookup.named(two.book, "Ports")])
    two.sync()
    assert bodies(two.book) == {"a": "fits", "b": "no room now"}


def test_an_edit_by_hand_in_the_folder_is_the_next_version(both):
    one, two = both
    (path,) = one.folder.iterdir()
    path.write_bytes(path.read_bytes().replace(b"first", b"edited").replace(b"\n", b"\r\n"))
    one.sync()
    assert lookup.named(one.book, "Ports").author == "team"
    path.write_bytes(path.read_bytes().replace(b"edited", b"edited twice"))
    one.push()
    two.pull()
    assert bodies(one.book) == bodies(two.book) == {"Ports": "edited twice"}


def test_an_older_commit_or_another_branch_neither_loses_notes_nor_brings_any_in(both):
    one, two = both
    add(one.book, "Ports", "second")
    add(one.book, "Later", "kept")
    one.push()
    git(two.repo, "checkout", "-q", "-b", "theirs")
    add(two.book, "Unreviewed", "only on a branch")
    two.share()
    git(two.repo, "push", "-q", "origin", "theirs")
    git(one.repo, "fetch", "-q")
    for move in (
        ("checkout", "theirs"),
        ("checkout", "-"),
        ("reset", "--hard", "HEAD~"),
        ("checkout", "HEAD~"),
    ):
        git(one.repo, *move)
        one.sync()
        assert (bodies(one.book), trays.kept(one.book)) == ({"Ports": "second", "Later": "kept"}, [])


@pytest.mark.parametrize("link", [".carnet", ".carnet/memory"])
def test_a_symbolic_link_in_the_path_is_refused(people, tmp_path, link):
    one = people[0]
    outside = settled(tmp_path / "outside/planted.md", "planted").parent
    settled(outside / "memory/planted.md", "planted")
    (one.repo / link).parent.mkdir(exist_ok=True)
    (one.repo / link).symlink_to(outside)
    assert "symbolic link" in one.sync().problems[0] and bodies(one.book) == {}
    with pytest.raises(Invalid, match="symbolic link"):
        share.plan(one.book)


def test_unshare_stops_reading(both):
    one, two = both
    team_folder.stop(two.book)
    add(one.book, "Later", "unread")
    one.push()
    two.pull()
    assert team_folder.adopt(two.book) is None and list(bodies(two.book)) == ["Ports"]
