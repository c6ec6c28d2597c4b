from carnet.notebook import rows
from carnet.sync import sync
from proofs.agreement import note
from soak import tally
from support import add


def test_the_soak_counts_what_is_lost_or_doubled_and_not_what_was_never_acknowledged(book, tmp_path):
    log = tally.Log(tmp_path / "log")
    for mark in ("w1n1x", "w1n2x", "w1n3x", "w1n4x"):
        log.add("acknowledged", mark)
    for mark in ("w1n1x", "w1n2x", "w1n1x", "w9n9x"):
        add(book, "Shared", f"Learned {mark}")
    rows.append(book, "Log", [], [{"t": "Learned w1n3x"}])
    faults = tally.faults(book, log.read(), "Traceback (most recent call last):")
    assert (faults["lost"], faults["doubled"], len(faults["tracebacks"])) == (["w1n4x"], ["w1n1x"], 1)


def test_the_soak_counts_a_file_that_is_taken_in_twice_running(book, session, tmp_path):
    for _ in range(2):
        session.drop("w1n1x.md", note("Shared", "Learned w1n1x"))
        sync(book)
    assert tally.faults(book, tally.Log(tmp_path / "log").read(), "")["doubled"] == ["w1n1x"]
