import json

import pytest

from carnet.gate.secrets.detectors import detect
from fake_secrets import FORMATS, SELF_EVIDENT, fake_key, fill

ORDINARY = [
    "Fixed in commit {h40}, reverted by {h7}.",
    "The session is {h8}-{h4}-{h4}-{h4}-{h12}.",
    "Work on feature/PROJ-1234-rotate-api-token-handling, then fix/task-notification-queue-drain-order.",
    "task-notification and task-{h32} and disk-{h40}",
    "password: required",
    "password: !vault |",
    "Fixed auth: {h40}",
    "Set TOKEN=$TOKEN and api_key=<your-key>.",
    "Authorization: Bearer $TOKEN, or Bearer <token>, or Bearer YOUR_ACCESS_TOKEN_HERE",
    "Basic authentication and Bearer authentication/authorization are both supported.",
    "DB_PASSWORD=$^{DB_PASSWORD} POSTGRES_PASSWORD=postgres ADMIN_PASSWORD=changeme",
    "token: $^{{ secrets.GITHUB_TOKEN }}",
    "postgres://user:password@localhost:5432/app and redis://:$REDIS_PASSWORD@cache",
    "sftp://me:whatever@example.com/a",
    "http://localhost:3000/@scope/pkg and ssh://git@example.com:22/a.git",
    'password = os.environ["DB_PASSWORD"]',
    "password = request.form.get('password')",
    "connect(password=db_password, token=self.access_token2)",
    "const token = await getOAuth2AccessTokenForUser(user);",
    "password: z.string().min(8)",
    "password: Optional[str] = None",
    "password: Option<String>,",
    '"password": "Password is required"',
    '"password": "Password"',
    "The password is hashed with bcrypt. The password is argon2id-hashed. The password is SHA-256 hashed.",
    "The password is in 1Password. The password is 12+ characters. Password: 1Password",
    "The password is `DB_PASSWORD`; see password reset/login and password #1234.",
    "The cache key is {h64}.",
    "public key: {b43}=",
    "The key commit is {h40}.",
    "Key: the fix landed in {h40}",
    "max_tokens=4096 token_url=https://example.com/oauth2/token password_min_length=123456",
    "secret: prod-db-credentials-v2",
    "key: fs.s3a.server-side-encryption.key",
    "private_key: ~/.ssh/id_ed25519",
    "PASSWORD_FILE=/run/secrets/db1 PWD=/home/dev/app2",
    "| lint | pass | {h8} |",
    "Tests pass: 1234/1234, second pass: v2.10.3",
    "Keys start with sk^-ant-api03-... or gh^p_" + "x" * 36,
    "sk^-ant-api03-your-key-goes-right-here and sk^-proj-replace-with-your-own-key",
    "Call hf_hub_download, read npm_config_registry.",
    "See github^_pat_rotation_policy_for_the_whole_organisation.",
    "The file starts with -----BEG^IN RSA PRIVATE KEY----- and must be mode 600.",
    "integrity sha512-{b86}== and image@sha256:{h64}",
    "mysql -u root -p app, mysql --port 3306, docker run -p 8080:80, curl -u user:$PASS",
    '{"key": "DB_PASSWORD", "value": "$^{DB_PASSWORD}"}, {"key": "REGION", "value": "eu-west-1a"}',
    "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      key: pw\n- name: HOST\n  value: db01",
    '{ name: "Reset password", value: "reset-password" }, { name: "token", value: "access_token" }',
    '<input name="password" type="password"><input name="next" value="step2of3">',
    "| Setting | Password | Key |\n|---|---|---|\n| v2.1 | required | PROJ-1234 |\n| {h40} | argon2id | F5 |",
    "First the password, then the host\nrun it, build2024",
    'fields = ("password", "address1"); getenv("DB_PASSWORD", "changeme"); setPassword(newPassword2)',
    "actions/setup-python3@v5, app:build2024@sha256:{h64}, ops@example.com / dev2@example.com",
    "test_{h64} wheel-{h40} nix-{n32} backup-2024-01-15-before-the-Postgres16-migration-finalCopy",
    "fix-handleOAuth2RedirectWhenTheUserIsLoggedOut-andRetry3Times_v2",
    "パスワードは8文字以上です。トークンは環境変数に置く。",
]


def values(text):
    return [text[start:end] for start, end, _ in detect(text)]


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_is_found_and_the_find_covers_its_value(name):
    for _ in range(10):
        fake = FORMATS[name]()
        assert any(fake.value[-20:] in value for value in values(fake.text))


