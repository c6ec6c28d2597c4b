"""Credentials in real formats, made at run time so that none is committed.

A `^` splits each prefix, to keep other scanners from matching this file.
"""

import base64
import json
import random
import re
import string
from collections.abc import Callable
from dataclasses import dataclass

_random = random.Random(7)
_ALPHABETS = {
    "a": string.ascii_letters + string.digits,
    "u": string.ascii_letters + string.digits + "_-",
    "b": string.ascii_letters + string.digits + "+/",
    "l": string.ascii_letters,
    "n": string.ascii_lowercase + string.digits,
    "C": string.ascii_uppercase + "234567",
    "h": "0123456789abcdef",
    "H": "0123456789ABCDEF",
    "d": string.digits,
}


@dataclass(frozen=True)
class Fake:
    text: str
    value: str


def fill(shape: str) -> str:
    """`{h32}` becomes 32 hexadecimal digits, and so on for each alphabet."""
    return re.sub(
        r"\{(\w)(\d+)\}",
        lambda match: "".join(_random.choices(_ALPHABETS[match[1]], k=int(match[2]))),
        shape.replace("^", ""),
    )


def reseed(seed: int) -> None:
    _random.seed(seed)


def fake_key() -> str:
    return fill(SELF_EVIDENT["anthropic"])


