"""What the demo shows: a made-up shop's API, what is known about it, and what its agents find next."""

from __future__ import annotations

import secrets
from dataclasses import dataclass

PROJECT = "shop-api"
PERSON = "you"
_MINUTE, _HOUR, _DAY = 60, 3_600, 86_400


@dataclass(frozen=True)
class Seed:
    """A note that is there from the start, written `age` seconds ago."""

    age: float
    author: str
    text: str
    pinned: bool = False


@dataclass(frozen=True)
class Drop:
    """A file that an agent leaves in its inbox, `at` seconds after the start."""

    at: float
    agent: str
    file: str
    text: str


def _note(name: str, kind: str, description: str, body: str, file: str = "") -> str:
    files = f"files: [{file}]\n" if file else ""
    return f"---\nname: {name}\ntype: {kind}\ndescription: {description}\n{files}---\n{body}\n"


FILES = {
    "src/money.py": "def total(lines):\n    return sum(line.cents * line.quantity for line in lines)\n",
    "src/payments.py": "RETRIES = 3\n\n\ndef idempotency_key(order):\n    return f'order-{order.id}'\n",
    "src/auth.py": "def refresh(session):\n    session.renew()\n",
    "compose.yml": "services:\n  db:\n    image: postgres:16\n    ports: ['5433:5432']\n",
    "Makefile": "debug:\n\tpython -m shop.build --debug\n\ne2e:\n\tpytest tests/e2e\n",
}

_MONEY = """\
Every amount is an **integer number of cents**, from the database to the JSON. Floats once put a basket of \
three items a cent off its invoice.

## In practice

- Name the field `*_cents`, so that the unit travels with it.
- Round once, per line, *after* the discount.
- Format only at the edge:

```python
def label(cents: int) -> str:
    return f"{cents // 100}.{cents % 100:02}"
```

Refunds follow the same rule. See [[Payment retries]] and [[Tax rounding]]."""

_RETRIES = """\
Retry a charge only with the order's idempotency key, or the customer pays twice.

| Answer | What to do |
|---|---|
| 429, 503 | retry 3 times, backing off |
| 402 | never retry: the card was declined |
| timeout | look the charge up first |

Amounts are as in [[Money is whole cents]]."""

_UPLOAD = "`test_upload_image` fails about one run in ten."

# fmt: off
SEEDS = (
    Seed(41 * _DAY, PERSON, _note(
        "Small pull requests", "feedback", "One change at a time, with its test",
        "Keep a refactoring apart from the fix that needed it. Say in the description how it was checked.")),
    Seed(23 * _DAY, "codex", _note(
        "Staging dashboard", "reference", "Where to look when staging misbehaves",
        "Latency and errors are at https://grafana.example.com/d/shop. It resets every night at 03:00 UTC.")),
    Seed(12 * _DAY, "claude", _note(
        "Money is whole cents", "decision", "No floats anywhere near a price", _MONEY, "src/money.py"),
        pinned=True),
    Seed(9 * _DAY, "opencode", _note(
        "Migrations only add", "convention", "Drop a column one release after its last use",
        "Old and new code run side by side during a deploy.\n\n1. Add the new column.\n"
        "2. Write to both.\n3. Drop the old one in the *next* release.")),
    Seed(6 * _DAY, "claude", _note(
        "Checkout rewrite", "project", "The new flow ships behind a flag",
        "Both flows stay alive until `new_checkout` is on for everyone. They share [[Payment retries]].")),
    Seed(2 * _DAY, "codex", _note(
        "Postgres is on port 5433", "pitfall", "5432 is a different, empty database",
        "Compose maps the database to **5433**. On 5432 the tests connect, find no tables and fail oddly.",
        "compose.yml")),
    Seed(5 * _HOUR, "claude", _note(
        "Payment retries", "decision", "Always with the idempotency key", _RETRIES, "src/payments.py")),
    Seed(70 * _MINUTE, "opencode", _note(
        "Upload test is flaky", "finding", "Cause not known yet", f"{_UPLOAD} A retry gets it through.")),
    Seed(9 * _MINUTE, "codex", _note(
        "Search ignores accents", "finding", "The index folds them, and the cache does not",
        "`crème` and `creme` find the same products, but are cached apart. Fold the cache key too.")),
)


def drops() -> tuple[Drop, ...]:
    """Made anew for each run, so that the source holds nothing that looks like a credential."""
    key = "-".join(("sk", "ant", "api03", f"{secrets.token_urlsafe(70)[:93]}AA"))
    log = "".join(f"tests/e2e/test_checkout.py::test_basket[{n}] passed\n" for n in range(200))
    return (
        Drop(2, "codex", "e2e.md", _note(
            "e2e needs a debug build", "pitfall", "Run it after make debug",
            "The release build strips the test hooks, so every step times out.\n\n"
            "```sh\nmake debug && make e2e\n```\n\nMind that [[Postgres is on port 5433]].", "Makefile")),
        Drop(4.5, "claude", "refresh.md", _note(
            "Token refresh races", "finding", "Two tabs can log each other out",
            "Both tabs call `refresh()` with the same token, and the slower one is rejected. "
            "It needs the approach of [[Payment retries]].", "src/auth.py")),
        Drop(7, "opencode", "support-bot.md", _note(
            "Support bot set-up", "reference", "How to run it locally", f"Start it with the key {key}.")),
        Drop(9.5, "claude", "upload.md", _note(
            "Upload test is flaky", "finding", "Two workers share one temporary folder",
            f"{_UPLOAD} Parallel workers clear each other's files, so give each its own `tmp_path`.")),
        Drop(12, "codex", "test-run.md", _note("Full test log", "finding", "All of the last run", log)),
        Drop(14.5, "opencode", "tax.md", _note(
            "Tax rounding", "convention", "Half up, per line",
            "Round tax on each line and then add, as the invoices do. [[Money is whole cents]].")),
    )
# fmt: on
