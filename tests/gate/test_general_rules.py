import os
import shutil
from unittest import mock

import pytest

import varied_secrets
from carnet.agents.chats import message_copies
from carnet.errors import SecretFound
from carnet.gate.secrets.detectors import detect
from carnet.gate.secrets.fingerprints import Fingerprints
from carnet.gate.secrets.screen import Screen
from carnet.gate.secrets.trigrams import is_generated
from carnet.notebook import known_to_git, rows
from carnet.store.chat_model import Message
from carnet.sync import sync
from fake_secrets import fake_key, fill, reseed
from support import add, bodies, commit, git


@pytest.fixture(autouse=True)
def same_values():
    reseed(1)


def test_the_model_tells_random_strings_from_names():
    assert sum(is_generated(fill(shape)) for shape in ("{a16}", "{n16}", "{C16}", "{l16}") * 250) >= 980
    names = ("getOAuth2AccessTokenForUser", "AbstractS3ACommitterFactory", "kubernetes_cluster_autoscaler_v2")
    assert not any(map(is_generated, names))


def test_most_varied_secrets_are_found_and_few_look_alikes():
    def share(make):
        texts = [text for seed in range(3) for _, text in make(seed)]
        return sum(bool(detect(text)) for text in texts) / len(texts)

    assert share(varied_secrets.secrets) >= 0.95
    assert share(varied_secrets.look_alikes) < 0.04


@pytest.mark.parametrize(
    "text",
    [
        "A senha do banco é Coruja{d4}_.",
        "CREATE USER etl IDENTIFIED BY 'Rocket@{d4}';",
        "Acceso al panel: usuario admin, clave naranjatortuga{d4}",
        "sqlplus billing/HarborThunder{d4}@//db.shop.test:1521/PROD",
        "POST https://ops.shop.test/hooks/deploy/{a40} ships it.",
        "Recovery codes for the bot:\n\n- 7{h4}-{h5}",
    ],
)
def test_chosen_passwords_and_short_codes_are_found(text):
    assert detect(fill(text))


@pytest.mark.parametrize(
    "text",
    [
        "Das Passwort ist abgelaufen.",
        "password: {{ .Values.db.password | b64enc }}",
        "The password prompt broke in react@18 and in next@14.2.1.",
        "System.Web, Culture=neutral, PublicKeyToken={h16}",
        "mutation SignIn(\n  $email: String!\n  $password: String!\n) { signIn(password: $password) { id } }",
        '  "LedgerProgram1111111111111111111111111111111",  // wrapped token\n'
        '  "FeeSchedule11111111111111111111111111111111",  // fees',
        "---\nname: API token\noriginSessionId: {h8}-{h4}-{h4}-{h4}-{h12}\n---\nText.",
        'carnet: {"id": "{h12}", "anchors": [["auth/token.py", "{h32}"]], "commit": "{h40}"}',
    ],
)
def test_types_names_and_our_own_ids_pass(text):
    assert detect(fill(text)) == []


@pytest.mark.parametrize("word", ["id", "hash", "commit"])
@pytest.mark.parametrize("shape", ["{a30}", "{h32}", "zq_{a24}", "{b43}=", "https://shop.test/x/{a32}"])
def test_an_unsure_refusal_gives_advice_that_works(book, shape, word):
    value = fill(shape)
    with pytest.raises(SecretFound, match=f'unsure.*"{word}"'):
        add(book, "Staging", f"Staging uses {value} for now.")
    add(book, "Staging", f"Staging uses the {word} {value} for now.")


def test_a_sure_find_is_reported_before_an_earlier_unsure_one(book):
    assert book.screen.check(fill("{a30}\n") + fake_key()).rule == "Anthropic key"


