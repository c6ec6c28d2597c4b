"""Notes that name files and identifiers in their text, while the code moves on."""

import shutil
import threading
import time
from unittest import mock

import pytest

from carnet.evidence import git as git_calls
from carnet.notebook import erase, lookup, verify
from carnet.notebook.book import Book
from carnet.serve.recall import recall
from carnet.sources.importers import folder
from carnet.store import projects
from carnet.watch import Watcher
from commands import Carnet
from mcp_client import connected
from support import add, commit, git, holders, make_repo, switched_on

CODE = "export function refreshToken() {\n  return renew(session)\n}\n"


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


@pytest.fixture(autouse=True)
def code(repo):
    git(repo, "branch", "-M", "main")
    put(repo / "src/old.ts", CODE)
    put(repo / "src/db.py", "POOL_SIZE = 3\n")
    commit(repo)


@pytest.fixture
def carnet(home, repo):
    return Carnet(repo, CARNET_HOME=str(home.root))


def note(book, name="Tokens"):
    return next(each for each in lookup.notes(book) if each.name == name)


def worktree(book, path, *options):
    git(book.actor.checkout, "worktree", "add", "-q", path, *options)
    return Book.at(book.home, projects.find(book.home, None, path))


def recalled(book, *files, topic=""):
    return [each.name for each in recall(book, topic, [str(file) for file in files]).notes]


@pytest.mark.parametrize("how", ["deleted", "staged", "committed"])
def test_a_removed_file_marks_the_note_until_it_is_back_and_never_withholds_it(book, repo, how):
    add(book, "Tokens", "src/old.ts has `refreshToken`, unlike src/never.ts, `neverThere` and src/db.py.")
    assert note(book).gone == ()
    text = book.path(note(book)).read_bytes()
    (repo / "src/old.ts").unlink()
    if how != "deleted":
        commit(repo) if how == "committed" else git(repo, "add", "--all")
    assert (note(book).gone, note(book).freshness) == (("src/old.ts", "refreshToken"), "fresh")
    assert note(book).gone_mark == "names `src/old.ts`, `refreshToken`, removed since"
    assert book.path(note(book)).read_bytes() == text
    git(repo, "reset", "-q", "--hard", "HEAD~" if how == "committed" else "HEAD")
    assert note(book).gone == ()


def test_a_later_note_is_marked_for_a_file_in_a_folder_that_no_other_note_names(book, repo):
    put(repo / "lib/queue.py", "MOST_JOBS = 3\n")
    commit(repo)
    add(book, "Pool", "src/db.py sets `POOL_SIZE`.")
    time.sleep(0.15)  # Until then the folders count as just changed, and every look is a whole one.
    note(book, "Pool")
    add(book, "Jobs", "lib/queue.py sets `MOST_JOBS`.")
    assert note(book, "Jobs").gone == ()
    (repo / "lib/queue.py").unlink()
    assert (note(book, "Jobs").gone, note(book, "Pool").gone) == (("lib/queue.py", "MOST_JOBS"), ())


@pytest.mark.parametrize("how", ["moved", "staged", "committed"])
def test_a_renamed_file_gives_its_new_name_and_is_recalled_by_it(book, repo, how):
    add(book, "Tokens", "src/old.ts has `refreshToken`.")
    note(book)
    (repo / "src/old.ts").rename(repo / "src/new.ts")
    if how != "moved":
        commit(repo) if how == "committed" else git(repo, "add", "--all")
    assert note(book).gone_mark == "names `src/old.ts`, now `src/new.ts`"
    assert recalled(book, "src/new.ts") == ["Tokens"]
    commit(repo)
    git(repo, "mv", "src/new.ts", "newer.ts")
    commit(repo)
    assert note(book).renamed == (("src/old.ts", "newer.ts"),)
    git(repo, "rm", "-q", "newer.ts")
    assert note(book).gone_mark == "names `src/old.ts`, `refreshToken`, removed since"


