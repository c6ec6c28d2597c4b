"""What the demo shows: a made-up shop's API, what is known about it, and what its agents find next."""

from __future__ import annotations

import secrets
from collections.abc import Mapping
from dataclasses import dataclass

PROJECT = "shop-api"
PERSON = "you"
AGING_COMMITS = 3
"""The project is young, so its notes age sooner than most."""
_MINUTE, _HOUR, _DAY = 60, 3_600, 86_400


@dataclass(frozen=True)
class Run:
    """An agent's session, from `age` seconds ago until `ended` seconds ago. Without an end, it still runs."""

    id: str
    age: float
    ended: float | None = None
    pane: str = ""


@dataclass(frozen=True)
class Seed:
    """A note written `age` seconds ago, by a session or the person. If `reviewed`, it waits in Pending."""

    age: float
    by: str
    text: str
    pinned: bool = False
    reviewed: bool = False


@dataclass(frozen=True)
class Commit:
    age: float
    message: str
    files: Mapping[str, str]


@dataclass(frozen=True)
class Reading:
    """A session gets its briefing, and then reads these notes whole."""

    age: float
    by: str
    names: tuple[str, ...]


@dataclass(frozen=True)
class Table:
    """A session adds rows to a row document."""

    age: float
    by: str
    name: str
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Talk:
    """A session's chat. The person speaks first, and then they take turns."""

    age: float
    by: str
    id: str
    turns: tuple[str, ...]


@dataclass(frozen=True)
class Skill:
    """The person adds a skill with these files."""

    age: float
    by: str
    name: str
    files: Mapping[str, str]


@dataclass(frozen=True)
class Edit:
    """A change to the project's code, `at` seconds after the start."""

    at: float
    path: str
    text: str


@dataclass(frozen=True)
class Drop:
    """A file that an agent leaves in its inbox, `at` seconds after the start."""

    at: float
    agent: str
    file: str
    text: str


@dataclass(frozen=True)
class Failure:
    """An agent's command fails, `at` seconds after the start, and its hook reports that."""

    at: float
    agent: str
    command: str
    output: str


Step = Drop | Edit | Failure
Act = Seed | Reading | Table | Talk | Skill


def _note(name: str, kind: str, description: str, body: str, file: str = "", trigger: str = "") -> str:
    files = f"files: [{file}]\n" if file else ""
    triggers = f"triggers: [{trigger}]\n" if trigger else ""
    return f"---\nname: {name}\ntype: {kind}\ndescription: {description}\n{files}{triggers}---\n{body}\n"


_PAYMENTS = """\
RETRIES = 3


def idempotency_key(order):
    return f"order-{order.id}"


def charge(gateway, order):
    for attempt in range(RETRIES):
        answer = gateway.charge(order.cents, key=idempotency_key(order))
        if answer.status not in (429, 503):
            break
    return answer
"""

_SEARCH = """\
def products(index, cache, query):
    if query not in cache:
        cache[query] = index.find(fold(query))
    return cache[query]
"""

_CART = """\
from datetime import timedelta


def is_expired(cart, now):
    idle = now - cart.touched
    return idle > timedelta(minutes=30)
"""

