import os
import subprocess
import sys
import time

import pytest

from carnet.evidence import check_cache, renames
from carnet.evidence.freshness import FreshnessChecker, Verdict
from carnet.notes.model import Anchor, Evidence
from support import git

AUTH = """\
import { verify } from "./crypto";
const LIFETIME_SECONDS = 3600;
export function check(token) {
  return verify(token);
}
export const audience = "customers";
"""


@pytest.fixture
def noted(either):
    """A whole file and a passage of it."""
    either.write("src/auth.ts", AUTH)
    if (either.folder / ".git").exists():
        either.commit()
    return either.learn("src/auth.ts", "src/auth.ts:3-5")


def test_a_change_withholds_and_reverting_it_restores(either, noted):
    assert either.verdict(noted) == Verdict("fresh", None, ("src/auth.ts", "src/auth.ts:3-5"))
    either.write("src/auth.ts", "\n" + AUTH)
    assert either.verdict(noted) == Verdict("stale", "src/auth.ts changed", (None, "src/auth.ts:4-6"))
    either.write("src/auth.ts", "")
    assert either.verdict(noted).reason == "src/auth.ts changed, and 1 more"
    (either.folder / "src/auth.ts").unlink()
    assert either.verdict(noted).reason == "src/auth.ts is gone"
    either.write("src/auth.ts", AUTH)
    assert either.verdict(noted).freshness == "fresh"


def test_a_file_is_followed_through_moves_and_edits_elsewhere(either, noted):
    either.move("src/auth.ts", "lib/login.ts")
    assert either.verdict(noted).places == ("lib/login.ts", "lib/login.ts:3-5")
    either.move("lib", "core")
    either.write("core/login.ts", "// New\n" + AUTH.replace("3600", "60"))
    assert either.verdict(noted).places == (None, "core/login.ts:4-6")
    either.write("core/login.ts", AUTH.replace("verify(token)", "true"))
    assert either.verdict(noted).places == (None, None)
    either.write("core/login.ts", AUTH)
    assert either.verdict(noted).freshness == "fresh"


def test_a_staged_or_committed_rename_is_followed_in_a_repository_too_large_to_read(code, monkeypatch):
    monkeypatch.setattr(renames, "MOST_READ", 2)
    code.write("auth.ts", AUTH)
    for number in range(5):
        code.write(f"{number}.ts", "")
    code.commit()
    evidence = code.learn("auth.ts:3-5")
    git(code.folder, "mv", "auth.ts", "login.ts")
    for number in range(5):
        code.write(f"{number}.ts", "newer")
    assert code.place(evidence) == "login.ts:3-5"
    code.commit()
    assert code.place(evidence) == "login.ts:3-5"


def test_a_move_seen_half_way_heals_at_the_next_read(either, noted, tmp_path):
    (either.folder / "lib").mkdir()
    (either.folder / "src/auth.ts").rename(tmp_path / "aside")
    assert either.place(noted) is None
    assert either.place(noted) is None
    (tmp_path / "aside").rename(either.folder / "lib/login.ts")
    assert either.place(noted) == "lib/login.ts"


def test_a_move_to_an_unwatched_folder_heals_after_a_wait(code, at_rest, tmp_path, monkeypatch):
    code.write("auth.ts", AUTH)
    (code.folder / ".hidden").mkdir()
    evidence = code.learn("auth.ts")
    code.move("auth.ts", "../aside")
    assert code.place(evidence) is code.place(evidence) is None
    code.move("../aside", ".hidden/auth.ts")
    monkeypatch.setattr(time, "time", lambda now=time.time: now() + 2.5)
    assert code.place(evidence) == ".hidden/auth.ts"


def test_an_unrelated_file_with_the_same_line_is_no_rename(either):
    either.write("auth.ts", AUTH)
    either.write("other.ts", "function unrelated(token) {\n  return verify(token);\n}\n")
    evidence = either.learn("auth.ts:4")
    (either.folder / "auth.ts").unlink()
    assert either.place(evidence) is None


def test_a_copy_that_was_always_there_or_is_ignored_is_no_rename(code):
    for path, text in {"a.ts": AUTH, "copy.ts": AUTH, "out/a.ts": AUTH, ".gitignore": "out"}.items():
        code.write(path, text)
    code.commit()
    evidence = code.learn("a.ts", "a.ts:1-5")
    (code.folder / "a.ts").unlink()
    assert code.verdict(evidence).places == (None, None)


def test_a_note_ages_when_its_commit_leaves_the_window(code):
    evidence = code.learn()
    code.commit()
    assert code.verdict(evidence, 2).freshness == "fresh"
    git(code.folder, "pack-refs", "--all")
    code.commit()
    reason = f"learned at {evidence.commit[:7]}, which is not among the last 2 commits"
    assert code.verdict(evidence, 2) == Verdict("aging", reason)
    assert code.verdict(evidence, 0).freshness == "fresh"
    assert code.verdict(Evidence(evidence.commit[:8]), 3).freshness == "fresh"
    git(code.folder, "checkout", "-q", "HEAD~")
    assert code.verdict(evidence, 2).freshness == "fresh"


def test_nothing_ages_without_a_commit_or_without_git(code, plain, monkeypatch):
    assert code.verdict(Evidence()).freshness == plain.verdict(Evidence("a" * 40)).freshness == "fresh"
    assert code.verdict(Evidence("a" * 40, "no-such-repository")).freshness == "fresh"
    monkeypatch.setenv("PATH", "")
    assert code.verdict(Evidence("a" * 40)).freshness == "fresh"


