from carnet.notebook import rows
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
