import json

import pytest

from carnet.gate.detectors import detect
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
    assert missed == []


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
