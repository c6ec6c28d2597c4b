"""Nothing that Carnet has released goes away: `offered.txt` lists it, and may only grow.

To record what has been added: pytest tests/released --record-offered
That adds lines and never takes one out. Nor may anyone else, once the line has been in a release.
"""

from pathlib import Path

from released import inventory
from released.inventory import REQUIRED
from released.tour import Tour

OFFERED = Path(__file__).with_name("offered.txt")
# It needs the model. It prints what `carnet meaning` does, which tests/cli/test_meaning.py checks.
NOT_TOURED = {"carnet meaning on"}


def broken(promised, offered):
    """What has gone, and what old callers would now have to give."""
    gone = {line for line in promised - offered if not line.endswith(REQUIRED)}
    demanded = {line for line in offered - promised if line.endswith(REQUIRED)}
    return sorted(gone | {line for line in demanded if line.partition(": ")[0] in promised})


def not_toured(offered):
    with_json = {line[len("command ") : -len(": --json")] for line in offered if line.endswith(": --json")}
    return sorted(name for name in with_json - NOT_TOURED if f"json {name}" not in offered)


def test_all_that_was_released_is_still_offered(repo, pytestconfig):
    offered = {*inventory.commands(), *inventory.api(), *inventory.key_ids(), *inventory.themes()}
    offered |= Tour(repo).take()
    promised = set(OFFERED.read_text().splitlines())
    assert not (faults := broken(promised, offered)), "\n".join(["These break a promise:", *faults])
    tools = {line.split()[1] for line in offered if line.startswith("tool ") and ":" not in line}
    unused = not_toured(offered) + sorted(name for name in tools if f"reply {name}" not in offered)
    assert not unused, f"Use these in tests/released/tour.py, so that their keys are recorded: {unused}"
    if pytestconfig.getoption("record_offered"):
        promised |= offered
        OFFERED.write_text("".join(f"{line}\n" for line in sorted(promised)))
    advice = "These are new. To promise them for good, run `pytest tests/released --record-offered`:"
    assert not (new := sorted(offered - promised)), "\n".join([advice, *new])


def test_a_loss_or_a_new_demand_breaks_a_promise_and_an_addition_does_not():
    promised = {"tool read", "tool read: name", f"tool read: name{REQUIRED}", "tool read: project"}
    assert broken(promised, promised - {"tool read: project"}) == ["tool read: project"]
    assert broken(promised, promised | {f"tool read: project{REQUIRED}"}) == [f"tool read: project{REQUIRED}"]
    assert broken(promised, promised - {f"tool read: name{REQUIRED}"}) == []
    assert broken(promised, promised | {"tool read: limit", "tool move", f"tool move: name{REQUIRED}"}) == []
