"""The dialogs, with no notebook behind them, so that a change to a view does not show here."""

from pathlib import Path

from carnet_tui.app import CarnetApp
from carnet_tui.dialogs import Choice, Confirm, Menu, Prompt, TypeName, Viewer
from tui.driving import SIZES, opens, press, scenes_at, settle

DIFF = """\
--- revision 1, codex
+++ revision 2, claude
@@ -1,4 +1,5 @@
 # Payment retries
-Retry a charge up to 5 times, and always with the order's idempotency key, or the customer pays twice.
+Retry a charge up to 3 times, and always with the order's idempotency key, or the customer pays twice.
 Amounts are in cents.
+Never retry a 402.
"""
LOSSES = "This erases, for good:\n" + "\n".join(f"- note number {number}" for number in range(40))
ORDERS = [Choice(n, *each) for n, each in enumerate([("Newest", "as they came"), ("Name", "A to Z", "now")])]
DIALOGS = {
    "confirm": (lambda: Confirm("Erase 40 notes?", LOSSES, list, verb="erase", danger=True), ()),
    "masked": (lambda: Prompt("Store a secret", "Only a fingerprint is kept.", str, masked=True), "abcdef"),
    "name": (lambda: TypeName("Clear", LOSSES, "shop-api", list, verb="clear"), (*"shop", "enter")),
    "menu": (lambda: Menu("Sort by", ORDERS, str, current=1), ()),
    "diff": (lambda: Viewer("Payment retries", DIFF, diff=True), ()),
}


@scenes_at("medium", DIALOGS, narrow=["name"])
def test_a_dialog(snap_compare, home, scene, size):
    async def play(pilot):
        build, keys = DIALOGS[scene]
        await settle(pilot)
        await opens(pilot, build())
        await press(pilot, *keys)

    app = CarnetApp(None, home=home, folder=Path("/srv/shop"))
    assert snap_compare(app, terminal_size=SIZES[size], run_before=play)