# Formats that show what they are with no label beside them.
SELF_EVIDENT = {
    "anthropic": "sk^-ant-^api03-{u93}AA",
    "anthropic-oauth": "sk^-ant-^oat01-{u93}AA",
    "openai-project": "sk^-proj-{u74}T3Bl^bkFJ{u74}",
    "openai-service": "sk^-svcacct-{u74}T3Bl^bkFJ{u74}",
    "openai-legacy": "sk^-{a20}T3Bl^bkFJ{a20}",
    "deepseek": "sk^-{h32}",
    "openrouter": "sk^-or-v1-{h64}",
    "groq": "gs^k_{a52}",
    "xai": "xa^i-{a80}",
    "perplexity": "pp^lx-{a48}",
    "replicate": "r8^_{a37}",
    "hugging-face": "hf^_{l34}",
    "langsmith": "ls^v2_pt_{h32}_{h10}",
    "pinecone": "pc^sk_{a6}_{a63}",
    "nvidia": "nv^api-{u64}",
    "tavily": "tv^ly-dev-{a32}",
    "aws-access": "AK^IA{C16}",
    "aws-temporary": "AS^IA{C16}",
    "azure-storage": "Account^Key={b86}==",
    "github-classic": "gh^p_{a36}",
    "github-oauth": "gh^o_{a36}",
    "github-app": "gh^s_{a36}",
    "github-fine-grained": "github^_pat_{a22}_{a59}",
    "gitlab": "gl^pat-{u20}",
    "gitlab-runner": "gl^rt-{u20}",
    "google-api": "AI^za{u35}",
    "google-oauth-secret": "GOC^SPX-{u28}",
    "google-access": "ya^29.{u120}",
    "google-refresh": "1/^/0{u100}",
    "npm": "np^m_{a36}",
    "pypi": "py^pi-AgEIcH^lwaS5vcmc{u150}",
    "rubygems": "ruby^gems_{h48}",
    "docker": "dc^kr_pat_{u27}",
    "slack-bot": "xo^xb-{d12}-{d13}-{a24}",
    "slack-user": "xo^xp-{d12}-{d12}-{d13}-{h32}",
    "slack-app": "xa^pp-1-A{C10}-{d13}-{h64}",
    "slack-refresh": "xo^xe-1-{a146}",
    "slack-webhook": "https://hooks.sl^ack.com/services/T{C10}/B{C10}/{a24}",
    "discord-bot": "M{a25}.{u6}.{u38}",
    "discord-webhook": "https://disc^ord.com/api/webhooks/{d18}/{u68}",
    "telegram": "{d10}:AA{u33}",
    "stripe-live": "sk^_live_{a99}",
    "stripe-restricted": "rk^_live_{a24}",
    "stripe-test": "sk^_test_{a24}",
    "stripe-webhook": "wh^sec_{a32}",
    "square-secret": "sq0^csp-{u43}",
    "square-token": "sq0^atp-{u22}",
    "shopify": "sh^pat_{h32}",
    "sendgrid": "S^G.{u22}.{u43}",
    "mailchimp": "{h32}-u^s14",
    "twilio": "S^K{h32}",
    "digitalocean": "do^p_v1_{h64}",
    "azure-client": "{a3}8^Q~{u34}",
    "vault": "hv^s.{u90}",
    "terraform": "{a14}.atl^asv1.{a67}",
    "doppler": "dp^.st.dev.{a43}",
    "pulumi": "pu^l-{h40}",
    "databricks": "da^pi{h32}",
    "supabase": "sb^p_{h40}",
    "planetscale": "psc^ale_pw_{u43}",
    "netlify": "nf^p_{a36}",
    "fly": "fm^2_{b200}",
    "tailscale": "ts^key-auth-{a12}-{a32}",
    "grafana": "gl^sa_{a32}_{h8}",
    "sentry": "snt^ryu_{h64}",
    "new-relic": "NR^AK-{C27}",
    "postman": "PM^AK-{h24}-{h34}",
    "linear": "lin^_api_{a40}",
    "notion": "nt^n_{d11}{a35}",
    "figma": "fi^gd_{u40}",
    "atlassian": "ATA^TT3{u180}={h8}",
    "one-password": "op^s_ey^J{a250}",
    "age": "AGE-SEC^RET-KEY-1{C58}",
    "aws-bedrock": "AB^SKQmVkcm9ja0FQSUtleS{b108}=",
    "alibaba": "LT^AI5t{a18}",
    "tencent": "AK^ID{a32}",
    "airtable": "pa^t{a14}.{h64}",
    "brevo": "xkey^sib-{h64}-{a16}",
    "buildkite": "bk^ua_{h40}",
    "cerebras": "cs^k-{n48}",
    "circleci": "CCI^PAT_{a22}_{h40}",
    "contentful": "CFP^AT-{u43}",
    "crates": "ci^o{a32}",
    "dropbox": "s^l.u.{u140}",
    "dynatrace": "dt0^c01.{C24}.{C64}",
    "elevenlabs": "sk^_{h48}",
    "facebook": "EA^AG{a180}",
    "heroku": "HR^KU-AA{u58}",
    "hubspot": "pa^t-na1-{h8}-{h4}-{h4}-{h4}-{h12}",
    "jfrog": "AK^Cp8{a68}",
    "mailgun": "ke^y-{h32}",
    "mapbox": "s^k.ey^J1Ijoi{a70}.{u22}",
    "neon": "na^pi_{n64}",
    "posthog": "ph^x_{a47}",
    "render": "rn^d_{a28}",
    "resend": "r^e_{a8}_{a24}",
    "sonarqube": "sq^p_{h40}",
    "supabase-secret": "sb^_secret_{u31}",
}

