import subprocess

import pytest

from carnet.evidence import anchors, check_cache
from carnet.evidence.freshness import FreshnessChecker
from carnet.evidence.tree import Tree
from support import git


class Code:
    """A project's files, and one long-lived checker of them."""

    def __init__(self, folder, cache):
        self.folder = folder
        self.cache = cache
        self.tree = Tree([folder], folder)
        self.judge = FreshnessChecker(self.tree, cache)

    def write(self, path, data):
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / path).write_bytes(data.encode() if isinstance(data, str) else data)

    def move(self, old, new):
        (self.folder / new).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / old).rename(self.folder / new)

    def commit(self):
        git(self.folder, "add", "-A")
        git(self.folder, "commit", "-q", "--allow-empty", "-m", "Change")

    def learn(self, *specs):
        made = tuple(anchors.anchor(self.tree, spec, []).anchor for spec in specs)
        return anchors.evidence_for(self.tree, made, self.folder)

    def verdict(self, evidence, window=50):
        """What the checker says, which must be what one that remembers nothing says."""
        verdict = self.judge.verdicts([evidence], window)[0]
        assert FreshnessChecker(self.tree, None).verdicts([evidence], window) == [verdict]
        return verdict

    def place(self, evidence):
        return self.verdict(evidence).places[0]


@pytest.fixture
def code(repo, tmp_path):
    return Code(repo, tmp_path / "cache.json")


@pytest.fixture
def plain(tmp_path):
    """A project outside git."""
    (tmp_path / "plain").mkdir()
    return Code(tmp_path / "plain", tmp_path / "plain.json")


@pytest.fixture(params=["code", "plain"])
def either(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def at_rest(monkeypatch):
    """Files count as settled as soon as they are written."""
    monkeypatch.setattr(check_cache, "_tick", lambda status: -(10**9))


@pytest.fixture
def work(monkeypatch):
    """Every process started and every file of the project opened, from now on."""
    done = []
    run, open_file = subprocess.run, Tree.open
    monkeypatch.setattr(subprocess, "run", lambda *a, **k: done.append(a[0]) or run(*a, **k))
    monkeypatch.setattr(Tree, "open", lambda tree, path: done.append(path) or open_file(tree, path))
    return done
