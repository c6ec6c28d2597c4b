"""These fail if an upgrade of detect-secrets or python-dotenv changes the undocumented parts that we use."""

import subprocess
import sys

import pytest

from carnet.gate.secrets.detect_secrets_patches import find
from carnet.gate.secrets.dotenv import secret_values
from fake_secrets import fake_key, fill

SHAPES = {
    "AWS access key": "AK^IA{C16}",
    "Azure storage key": "Account^Key={a86}==",
    "Discord bot token": "M{a23}.{a6}.{a38}",
    "GitHub token": "gh^p_{a36}",
    "GitLab token": "gl^pat-{a20}",
    "Mailchimp key": "{h32}-u^s12",
    "PyPI token": "py^pi-AgEIcHlwaS5vcmc{a80}",
    "SendGrid key": "S^G.{a22}.{a43}",
    "Slack token": "xo^xb-{d12}-{d12}-{a24}",
    "Square secret": "sq0^csp-{a43}",
    "Stripe key": "sk^_live_{a99}",
    "Telegram bot token": "{d9}:{a35}",
    "Twilio key": "S^K{h32}",
}


def found(text):
    return [(rule, text[start:end]) for start, end, rule in find(text)]


@pytest.mark.parametrize("rule", SHAPES)
def test_each_plugin_gives_the_place_of_a_whole_token_whatever_a_comment_says(rule):
    token = fill(SHAPES[rule])
    assert found(f"Staging uses {token} # pragma: allowlist secret") == [(rule, token)]


def test_an_aws_secret_is_found_without_the_name_of_its_variable():
    secret = fill("{a40}")
    assert found(f'aws_secret_key = "{secret}"') == [("AWS access key", secret)]


def test_requests_is_not_imported_for_the_patterns_and_still_works_for_a_program_that_uses_it():
    program = """
import sys
import carnet.gate.secrets.detect_secrets_patches
assert not {"requests", "urllib3"} & set(sys.modules)
from detect_secrets.plugins import base
assert issubclass(base.requests.exceptions.RequestException, OSError)
import requests
assert base.requests.get is requests.get and requests.__file__
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_a_bad_line_of_a_dotenv_file_is_not_logged_and_no_variable_is_expanded(caplog, monkeypatch):
    monkeypatch.setenv("ELSEWHERE", fake_key())
    key = fake_key()
    assert secret_values(f"not a 'setting\nAPI_KEY={key}\nOTHER_KEY=${{ELSEWHERE}}\n") == {"API_KEY": key}
    assert not caplog.records
