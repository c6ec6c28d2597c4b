import pytest

from carnet.gate.secrets.dotenv import left_out, secret_values, secret_variables
from fake_secrets import FORMATS, fake_key, fill


def test_secrets_are_picked_by_name_or_by_look():
    expected = {"CLAUDE": fake_key(), "DB_PASSWORD": "walrus lantern", "OTHER": fill("{a32}")}
    text = "\ufeffexport CLAUDE={CLAUDE}\r\n# a comment\nDB_PASSWORD='{DB_PASSWORD}' # why\nOTHER={OTHER}\n"
    assert secret_values(text.format(**expected)) == expected


def test_a_url_gives_its_password():
    value = fill("{a14}")
    text = f"DATABASE_URL=postgres://app:{value}@db/app\nCACHE=redis://:{value}@cache"
    assert secret_values(text) == {"DATABASE_URL": value, "CACHE": value}


def test_a_value_may_span_lines():
    pem = FORMATS["pem-rsa"]().text
    assert secret_values(f'SIGNER="{pem}"') == {"SIGNER": pem}


@pytest.mark.parametrize(
    "line",
    [
        "PORT=3000",
        "NODE_ENV=production",
        "API_KEY=your-api-key-here",
        "API_KEY=<paste it>",
        "SECRET=changeme",
        "SECRET=",
        "SECRET",
        "PASSWORD=abc",
        "DATABASE_URL=postgres://user:password@localhost/app",
        "TOKEN_URL=https://example.com/oauth2/token",
        "SSH_KEY=~/.ssh/id_ed25519",
        "GOOGLE_APPLICATION_CREDENTIALS=config/account.json",
        "AUTH_PROVIDER=keycloak",
        "GIT_SHA={h40}",
    ],
)
def test_settings_and_placeholders_are_left(line):
    assert secret_values(fill(line)) == {}


def test_variables_are_not_expanded_and_a_bad_line_is_skipped_quietly(monkeypatch, caplog):
    monkeypatch.setenv("OTHER", fake_key())
    key = fake_key()
    assert secret_values("TOKEN=${OTHER}\nnot a setting\nKEY=" + key) == {"KEY": key}
    assert caplog.records == []


@pytest.mark.parametrize(
    "line",
    [
        "APP_SECRET=development",
        "JWT_SECRET=dev-secret-key",
        "POSTGRES_PASSWORD=postgres",
        "DATABASE_URL=postgres://postgres:postgres@localhost/app",
        "SORT_KEY=created_at",
        "AUTH=client_credentials",
        "TOKEN=/run/secrets/GitHub-Token",
        "PWD=/Users/Dev/Projects/Shop2",
    ],
)
def test_ordinary_words_and_paths_are_named_as_left_out(line):
    assert (secret_values(line), left_out(line)) == ({}, [line.partition("=")[0]])


def test_a_stray_value_is_not_named():
    assert left_out(fill("{a42}==\nPORT=1")) == ["[hidden]", "PORT"]


def test_an_environment_s_ids_and_paths_do_not_count():
    secret = {
        "GH_TOKEN": fill("{a30}"),
        "DB_PASSWORD": "Tr0ub" + fill("{a4}#7x"),
        "PGPASSWORD": "Sommer" + "2031",
        "SIGNING_KEY": fill("/{a39}"),
    }
    ordinary = {
        "PWD": fill("/tmp/tmp.{a10}"),
        "SSH_AUTH_SOCK": fill("/tmp/ssh-{a12}/agent.41"),
        "INVOCATION_ID": fill("{h32}"),
        "GITHUB_SHA": fill("{h40}"),
        "GPG_KEY": fill("{h40}").upper(),
        "XDG_SESSION_COOKIE_LIKE": fill("{h32}"),
        "LS_COLORS": "rs=0:di=01;34:ln=01;36",
        "NODE_ENV": "development",
    }
    assert secret_variables(secret | ordinary) == secret


def test_a_line_that_cannot_be_read_is_named_by_its_number():
    text = fill("PORT=1\r\n\r\nAPI_TOKEN: {a30}\r\n")
    assert left_out(text) == ["PORT", "line 3 (not NAME=value)"]
