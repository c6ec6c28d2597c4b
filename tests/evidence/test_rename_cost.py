"""The search for a deleted file's new name looks at little, and still finds it."""

import time
from dataclasses import replace

import pytest

from carnet.evidence import rename_cache

TEXT = "def total(items):\n    return round(sum(item.price for item in items), 2)\n"


@pytest.mark.parametrize("is_commit_known", [True, False])
@pytest.mark.parametrize("new", ["basket.py", "lib/new/basket.py"])
def test_a_later_search_reads_no_old_file_and_finds_a_new_one(code, work, monkeypatch, new, is_commit_known):
    monkeypatch.setattr(rename_cache, "SHORTEST_WAIT", 600.0)
    code.write("src/cart.py", TEXT)
    code.write("lib/old.py", "def other():\n    pass\n")
    time.sleep(0.02)
    for number in range(16):  # So many of the newest files are read again, as they may be half written.
        code.write(f"lib/newer{number}.py", "pass\n")
    code.commit()
    evidence = code.learn("src/cart.py:1-2")
    if not is_commit_known:
        evidence = replace(evidence, commit="a" * 40)
    (code.folder / "src/cart.py").unlink()
    assert code.place(evidence) is None
    work.clear()
    code.write(new, TEXT)
    assert code.judge.verdicts([evidence], 50)[0].places == (f"{new}:1-2",)
    assert "lib/old.py" not in work
