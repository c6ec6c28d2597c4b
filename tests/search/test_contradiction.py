"""Which two texts contradict each other. The cases are model-written."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from carnet.notes.model import Content
from carnet.similarity.contradiction import Contradiction, between, statements

CONTRADICT = """
The base image still builds on Debian 11. | The base image no longer builds on Debian 11.
The base image builds on Debian 11 | The base image no longer builds on Debian 11 after the upgrade.
The base image builds on Debian 11. | The base image doesn't build on Debian 11: glibc is too old there.
The app supports offline mode. | The app used to support offline mode.
Debian 11 is supported. | We dropped Debian 11.
Postgres listens on port 5432. | Postgres listens on port 5433.
The port is 5432 | The port is 5433
The staging database listens on port 5432. | The staging database now listens on port 5433 (see compose.yml).
The dev server runs on port 3000. | The dev server runs on port 4000, not 3000.
The request timeout is 30s. | The request timeout is 2 minutes.
Retry a failed upload three times. | Retry a failed upload five times.
Use Node 18 for the frontend build. | Use Node 20 for the frontend build, because of the new fetch API.
Use pnpm, not npm. | Use npm, not pnpm.
Use A, not B. | Use B, not A.
Use tabs rather than spaces in Go files. | In Go files, use spaces instead of tabs.
Use pnpm, not npm, for installs. | Use npm for installs.
Prefer rebase over merge. | Prefer merge over rebase.
Use Redis for the session cache. | Use Memcached for the session cache.
The default branch is main. | The default branch is master.
The config lives in config/app.yml. | The config lives in etc/settings.toml.
Never push to main. | Always push to main.
Never push to main. | Push to main for small fixes.
The integration tests need Docker. | The integration tests do not need Docker any more.
Caching is enabled in production. | Caching is disabled in production.
It is safe to run the migration twice. | It is unsafe to run the migration twice.
Run the migrations before the deploy. | Run the migrations after the deploy.
Run lint before tests. | Run tests before lint.
Le cache est actif en production. | Le cache n'est pas actif en production.
测试需要数据库。 | 测试不需要数据库。
"""
AGREE = """
Postgres listens on port 5432. | Redis listens on port 6379.
The staging database listens on port 5432. | The production database listens on port 5433.
Worker 1 handles the mail queue. | Worker 2 handles the mail queue.
Python 3.11 is supported by the build. | Python 3.12 is supported by the build.
The suite took 40 seconds. | The suite took 55 seconds.
This is note number 1. | This is note number 2.
The request timeout is 60 seconds. | The request timeout is 1 minute.
The integration tests need Docker. | The unit tests do not need Docker.
Run the tests in parallel. | Do not run the tests in parallel on Windows.
On Linux, the watcher sees renames. | On macOS, the watcher does not see renames.
Never push to main. | Do not push to main.
Never push to main. | Pushing to main triggers a deploy.
Never commit secrets. | The commit hook scans for secrets.
Use pnpm, not npm. | Never use npm.
Use pnpm, not npm. | Use pnpm instead of npm.
Use pnpm, not npm, for the site. | Use npm, not pnpm, for the plugin.
Caching is not enabled in production. | Caching is disabled in production.
Run lint before tests. | Run tests after lint.
Run the migrations before the deploy. | Before the deploy, run the migrations.
The API uses Redis. | The API uses Postgres.
The key signs tokens. | The key is used to sign tokens.
The login test is slow. | The login test is new.
Does the image build on Debian 11? | The image does not build on Debian 11.
The cache is shared. Windows. The cache is not shared. | The cache is shared.
"""


def found(case: str) -> Contradiction | None:
    one, other = (statements(Content("note", body)) for body in case.split(" | "))
    assert bool(between(one, other)) == bool(between(other, one))
    return between(one, other)


@pytest.mark.parametrize("case", CONTRADICT.strip().splitlines())
def test_a_negation_another_value_or_a_reversal_contradicts(case: str) -> None:
    contradiction = found(case)
    assert contradiction
    assert list(contradiction.passages) == case.split(" | ")


@pytest.mark.parametrize("case", AGREE.strip().splitlines())
def test_another_subject_an_exception_or_the_same_in_other_words_does_not(case: str) -> None:
    assert found(case) is None


def test_code_blocks_assert_nothing() -> None:
    assert found("Old:\n```\nthe port is 5432\n``` | The port is 5433.") is None


PIECES = (
    "use|a|A|not|,|, not|is|5|30s|1e999|²|before|after|.|\n|```|(|)|:|port|`x`|不|é|instead of|no longer|-"
)
TEXTS = st.lists(st.sampled_from(PIECES.split("|")), max_size=8).map(" ".join)


@given(TEXTS, TEXTS, TEXTS)
def test_no_text_contradicts_itself_and_evidence_is_word_for_word(start: str, one: str, other: str) -> None:
    bodies = (f"{start} {one}", f"{start} {other}")
    ours, theirs = (statements(Content("note", body)) for body in bodies)
    assert between(ours, ours) is None
    if contradiction := between(ours, theirs):
        assert all(passage in body for passage, body in zip(contradiction.passages, bodies, strict=True))
