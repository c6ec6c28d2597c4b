"""Three clones that add, edit, delete and share notes at random, with real git, and then settle.

`python -m sources.clones FIRST LAST`, run in `tests/`, tries more seeds than the suite does.
"""

import random
import re
import subprocess
import sys
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

from carnet.errors import Conflict, NameTaken
from carnet.notebook import edits, erase, release, trash, trays
from carnet.sources.team import team_folder, team_intake
from carnet.store.home import Home
from carnet.sync import sync
from carnet.upkeep import share
from support import add, bodies, commit, git, make_repo, switched_on

NAMES = ("Build", "Build", "Build 2", "Ports")
STEPS = {
    "add": 3,
    "edit": 8,
    "rename": 1,
    "delete": 3,
    "restore": 1,
    "erase": 1,
    "answer": 3,
    "share": 3,
    "merge": 4,
    "rebase": 4,
    "squash": 4,
    "pull_request": 2,
}


def line_of(text):
    return re.search(r"^carnet: .*$", text, re.MULTILINE)[0]


def resolved(sides, wanted):
    """As the manual says: the `carnet:` line with the higher revision, and the text that is wanted."""
    lines = sorted(map(line_of, sides), key=lambda line: int(re.search(r'"revision": (\d+)', line)[1]))
    return wanted.replace(line_of(wanted), lines[-1])


class Clone:
    def __init__(self, stack, root, origin, chance):
        self.repo, self.chance = root / "shop", chance
        self.added = set()
        git(origin, "clone", "-q", origin, self.repo)
        git(self.repo, "config", "gc.auto", "0")
        self.book = stack.enter_context(switched_on(Home(root / "state"), self.repo))
        team_folder.start(self.book, team_folder.proposed(self.book))
        self.branch = team_folder.source(self.book).branch
        self.sync()

    def sync(self):
        assert not sync(self.book).problems

    def _some(self, notes):
        """None or one of the notes, whatever ids and times they happened to get."""
        notes = sorted(notes, key=lambda note: self.book.content(note).body)
        return [self.chance.choice(notes)] if notes else []

    def _text(self):
        return f"text {self.chance.randrange(10**9)}"

    def add(self):
        name = self.chance.choice(NAMES)
        if namesake := self.book.ledger.notes.named(name):
            trash.remove(self.book, [namesake])
        self.added.add(add(self.book, name, self._text()).id)

    def edit(self):
        for note in self._some(self.book.notes()):
            add(self.book, note.name, self._text())

    def rename(self):
        for note in self._some(self.book.notes()):
            with suppress(NameTaken):
                edits.rename(self.book, note, self.chance.choice(NAMES))

    def delete(self):
        trash.remove(self.book, self._some(self.book.notes()))

    def restore(self):
        for note in self._some(self.book.ledger.notes.trash()):
            trash.restore(self.book, note)

    def erase(self):
        if notes := self._some(self.book.ledger.notes.trash()):
            erase.purge(self.book, notes)

    def answer(self):
        for item in sorted(trays.kept(self.book), key=lambda item: trays.text_of(self.book, item)[-15:]):
            try:
                self.chance.choice([release.release, trays.drop])(self.book, item)
            except Conflict:
                release.release(self.book, item, overrule=True)

    def share(self):
        planned = share.plan(self.book)
        share.share(self.book, planned)
        if planned.changes:
            commit(self.repo)
        return planned.changes

    def merge(self):
        self.share()
        self._despite_conflicts("pull", "--no-rebase", "--no-edit")
        self._push()

    def rebase(self):
        self.share()
        self._despite_conflicts("pull", "--rebase")
        self._push()

    def squash(self):
        self.share()
        mine = git(self.repo, "rev-parse", "HEAD").strip()
        git(self.repo, "fetch", "-q")
        git(self.repo, "reset", "-q", "--hard", "@{upstream}")
        self._squash(mine)

    def pull_request(self):
        """The notes go out on a branch, and the clone reads the others' before that is squashed."""
        git(self.repo, "checkout", "-q", "-B", "work")
        self.share()
        git(self.repo, "checkout", "-q", self.branch)
        self._despite_conflicts("pull", "--no-rebase", "--no-edit")
        self.sync()
        self._squash("work")

    def _squash(self, commits):
        self._despite_conflicts("merge", "--squash", commits)
        commit(self.repo)
        self._push()

    def _push(self):
        self.sync()
        git(self.repo, "push", "-q")

    def _despite_conflicts(self, *command):
        while True:
            try:
                git(self.repo, "-c", "core.editor=true", *command)
                return
            except subprocess.CalledProcessError:
                files = git(self.repo, "diff", "--name-only", "--diff-filter=U").split()
                if not files:
                    raise
            if self.chance.random() < 0.3:
                self.sync()
            by_line = self.chance.random() < 0.5
            side = self.chance.randrange(2)
            for file in files:
                sides = [git(self.repo, "show", f":{stage}:{file}") for stage in (2, 3)]
                (self.repo / file).write_text(resolved(sides, sides[side]) if by_line else sides[side])
            git(self.repo, "add", "--all")
            is_rebase = (self.repo / ".git/rebase-merge").exists()
            command = ("rebase", "--continue") if is_rebase else ("commit", "--allow-empty", "-m", "Merge")


def run(root, seed, steps=45):
    """The notebooks of the three clones once none has more to share, and that of a clone made then."""
    chance, origin = random.Random(seed), root / "origin.git"
    git(root, "clone", "-q", "--bare", make_repo(root / "start"), origin)
    with ExitStack() as stack:
        clones = [Clone(stack, root / name, origin, chance) for name in "abc"]
        for clone in clones:
            clone.add()
            clone.share()
        for step in chance.choices(list(STEPS), list(STEPS.values()), k=steps):
            clone = chance.choice(clones)
            getattr(clone, step)()
            clone.sync()
        for _ in range(8):
            before = git(origin, "rev-parse", "HEAD")
            for clone in clones:
                clone.answer()
                clone.sync()
                clone.merge()
            is_settled = not any(trays.kept(each.book) or share.plan(each.book).changes for each in clones)
            if is_settled and git(origin, "rev-parse", "HEAD") == before:
                break
        else:
            raise AssertionError("The clones keep changing each other's files.")
        clones.append(Clone(stack, root / "new", origin, chance))
        added = set().union(*(each.added for each in clones))
        assert {note.id for each in clones for note in each.book.notes()} <= added, "A note has forked."
        assert not any(team_intake.faults(each.book) or share.unshared(each.book) for each in clones)
        return [
            {note.id: (note.name, bodies(each.book)[note.name]) for note in each.book.notes()}
            for each in clones
        ]


if __name__ == "__main__":
    team_intake.QUIET = 0
    for seed in range(int(sys.argv[1]), int(sys.argv[2]) + 1):
        with tempfile.TemporaryDirectory() as folder:
            try:
                first, *others = run(Path(folder), seed)
                print(seed, "equal" if others == [first] * 3 else f"differ: {first} {others}", flush=True)
            except Exception as error:
                print(seed, f"failed: {error!r}", getattr(error, "stderr", ""), flush=True)