@pytest.mark.parametrize(
    "frame", ["note-§.md", "my_§", "see§", "§ # pragma: allowlist secret", "```\n§\n```"]
)
def test_nothing_around_a_token_hides_it(frame):
    missed = [name for name in SELF_EVIDENT if not detect(frame.replace("§", FORMATS[name]().value))]
    # Their prefixes also occur inside words and base 64, so they count only at the start of a word.
    assert set(missed) <= {
        "alibaba",
        "tencent",
        "crates",
        "elevenlabs",
        "facebook",
        "jfrog",
        "mailgun",
        "resend",
    }


@pytest.mark.parametrize("shape", ORDINARY)
def test_ordinary_prose_and_code_pass(shape):
    assert values(fill(shape)) == []


@pytest.mark.parametrize(
    ("frame", "shape"),
    [
        ("password: §", "walrus{d2}"),
        ("**Password:** `§`", "Walrus-{d4}"),
        ("The admin password is §, for now.", "Tr{d1}mb{d1}ne&{d1}"),
        ("sftp://me:§@files.internal/a", "walrus"),
        ("sftp://me:§@example.com/a", "walrus{d2}"),
        ("password for staging: §", "Walrus{d4}"),
        ('The password is "§".', "walruslantern"),
        ("Our monitoring key (prod) is §", "{h32}"),
        ("api key:\n```\n§\n```", "{a32}"),
        ("git clone https://§@git.internal/a", "{h40}"),
        ("API_KEY_BILLING=§", "{a30}"),
        ("PGPASSWORD=§ psql", "walruslantern"),
        ("DB_PASS=§", "walrus_lantern{d2}"),
        ("password = '§'", "$ummer{d4}!"),
        ('passphrase: "§"', "walrus lantern copper meadow"),
        ("JWT_SECRET=§", "Walrus{d4}Lantern!"),
        ("| password | § |", "Walrus{d4}"),
        ("Le mot de passe est §.", "Morse{d4}!"),
        ("パスワードは§です", "Sakura{d4}"),
        ("key=a&key=b&token=§&key=c&key=d&key=e&key=f&key=g", "{a32}"),
        ("The API key for staging is §", "{h32}"),
        ('{"key":"DB_PASSWORD","value":"§"}', "walruslantern"),
        ('[{"value": "plain1", "name": "HOST"}, {"value": "§", "name": "API_TOKEN"}]', "{a30}"),
        ('{"Name": "/shop/db/password", "Type": "SecureString", "Value": "§"}', "Walrus{d4}"),
        ('"{\\"ParameterKey\\": \\"DbPassword\\", \\"ParameterValue\\": \\"§\\"}"', "Walrus{d4}"),
        ("- name: HOST\n  value: db01-east\n- name: DB_PASSWORD\n  value: §", "Walrus{d4}"),
        ('<property name="password" value="§"/>', "Walrus{d4}"),
        ('variable "api_key" {\n  type    = string\n  default = "§"\n}', "{a30}"),
        ('os.Setenv("DB_PASSWORD", "§")', "Walrus{d4}"),
        ('client.withApiKey("§")', "{a30}"),
        ("password: |\n  §", "Walrus{d4}"),
        ("| User | Password |\n|---|---|\n| ann | none |\n| deploy2024 | `§` |", "Walrus{d4}"),
        ("host\tAPI key\r\ndb01\t§\r\n", "{a30}"),
        ('HTTPBasicAuth("deploy", "§")', "Walrus{d4}"),
        ("DSN=app:§@db.internal:3306/shop", "Walrus{d4}"),
        ("Sign in with `ann@shop.test` / `§`.", "Walrus{d4}!"),
        ("Use § there.", "ACME_{a40}"),
        ("Use § there.", "acme_{n60}"),
    ],
)
def test_a_labelled_value_is_found_without_what_surrounds_it(frame, shape):
    value = fill(shape)
    assert values(frame.replace("§", value)) == [value]


@pytest.mark.parametrize("unit", ["eyJ", "sk-", "pw:", "key=", "://a:", "password is ", "a"])
def test_a_key_is_found_after_a_long_hostile_line(unit):
    key = fake_key()
    assert key in values(unit * (32768 // len(unit)) + "\n\n\n\n\n" + key)


def test_no_real_note_raises_an_alarm(shared):
    files = [path for path in (shared / "real-notes" / "stores").rglob("*") if path.is_file()]
    assert files
    assert [path.name for path in files if detect(path.name + "\n" + path.read_text(errors="replace"))] == []


def test_no_bug_report_raises_an_alarm(shared):
    notes = json.loads((shared / "bug-reports" / "hadoop.json").read_text())["notes"]
    assert notes
    assert [note["id"] for note in notes if detect(note["title"] + "\n" + note["text"])] == []