def test_a_moved_folder_is_renamed_and_a_bare_name_in_it_still_fits(book, repo):
    add(book, "Tokens", "In src/ there is old.ts.")
    git(repo, "mv", "src", "lib")
    assert note(book).gone_mark == "names `src/`, now `lib`"
    commit(repo)
    assert note(book).gone_mark == "names `src/`, now `lib`"
    git(repo, "rm", "-q", "lib/old.ts")
    assert note(book).gone_mark == "names `old.ts`, removed since; `src/`, now `lib`"


def test_an_identifier_is_gone_once_only_docs_and_notes_have_it(book, repo):
    put(repo / "src/user.ts", "refreshToken()\n")
    for file in ("README.md", "docs/api.html", ".carnet/x.json", "kb/index.json", "kb/Tokens.md"):
        put(repo / file, "Call `refreshToken`, not `onlyInDocs`.\n")
    commit(repo)
    folder.take(book, folder.survey(book, repo / "kb", "import", trusted=False))
    put(repo / "src/old.ts", "refreshTokenLater()\n")
    put(repo / "README.md", "Call `refreshToken`.\n")
    commit(repo)
    assert note(book).gone == ()
    put(repo / "src/user.ts", "")
    commit(repo)
    assert note(book).gone == ("refreshToken",)
    put(repo / "src/again.ts", CODE)
    commit(repo)
    assert note(book).gone == ()


def test_each_note_is_judged_from_its_own_commit(book, repo):
    add(book, "Before", "src/old.ts, `refreshToken`, src/brief.py and `brief_life`.")
    git(repo, "rm", "-q", "src/old.ts")
    put(repo / "src/brief.py", "brief_life = 1\n")
    commit(repo)
    add(book, "After", "src/old.ts, `refreshToken`, src/brief.py and `brief_life`.")
    git(repo, "rm", "-q", "src/brief.py")
    commit(repo)
    assert note(book, "Before").gone == ("src/old.ts", "refreshToken")
    assert note(book, "After").gone == ("src/brief.py", "brief_life")


def test_a_file_that_is_now_ignored_is_not_gone(book, repo):
    add(book, "Tokens", "See src/old.ts and src/db.py.")
    put(repo / ".gitignore", "old.ts\n")
    git(repo, "rm", "-qr", "src")
    commit(repo)
    assert note(book).gone == ("src/db.py",)


def test_what_a_sparse_checkout_leaves_out_is_not_gone(book, repo):
    put(repo / "app/user.ts", "refreshToken(appOnly)\n")
    commit(repo)
    add(book, "Tokens", "src/ has src/old.ts and db.py, with `refreshToken`, `POOL_SIZE` and `appOnly`.")
    git(repo, "sparse-checkout", "set", "app")
    assert note(book).gone == ()
    put(repo / "app/user.ts", "")
    commit(repo)
    assert note(book).gone == ("appOnly",)


def test_what_only_another_branch_has_is_not_gone_until_it_was_merged_and_removed(book, repo, tmp_path):
    with worktree(book, tmp_path / "a", "-b", "feat/a") as branch:
        put(tmp_path / "a/src/cart.ts", "cartTotal()\n")
        put(tmp_path / "a/src/db.py", "MAX_CARTS = 1\n")
        commit(tmp_path / "a")
        add(branch, "Tokens", "src/cart.ts has `cartTotal`; see `MAX_CARTS` and src/old.ts.")
        assert note(book).gone == ()
        git(repo, "rm", "-q", "src/old.ts")
        commit(repo)
        assert (note(book).gone, note(branch).gone) == (("src/old.ts",), ())
    git(repo, "merge", "-q", "--squash", "feat/a")
    commit(repo)
    git(repo, "rm", "-q", "src/cart.ts")
    commit(repo)
    assert note(book).gone == ("src/cart.ts", "src/old.ts", "cartTotal")


def test_an_alternate_is_marked_and_recalled_by_its_own_text(book, repo, tmp_path):
    add(book, "Tokens", "Three, as src/old.ts needs.", files=["src/db.py"])
    with worktree(book, tmp_path / "a", "-b", "feat/a") as branch:
        put(tmp_path / "a/src/db.py", "POOL_SIZE = 4\n")
        add(branch, "Tokens", "Four.", files=["src/db.py"])
        commit(tmp_path / "a")
        (repo / "src/old.ts").unlink()
        assert (note(book).gone, note(branch).gone) == (("src/old.ts",), ())
        assert (recalled(book, "src/old.ts"), recalled(branch, "src/old.ts")) == (["Tokens"], [])