_FILES = {
    "src/money.py": "def total(lines):\n    return sum(line.cents * line.quantity for line in lines)\n",
    "src/auth.py": "def refresh(session):\n    session.renew()\n",
    "src/cart.py": _CART,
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

_RELEASE = """\
---
name: release
description: Ship the shop's API to staging and then production. Use when asked to release.
---
# Release

1. Run `make debug && make e2e`.
2. Check that every migration **only adds**.
3. Deploy to staging, and go through `references/checks.md`.
4. Promote the same build to production.
"""

_CHECKS = "- A test order goes through.\n- The error rate stays flat for ten minutes.\n"

_UPLOAD = "`test_upload_image` fails about one run in ten."

_CLAUDE_THEN, _CODEX_THEN, _OPENCODE_THEN = "claude-41c9b2", "codex-8a07f3", "opencode-d25e60"
_CLAUDE, _CODEX, _OPENCODE = "claude-6ed1a4", "codex-b3907c", "opencode-2f84e9"
RUNS = (
    Run(_CODEX_THEN, 23 * _DAY + _HOUR, 2 * _DAY - _HOUR),
    Run(_CLAUDE_THEN, 12 * _DAY + _HOUR, 6 * _DAY - _HOUR),
    Run(_OPENCODE_THEN, 9 * _DAY + _HOUR, 9 * _DAY - _HOUR),
    Run(_CLAUDE, 6 * _HOUR, pane="%1"),
    Run(_OPENCODE, 2 * _HOUR, pane="%2"),
    Run(_CODEX, 40 * _MINUTE, pane="%3"),
)

# fmt: off
PAST: tuple[Commit | Act, ...] = (
    Commit(45 * _DAY, "Start the shop's API", _FILES),
    Seed(41 * _DAY, PERSON, _note(
        "Small pull requests", "feedback", "One change at a time, with its test",
        "Keep a refactoring apart from the fix that needed it. Say in the description how it was checked.")),
    Seed(23 * _DAY, _CODEX_THEN, _note(
        "Staging dashboard", "reference", "Where to look when staging misbehaves",
        "Latency and errors are at https://grafana.example.com/d/shop. It resets every night at 03:00 UTC.",
        "compose.yml")),
    Commit(14 * _DAY, "Charge cards", {"src/payments.py": _PAYMENTS}),
    Seed(12 * _DAY, _CLAUDE_THEN, _note(
        "Money is whole cents", "decision", "No floats anywhere near a price", _MONEY, "src/money.py"),
        pinned=True),
    Seed(9 * _DAY, _OPENCODE_THEN, _note(
        "Migrations only add", "convention", "Drop a column one release after its last use",
        "Old and new code run side by side during a deploy.\n\n1. Add the new column.\n"
        "2. Write to both.\n3. Drop the old one in the *next* release.")),
    Seed(8 * _DAY, _CODEX_THEN, _note(
        "Payment retries", "decision", "Retry until it goes through", "Retry a failed charge 5 times.")),
    Seed(7 * _DAY, _CLAUDE_THEN, _note(
        "Carts expire in 30 minutes", "finding", "Counted from the last change",
        "An idle cart is emptied after half an hour, even during [[Payment retries]].", "src/cart.py:4-6")),
    Seed(6 * _DAY, _CLAUDE_THEN, _note(
        "Checkout rewrite", "project", "The new flow ships behind a flag",
        "Both flows stay alive until `new_checkout` is on for everyone. They share [[Payment retries]], "
        "and [[Migrations only add]]. The switch is described in [[Feature flags]].")),
    Talk(6 * _DAY, _CLAUDE_THEN, "7c1e04ab", (
        "How do we ship the new checkout without breaking the old one?",
        "Put it behind a `new_checkout` flag and keep both flows alive. They can share the payment code, "
        "as long as migrations only add columns.",
        "Do that, and leave a note for the others.",
        "The flag is in, and off by default. The plan is in the note Checkout rewrite.")),
    Skill(4 * _DAY, PERSON, "release", {"SKILL.md": _RELEASE, "references/checks.md": _CHECKS}),
    Commit(3 * _DAY, "Search products", {"src/search.py": _SEARCH}),
    Seed(2 * _DAY, _CODEX_THEN, _note(
        "Postgres is on port 5433", "pitfall", "5432 is a different, empty database",
        "Compose maps the database to **5433**. On 5432 the tests connect, find no tables and fail oddly.",
        "compose.yml")),
    Reading(6 * _HOUR, _CLAUDE, ("Payment retries", "Money is whole cents", "Carts expire in 30 minutes")),
    Seed(5 * _HOUR, _CLAUDE, _note(
        "Payment retries", "decision", "Always with the idempotency key", _RETRIES, "src/payments.py:8-13")),
    Talk(5 * _HOUR, _CLAUDE, "e93b5d20", (
        "A customer was charged twice. Find out why.",
        "The charge timed out and was retried with no idempotency key, so the gateway took it for a new "
        "one. I now send the order's key every time, and have corrected the note Payment retries.")),
    Table(4 * _HOUR, _CLAUDE, "Checkout tasks", ("task", "owner", "status"), (
        ("Put the new flow behind a flag", "claude", "complete"),
        ("Send the idempotency key with every charge", "claude", "complete"),
        ("Move the address form to the new flow", "codex", "in progress"),
        ("Refund a part of an order", "", "todo"),
        ("Remove the old flow", "", "blocked"))),
    Commit(3 * _HOUR, "Keep carts for a week", {"src/cart.py": _CART.replace("minutes=30", "days=7")}),
    Reading(2 * _HOUR, _OPENCODE, ("Postgres is on port 5433", "Money is whole cents")),
    Seed(70 * _MINUTE, _OPENCODE, _note(
        "Upload test is flaky", "finding", "Cause not known yet", f"{_UPLOAD} A retry gets it through.")),
    Table(60 * _MINUTE, _OPENCODE, "Flaky tests", ("test", "fails", "status"), (
        ("test_upload_image", "1 in 10", "open"),
        ("test_invoice_date", "around midnight", "complete"))),
    Reading(40 * _MINUTE, _CODEX, ("Checkout rewrite", "Payment retries", "Money is whole cents")),
    Seed(25 * _MINUTE, _CODEX, _note(
        "Prices are whole cents", "convention", "No floats anywhere near a price",
        "Every amount is an integer number of cents, from the database to the JSON. Name the field "
        "`*_cents`, and round once, per line, after the discount.")),
    Seed(15 * _MINUTE, _OPENCODE, _note(
        "Skip slow tests", "convention", "To save time before a push",
        "Run `pytest -m 'not slow'` before a push, and leave the rest to CI."), reviewed=True),
    Seed(9 * _MINUTE, _CODEX, _note(
        "Search ignores accents", "finding", "The index folds them, and the cache does not",
        "`crème` and `creme` find the same products, but are cached apart. Fold the cache key too.",
        "src/search.py:1-4")),
)

EDITS = (Edit(6, "src/search.py", _SEARCH.replace(":\n    if", ":\n    query = fold(query)\n    if")),)

FAILURES = (
    Failure(3, "opencode", "make e2e",
            "FAILED tests/e2e/test_checkout.py::test_basket - TimeoutError: test hook not found after 30s\n"
            "make: *** [Makefile:5: e2e] Error 1"),
)


def drops() -> tuple[Drop, ...]:
    """Made anew for each run, so that the source holds nothing that looks like a credential."""
    key = "-".join(("sk", "ant", "api03", f"{secrets.token_urlsafe(70)[:93]}AA"))
    log = "".join(f"tests/e2e/test_checkout.py::test_basket[{n}] passed\n" for n in range(200))
    return (
        Drop(1, "codex", "e2e.md", _note(
            "e2e needs a debug build", "pitfall", "Run it after make debug",
            "The release build strips the test hooks, so every step times out. Run `make debug` first.",
            "Makefile", trigger="test hook not found")),
        Drop(5, "claude", "refresh.md", _note(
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
