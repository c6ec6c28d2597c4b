"""Any sequence of changes leaves the notebook as a plain dictionary would be."""

import tempfile
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from carnet.errors import Conflict, NameTaken, NotebookFull
from carnet.gate import limits
from carnet.notebook import edits, erase, lookup, trash, trays
from carnet.sources.importers import folder
from carnet.store import disk
from carnet.store.home import Home
from carnet.sync import sync
from proofs.agreement import assert_agreement, note, opened, settle
from support import Agent, add, holders, make_repo, settled, switched_on

CAP = 4
NAMES = st.sampled_from(["Ports", "Cache", "Deploys", "Builds", "Queues"])
SPELLINGS = st.builds(lambda name, spell: spell(name), NAMES, st.sampled_from([str, str.upper]))
PICKS = st.integers(0, 11)
with_notes = precondition(lambda self: self.live)


@dataclass(eq=False)
class Expected:
    name: str
    texts: list
    id: str = ""
    """Learned from the notebook once it is there. It must never change."""


class Notebook(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.root = Path(tempfile.mkdtemp()).resolve()
        self.home, self.repo = Home(self.root / "state"), make_repo(self.root / "shop")
        self.book = switched_on(self.home, self.repo)
        self.other = self.book.reopen()
        self.agents = [Agent(self.book, label) for label in ("claude", "codex")]
        self.live, self.trashed, self.purged, self.refused = [], [], [], []
        self.imported = {}
        """By file: its note, and how many texts that had then."""
        self.numbers = count(100)

    def teardown(self):
        self.book.close()
        self.other.close()
        disk.remove(self.root)

    def text(self):
        return f"Learned word{next(self.numbers)}x"

    def named(self, name):
        return next((each for each in self.live if each.name.lower() == name.lower()), None)

    def free_name(self, name):
        names = (name if number == 1 else f"{name} {number}" for number in count(1))
        return next(each for each in names if not self.named(each))

    def expect(self, name, text, *, replaces=True):
        """The note that takes the text, unless the notebook is full."""
        if replaces and (same := self.named(name)):
            same.name, same.texts = name, [*same.texts, text]
            return same
        if len(self.live) == CAP:
            return None
        self.live.append(Expected(self.free_name(name), [text]))
        return self.live[-1]

    def pick(self, among, number):
        expected = among[number % len(among)]
        return expected, self.book.ledger.notes.get(expected.id)

    @rule(drops=st.lists(st.tuples(st.integers(0, 1), SPELLINGS, st.booleans()), min_size=1, max_size=3))
    def drop(self, drops):
        for number, (agent, name, has_name) in enumerate(drops):
            text = self.text()
            self.agents[agent].drop(f"{number}/{name}.md", note(name, text) if has_name else text)
            if not self.expect(name, text, replaces=has_name):
                self.refused.append(text)

    @rule(name=SPELLINGS)
    def drop_too_large(self, name):
        self.refused.append(self.text())
        self.agents[0].drop("large.md", note(name, "word " * 1_000 + self.refused[-1]))

    @rule(name=SPELLINGS)
    def write(self, name):
        if self.expect(name, text := self.text()):
            add(self.book, name, text, by=self.agents[0].actor)
        else:
            with pytest.raises(NotebookFull):
                add(self.book, name, text)

    @with_notes
    @rule(number=PICKS, name=st.none() | SPELLINGS)
    def edit(self, number, name):
        expected, found = self.pick(self.live, number)
        name, text = name or expected.name, self.text()
        if self.named(name) not in (None, expected):
            with pytest.raises(NameTaken):
                edits.save(self.book, found, note(name, text))
            return
        edits.save(self.book, found, note(name, text))
        expected.name, expected.texts = name, [*expected.texts, text]
        with pytest.raises(Conflict):
            edits.save(self.other, found, note(name, self.text()))

    @with_notes
    @rule(number=PICKS)
    def delete(self, number):
        expected, found = self.pick(self.live, number)
        trash.remove(self.book, [found])
        self.live.remove(expected)
        self.trashed.append(expected)

    @precondition(lambda self: self.trashed and len(self.live) < CAP)
    @rule(number=PICKS)
    def restore(self, number):
        expected, found = self.pick(self.trashed, number)
        trash.restore(self.book, found)
        if self.named(expected.name):
            expected.name = self.free_name(expected.name)
            expected.texts.append(expected.texts[-1])
        self.trashed.remove(expected)
        self.live.append(expected)

    @precondition(lambda self: self.live or self.trashed)
    @rule(number=PICKS)
    def purge(self, number):
        expected, found = self.pick([*self.trashed, *self.live], number)
        erase.purge(self.book, [found])
        (self.live if expected in self.live else self.trashed).remove(expected)
        self.purged.append(expected)

    @precondition(lambda self: len(self.live) < CAP)
    @rule(name=NAMES)
    def change_a_file_and_import_its_folder(self, name):
        docs, text = self.repo / "docs", self.text()
        settled(docs / f"{name}.md", note(name, text))
        earlier, length = self.imported.get(name, (None, 0))
        if earlier in self.live and len(earlier.texts) == length:
            earlier.name = earlier.name if self.named(name) else name
            earlier.texts.append(text)
            self.imported[name] = earlier, length + 1
        elif earlier is None or earlier in self.live:  # What was deleted here stays deleted.
            self.imported[name] = self.expect(name, text, replaces=False), 1
        folder.take(self.book, folder.survey(self.book, docs, "import", trusted=True))

    @with_notes
    @rule(number=PICKS, way=st.sampled_from(["in place", "by rename", "moved", "without frontmatter"]))
    def edit_outside(self, number, way):
        expected, found = self.pick(self.live, number)
        path, text = self.book.path(found), self.text()
        data = text if way == "without frontmatter" else path.read_text().replace(expected.texts[-1], text)
        if way == "by rename":
            settled(path.with_name(".saving"), data).rename(path)
        else:
            settled(path.rename(path.with_name("moved.md")) if way == "moved" else path, data)
        expected.texts.append(text)

    @rule(name=SPELLINGS)
    def add_outside(self, name):
        settled(self.book.layout.notes / "new.md", note(name, text := self.text()))
        if not self.expect(name, text, replaces=False):
            self.refused.append(text)

    @with_notes
    @rule(number=PICKS)
    def delete_outside(self, number):
        expected, found = self.pick(self.live, number)
        self.book.path(found).unlink()
        self.live.remove(expected)
        self.trashed.append(expected)

    @rule(losing=st.sampled_from([None, "index", "views"]))
    def restart(self, losing):
        self.book.close()
        if losing:
            disk.remove(self.book.layout.root / losing)
        self.book = opened(self.home, self.repo)

    @rule()
    def hand_over(self):
        self.book, self.other = self.other, self.book

    @invariant()
    def agrees_with_the_model(self):
        settle(self.book)
        for each in self.live:
            each.id = each.id or lookup.named(self.book, each.name).id
        gone = [each.texts[-1].split()[-1] for each in (*self.trashed, *self.purged)]
        outdated = {text.split()[-1] for each in self.live for text in each.texts if text != each.texts[-1]}
        for book in (self.book, self.other):
            for notes, expected in ((book.notes(), self.live), (book.ledger.notes.trash(), self.trashed)):
                found = {
                    each.id: (each.name, [one.content.body for one in book.ledger.notes.revisions(each.id)])
                    for each in notes
                }
                assert found == {each.id: (each.name, each.texts) for each in expected}
            assert_agreement(book, [*gone, *outdated])
        kept = [trays.path_of(self.book, item).read_text().split()[-1] for item in trays.kept(self.book)]
        assert sorted(kept) == [text.split()[-1] for text in self.refused]
        for text in (text for each in self.purged[-1:] for text in each.texts):
            assert not holders(self.home.root, text.split()[-1])


class DamagedNotebook(Notebook):
    """A restored ledger may know less of the past, but has the same live notes."""

    change_a_file_and_import_its_folder = None

    @rule()
    def back_up(self):
        sync(self.book, backup_every=0)

    @with_notes
    @rule()
    def overwrite_the_ledger(self):
        self.book.layout.ledger.write_bytes(b"junk" * 2_000)
        settle(self.book)
        settle(self.other)
        notes = self.book.ledger.notes
        self.trashed = [each for each in self.trashed if notes.get(each.id)]
        for each in (*self.live, *self.trashed):
            texts = [one.content.body for one in notes.revisions(each.id)]
            assert set(texts) <= set(each.texts)
            if each in self.live:
                assert texts[-1:] == each.texts[-1:]
            else:
                each.name = notes.get(each.id).name
            each.texts = texts


@pytest.mark.parametrize(("machine", "runs"), [(Notebook, 7), (DamagedNotebook, 3)])
def test_any_sequence_of_changes_agrees_with_a_simple_model(monkeypatch, machine, runs):
    monkeypatch.setattr(limits, "LIVE_NOTES", CAP)
    run_state_machine_as_test(machine, settings=settings(max_examples=runs, stateful_step_count=25))