def test_a_repository_of_a_hub_is_looked_at_on_its_own(home, tmp_path):
    api = make_repo(tmp_path / "hub/api")
    put(api / "src/old.ts", CODE)
    put(api / "main.py", "run = 1\n")
    commit(api)
    with switched_on(home, tmp_path / "hub") as hub:
        add(hub, "Tokens", "See api/src/old.ts.", files=["api/main.py"])
        git(api, "mv", "src/old.ts", "src/new.ts")
        commit(api)
        assert note(hub).renamed == (("api/src/old.ts", "api/src/new.ts"),)


@pytest.mark.parametrize("files", [(), ("src/db.py",)], ids=["unanchored", "anchored"])
@pytest.mark.parametrize("is_committed", [False, True], ids=["uncommitted", "committed"])
def test_verifying_clears_the_mark_and_a_later_removal_sets_it_again(book, repo, files, is_committed):
    put(repo / "src/other.ts", "other\n")
    commit(repo)
    add(book, "Tokens", "src/old.ts has `refreshToken`; see src/other.ts.", files=files)
    (repo / "src/old.ts").unlink()
    if is_committed:
        commit(repo)
    for _ in range(2):
        verify.verify(book, lookup.named(book, "Tokens"))
        assert note(book).gone == ()
    (repo / "src/other.ts").unlink()
    commit(repo)
    assert note(book).gone == ("src/other.ts",)


def test_the_mark_reaches_an_agent_by_every_route_at_the_first_try(book, repo, carnet):
    add(book, "Tokens", "The llama lives in src/old.ts.")
    git(repo, "mv", "src/old.ts", "src/new.ts")
    [listed] = carnet.json("list")
    assert (listed["gone"], listed["renamed"]) == (["src/old.ts"], {"src/old.ts": "src/new.ts"})
    agent, mark = carnet.session("codex"), "names `src/old.ts`, now `src/new.ts`"
    assert f"- Tokens (finding; {mark}): " in agent("context")
    assert mark in (agent.view / "MEMORY.md").read_text()
    assert mark in (agent.view / note(book).file).read_text()
    with connected(carnet) as call:
        replies = [
            call("read_memory", name="Tokens"),
            *call("search_memory", query="llama")["notes"],
            *call("recall_memory", files=["src/old.ts"])["notes"],
        ]
    assert [(each["gone"], each["warning"]) for each in replies] == [(["src/old.ts"], mark)] * 3


def test_a_book_does_not_look_under_the_lock_or_when_told_not_to_and_gets_the_watchers_marks(book, repo):
    add(book, "Tokens", "See src/old.ts.")
    (repo / "src/old.ts").unlink()
    with book.locked():
        assert note(book).gone == ()
    book.looks_for_gone, passed = False, threading.Event()
    assert note(book).gone == ()
    with Watcher(book, lambda *_: passed.set()):
        assert passed.wait(60)
    assert note(book).gone == ("src/old.ts",)


def test_after_a_commit_a_new_process_does_not_list_the_repository_again(book, repo):
    add(book, "Tokens", "src/old.ts has `refreshToken`; db.py has `POOL_SIZE`; `neverThere`.")
    git(repo, "rm", "-q", "src/old.ts")
    commit(repo)
    note(book)
    put(repo / "src/db.py", "POOL_SIZE = 4\n")
    put(repo / "src/more.py", "more = 1\n")
    commit(repo)
    with book.reopen() as again, mock.patch.object(git_calls, "run", wraps=git_calls.run) as run:
        assert note(again).gone == ("src/old.ts", "refreshToken")
    assert not [call for call in run.call_args_list if {"ls-tree", "ls-files", "log"} & set(call.args)]