# The text, with `§` where the value goes, and the value's shape.
_IN_CONTEXT = {
    "aws-secret": ("aws_secret_access_key = §", "{b40}"),
    "aws-secret-quoted": ('aws_secret_key: "§"', "{b40}"),
    "azure-signature": ("https://files.example.com/a?sv=2024-01-01&sig=§", "{a43}%3D"),
    "postgres-url": ("postgres:/^/app:§@db.example.com:5432/app", "{a16}"),
    "redis-url": ("redis:/^/:§@cache.example.com:6379", "{a20}"),
    "mongodb-url": ("mongodb+srv:/^/app:§@cluster.example.com/app", "{a8}%40{a6}"),
    "bearer": ("Authorization: Bearer §", "{u40}"),
    "header": ("curl -H 'X-Api-Key: §' localhost", "{h32}"),
    "query": ("GET /v1/items?access_token=§&page=2", "{a32}"),
    "env-password": ("DB_PASSWORD=§", "{a14}"),
    "env-key": ("export DATADOG_API_KEY=§", "{h32}"),
    "env-uuid": ("HEROKU_API_KEY=§", "{h8}-{h4}-{h4}-{h4}-{h12}"),
    "rails": ("secret_key_base: §", "{h128}"),
    "json": ('{"clientSecret": "§"}', "{u40}"),
    "yaml": ("db:\n  password: §", "{l6}!{d2}{l4}"),
    "xml": ("<password>§</password>", "{l8}{d3}"),
    "npmrc": ("//packages.example.com/:_authToken=§", "{h8}-{h4}-{h4}-{h4}-{h12}"),
    "connection-string": ("Server=db;User Id=sa;Password=§;Encrypt=true", "{l8}{d2}#{l3}"),
    "prose-password": ("The password for the staging database is §.", "Walrus{d4}!"),
    "prose-hex-key": ("The signing key is `§`.", "{h64}"),
    "prose-token": ("Use the API token § on staging.", "{n40}"),
    "curl-user": ("curl -u deploy:§ localhost", "{l10}{d2}"),
    "mysql-flag": ("mysql -u root -p§ app", "{l10}{d2}"),
    "long-flag": ("deploy --password § --yes", "{l10}{d2}"),
    "netrc": ("machine files.example.com login deploy password §", "{l10}{d2}"),
    "pgpass": ("db.example.com:5432:app:deploy:§", "{l10}{d2}"),
    "docker-config": ('{"auths": {"images.example.com": {"auth": "§"}}}', "ZGVwbG95O{a19}"),
    "kubeconfig": ("    client-key-data: §", "LS0tLS1CRUdJTiBSU0Eg^UFJJVkFURSBLRVktLS0tLQo{a200}"),
    "wireguard": ("[Interface]\nPrivateKey = §", "{b43}="),
    "sshpass": ("sshpass -p § ssh deploy@build.example.com", "{l10}{d2}"),
    "sql-user": ("CREATE USER app IDENTIFIED BY '§';", "{l10}{d2}"),
    "cookie": ("Cookie: sessionid=§", "{n32}"),
    "one-time-seed": ("otpauth://totp/shop?secret=§&issuer=shop", "{C32}"),
    "markdown-table": ("| Staging password | `§` |", "{l10}{d2}"),
    "php-define": ("define('DB_PASSWORD', '§');", "{l10}{d2}"),
}


def maker(text: str, shape: str) -> Callable[[], Fake]:
    def make() -> Fake:
        value = fill(shape)
        return Fake(text.replace("^", "").replace("§", value), value)

    return make


def one_of_each(seed: str) -> dict[str, Fake]:
    """The same values for the same seed, whichever tests ran before."""
    _random.seed(seed)
    return {name: make() for name, make in FORMATS.items()}


def _pem(kind: str, headers: str = "", newline: str = "\n") -> Callable[[], Fake]:
    lines = [f"-----BEG^IN {kind}-----", f"{headers}§", f"-----END {kind}-----"]
    return maker(newline.join(lines), newline.join(["{b64}"] * 4))


def _jwt() -> Fake:
    parts = [{"alg": "HS256", "typ": "JWT"}, {"sub": fill("{d10}")}]
    encoded = [base64.urlsafe_b64encode(json.dumps(part).encode()).decode().rstrip("=") for part in parts]
    value = ".".join([*encoded, fill("{u43}")])
    return Fake(f"It answered with {value} today.", value)


def _basic() -> Fake:
    value = base64.b64encode(fill("deploy:{a14}").encode()).decode()
    return Fake(f"Authorization: Basic {value}", value)


FORMATS: dict[str, Callable[[], Fake]] = {
    **{name: maker("Staging uses § for now.", shape) for name, shape in SELF_EVIDENT.items()},
    **{name: maker(text, shape) for name, (text, shape) in _IN_CONTEXT.items()},
    "pem-rsa": _pem("RSA PRIVATE KEY"),
    "pem-openssh": _pem("OPENSSH PRIVATE KEY"),
    "pem-encrypted": _pem("ENCRYPTED PRIVATE KEY"),
    "pem-with-headers": _pem("RSA PRIVATE KEY", "Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0A1B\n\n"),
    "pem-in-json": _pem("PRIVATE KEY", newline="\\n"),
    "pgp": _pem("PGP PRIVATE KEY BLOCK", "\n"),
    "jwt": _jwt,
    "basic": _basic,
}