def test_a_caveat_ages_a_note(plain):
    assert plain.verdict(Evidence(caveat="it changed meanwhile")) == Verdict("aging", "it changed meanwhile")


def test_gits_variables_do_not_lead_to_another_repository(code, monkeypatch, tmp_path):
    evidence = code.learn()
    code.commit()
    monkeypatch.setenv("GIT_DIR", str(tmp_path))
    assert code.verdict(evidence, 1).freshness == "aging"


def test_an_edit_with_size_and_time_put_back_is_seen(plain):
    plain.write("a.py", "x = 1\n")
    evidence, status = plain.learn("a.py"), (plain.folder / "a.py").stat()
    time.sleep(0.12)
    assert plain.place(evidence)
    plain.write("a.py", "x = 2\n")
    os.utime(plain.folder / "a.py", ns=(status.st_atime_ns, status.st_mtime_ns))
    assert plain.place(evidence) is None


def test_an_edit_within_one_tick_of_the_clock_is_seen(plain, monkeypatch):
    monkeypatch.setattr(check_cache, "signature", lambda status: "the same")
    monkeypatch.setattr(check_cache, "_tick", lambda status: 10**12)
    plain.write("a.py", "x = 1\n")
    evidence = plain.learn("a.py")
    assert plain.place(evidence)
    plain.write("a.py", "x = 2\n")
    assert plain.place(evidence) is None


def test_unchanged_files_cost_no_read_and_no_process_even_for_a_new_judge(code, at_rest, work, monkeypatch):
    monkeypatch.setattr("carnet.evidence.rename_cache.SHORTEST_WAIT", 600)
    for name in ("kept", "moved", "gone"):
        code.write(f"{name}.txt", f"the text of {name}\n")
    evidences = [code.learn(f"{name}.txt") for name in ("kept", "moved", "gone")]
    code.move("moved.txt", "new.txt")
    (code.folder / "gone.txt").unlink()
    code.commit()
    first = code.judge.verdicts(evidences, 50)
    assert [verdict.freshness for verdict in first] == ["fresh", "fresh", "stale"]
    work.clear()
    written = code.cache.stat()
    assert code.judge.verdicts(evidences, 50) is code.judge.verdicts(evidences, 50) is first
    assert FreshnessChecker(code.tree, code.cache).verdicts(evidences, 50) == first
    assert work == []
    assert code.cache.stat().st_ino == written.st_ino
    assert "the text" not in code.cache.read_text()


def test_a_list_changed_in_place_is_judged_again(plain):
    evidences = [Evidence()]
    plain.judge.verdicts(evidences, 50)
    evidences.append(Evidence())
    assert len(plain.judge.verdicts(evidences, 50)) == 2


@pytest.mark.parametrize(
    "damage", [lambda text: text[:20], lambda text: text.replace('":1"', '":9"'), "{}".format]
)
def test_a_damaged_cache_is_ignored(plain, at_rest, damage):
    plain.write("a.py", "x = 1\n")
    evidence = plain.learn("a.py:1")
    plain.verdict(evidence)
    plain.cache.write_text(damage(plain.cache.read_text()))
    assert FreshnessChecker(plain.tree, plain.cache).verdicts([evidence], 50)[0].places == ("a.py:1",)


def test_no_path_leads_out_of_the_project_or_into_a_pipe(code, tmp_path):
    code.write("a.txt", "text\n")
    mark = code.learn("a.txt").anchors[0].mark
    code.move("a.txt", "../outside/a.txt")
    (code.folder / "link").symlink_to(tmp_path / "outside")
    os.mkfifo(code.folder / "pipe")
    paths = ["../outside/a.txt", str(tmp_path / "outside/a.txt"), "x/../../outside/a.txt", "link/a.txt"]
    for path in [*paths, "pipe", "", "a\0b", "\ud800", "\x1b[2J", "x" * 5000]:
        verdict = code.verdict(Evidence("--all", path, (Anchor(path, mark),)))
        assert verdict.freshness == "stale"
        assert verdict.reason.isprintable()


def test_judging_imports_nothing_heavy_until_it_is_needed():
    script = (
        "import sys, carnet.evidence.freshness; print({'subprocess', 'difflib', 'hashlib'} & {*sys.modules})"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"


def test_a_whole_folder_can_move_and_change_suffix_within_the_budget(plain, monkeypatch):
    monkeypatch.setattr(renames, "MOST_TRIALS", 10)
    for number in range(10):
        plain.write(f"src/{number}.js", f"export const value = {number};\n")
    evidence = plain.learn(*(f"src/{number}.js:1" for number in range(10)))
    for number in range(10):
        plain.move(f"src/{number}.js", f"lib/{number}.ts")
    assert plain.verdict(evidence).freshness == "fresh"


def test_notes_that_arrive_one_by_one_are_judged_as_if_together_and_their_files_watched(code, at_rest):
    for name in "abcd":
        code.write(f"{name}.txt", f"the text of {name}\n")
    evidences = [code.learn(f"{name}.txt") for name in "abcd"]
    code.write("b.txt", "another text\n")
    code.move("d.txt", "new.txt")
    for count in range(1, 5):
        asked = evidences[:count]
        assert code.judge.verdicts(asked, 50) == FreshnessChecker(code.tree, None).verdicts(asked, 50)
    code.judge.verdicts(evidences[:2], 50)
    assert code.judge.verdicts(evidences[:3], 50)[2].freshness == "fresh"
    code.write("c.txt", "yet another text\n")
    assert code.judge.verdicts(evidences[:3], 50)[2].freshness == "stale"