def test_a_mark_stays_and_a_deletion_is_seen_while_notes_that_name_nothing_are_written(book, repo):
    add(book, "Tokens", "See src/old.ts and src/db.py.")
    (repo / "src/old.ts").unlink()
    time.sleep(0.2)  # A folder that has only just changed is always looked at again.
    note(book)
    add(book, "Tea", "Green")
    assert note(book).gone == ("src/old.ts",)
    (repo / "src/db.py").unlink()
    add(book, "Coffee", "Black")
    assert note(book).gone == ("src/old.ts", "src/db.py")


def test_a_damaged_or_deleted_cache_is_rebuilt_and_erasing_leaves_no_name_in_it(book, repo):
    add(book, "Tokens", "See src/old.ts.")
    for number in range(10):
        add(book, f"Filler {number}", "Enough notes for their names to be saved.")
    erased = add(book, "Private", "See vault/quokka_key.pem and `quokkaPass`.")
    (repo / "src/old.ts").unlink()
    note(book)
    assert holders(book.layout.checks, "quokka")
    for file in (book.layout.checks / "mentions").iterdir():
        file.write_bytes(file.read_bytes()[:-9])
    assert note(book).gone == ("src/old.ts",)
    shutil.rmtree(book.layout.checks)
    assert note(book).gone == ("src/old.ts",)
    with book.reopen() as other:
        erase.purge(other, [erased])
    for number in range(10):
        add(book, f"Later {number}", "See src/db.py.")
    assert note(book).gone == ("src/old.ts",)
    assert holders(book.layout.checks, "quokka") == []


def test_recall_gives_anchored_notes_then_the_closest_mentions_then_unmerged_work(book, repo, tmp_path):
    put(repo / "app/src/db.py", "")
    put(repo / "app/lib/db.py", "")
    commit(repo)
    add(book, "Anchored", "Pools.", files=["app/src/db.py"])
    add(book, "Heading", "Locks.", description="About app/src/db.py")
    add(book, "Twice", "app/src/db.py opens, and app/src/db.py closes.")
    add(book, "Once", "See app/src/db.py.")
    add(book, "Partial", "Look at src/db.py.")
    add(book, "Bare", "Edit db.py.")
    add(book, "Elsewhere", "About app/lib/db.py and mydb.py.")
    with worktree(book, tmp_path / "a", "-b", "feat/a") as branch:
        put(tmp_path / "a/new.py", "")
        commit(tmp_path / "a")
        add(branch, "Unmerged", "Queues.", files=["app/src/db.py"])
    order = ["Anchored", "Heading", "Twice", "Once", "Partial", "Bare", "Unmerged"]
    assert recalled(book, "app/src/db.py") == order
    assert recalled(book, "src/db.py")[:3] == ["Anchored", "Partial", "Bare"]
    assert recalled(book, "app/lib") == ["Elsewhere"]


def test_recall_reads_a_path_in_every_way_that_writing_does(book, repo, tmp_path):
    put(repo / "C#/Program.cs", "class Program {}\n")
    commit(repo)
    add(book, "Anchored", "Pools.", files=["src/db.py", "C#/Program.cs"])
    add(book, "Named", "See src/db.py and `C#/Program.cs`.")
    add(book, "Neither", "Tea and/or coffee.")
    git(repo, "worktree", "add", "-q", tmp_path / "a")
    (tmp_path / "link").symlink_to(repo)
    absolute = [tmp_path / "a/src/db.py", tmp_path / "link/src/db.py", f"file://{repo}/src/db.py"]
    for spec in [*absolute, "@src/db.py", "src/db.py (lines 1-2)", "C#/Program.cs", "."]:
        assert recalled(book, spec) == ["Anchored", "Named"], spec
    assert recalled(book, tmp_path / "outside/src/db.py") == []


def test_a_note_written_after_an_uncommitted_deletion_is_not_marked_by_it(book, repo):
    (repo / "src/old.ts").unlink()
    add(book, "Tokens", "I removed `src/old.ts`; its settings are in `src/db.py`.")
    assert note(book).gone == ()
    (repo / "src/db.py").unlink()
    commit(repo)
    assert note(book).gone == ("src/db.py",)