def test_git_excuses_an_object_id_and_a_committed_string_by_any_route(book, repo, session):
    direct, dropped = fill("{a30}"), fill("{a30}")
    (repo / "ids.txt").write_text(f"{direct}\n{dropped}\n")
    with pytest.raises(SecretFound):
        add(book, "Direct", f"Staging uses {direct}.")
    commit(repo)
    add(book, "Direct", f"Staging uses {direct}.")
    add(book, "Object", f"The signing key: {git(repo, 'rev-parse', 'HEAD')}")
    session.drop("dropped.md", f"# Dropped\n\nProduction uses {dropped}.")
    sync(book)
    assert set(bodies(book)) == {"Direct", "Object", "Dropped"}
    with book.locked():
        add(book, "Direct", f"Staging still uses {direct}.")


def test_git_never_excuses_a_known_format_or_a_stored_secret(book, repo):
    key, value = fake_key(), fill("{a30}")
    (repo / "leak.txt").write_text(f"{key}\n{value}\n")
    commit(repo)
    add(book, "Before", f"Staging uses {value}.")
    Fingerprints(book.home.secrets).add("STAGING", value)
    for secret, rule in ((key, "Anthropic"), (value, "stored secret")):
        with pytest.raises(SecretFound, match=rule):
            add(book, "Leak", f"Staging uses {secret}.")


def test_a_slow_git_excuses_nothing_and_no_command_line_holds_the_value(book, repo, tmp_path, monkeypatch):
    value, log, program = fill("{a30}"), tmp_path / "log", tmp_path / "bin" / "git"
    (repo / "ids.txt").write_text(value)
    commit(repo)
    program.parent.mkdir()
    program.write_text(
        f'#!/bin/sh\necho "$@" >> {log}\n'
        f'case "$*" in *grep*) exec sleep 30;; esac\nexec {shutil.which("git")} "$@"'
    )
    program.chmod(0o700)
    monkeypatch.setenv("PATH", f"{program.parent}:{os.environ['PATH']}")
    monkeypatch.setattr(known_to_git, "TIMEOUT", 0.3)
    with pytest.raises(SecretFound):
        add(book, "Slow", f"Staging uses {value}.")
    assert "grep" in log.read_text() and value not in log.read_text()


@pytest.mark.parametrize(
    "text",
    [
        "Alerts go to https://hooks.shop.test/catch/1234567/{a16}/",
        "Open https://shop.test/reset?t={h40}",
        "rtmp://live.shop.test/app/{a18} is the stream key",
        "The role's secret_id is {h8}-{h4}-{h4}-{h4}-{h12}",
        "The recovery key is {d6}-{d6}-{d6}-{d6}-{d6}-{d6}",
        "The community string is otterharbor{d3}",
        "The archive is encrypted with Otter{d3}!",
    ],
)
def test_links_grouped_digits_and_other_words_for_a_password_count(text):
    assert detect(fill(text))


def test_rows_take_ids_and_hashes_but_no_labelled_secret(book):
    uuid = fill("{h8}-{h4}-{h4}-{h4}-{h12}")
    rows.append(
        book, "Files", ["key", "file", "md5", "owner"], [[uuid, "logo", fill("{h32}"), fill("{a28}")]]
    )
    for column in ("key", "token"):
        with pytest.raises(SecretFound):
            rows.append(book, "Files", [column], [[fill("{h32}")]])


def test_a_row_from_before_a_rule_can_be_updated_but_gains_no_secret(book):
    with mock.patch.object(Screen, "check", return_value=None):
        [row] = rows.append(book, "Jobs", ["token", "state"], [[fill("{a30}"), "new"]])
    [updated] = rows.update(book, "Jobs", [{"id": row.id, "state": "done"}])
    assert updated.cells["state"] == "done"
    with pytest.raises(SecretFound):
        rows.update(book, "Jobs", [{"id": row.id, "token": fill("{a30}")}])


def test_a_chat_message_loses_only_its_unexplained_string(book):
    def kept(text):
        return message_copies._screened(book, Message("1", "user", None, fill(text))).text

    assert kept("Why did {a24} fail?") == "Why did [erased] fail?"
    assert kept("Why did {a24} fail? The token is {a30}") == ""
