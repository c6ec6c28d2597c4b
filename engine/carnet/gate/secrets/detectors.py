"""Finds what looks like a credential, in time linear in the text.

Every repeat in a pattern is bounded, or cannot fail once it has begun to run.
"""

import re
from collections.abc import Iterator

from carnet.gate.secrets import detect_secrets_patches, generated, labelled, passwords
from carnet.gate.secrets.context import Context
from carnet.gate.secrets.placeholders import is_documented_example, is_masked
from carnet.gate.secrets.rules import Span

# The group is the generated part. It has to look generated, since `sk-` also ends `task-` and `hf_`
# starts function names; in return no pattern needs a word boundary, and gluing hides nothing.
_FORMATS = {
    "Anthropic key": r"sk-ant-[a-z]{2,8}\d\d-([\w-]{20,})|sk-ant-([\w-]{32,})",
    "OpenAI key": r"sk-(?:proj|svcacct|admin|None)-([\w-]{20,})",
    "OpenRouter key": r"sk-or-v1-([A-Za-z0-9]{32,})",
    # A hash after "task-" or "disk-" is a name.
    "API key": r"sk-(?:(?<![ai]sk-)(?<!desk-)|(?![0-9a-f]{32}))([A-Za-z0-9]{32,})",
    "Groq key": r"gsk_([A-Za-z0-9]{40,})",
    "xAI key": r"xai-([A-Za-z0-9]{60,})",
    "Perplexity key": r"pplx-([A-Za-z0-9]{40,})",
    "Replicate token": r"r8_([A-Za-z0-9]{37,})",
    "Hugging Face token": r"hf_([A-Za-z0-9]{30,})",
    "LangSmith key": r"lsv2_(?:pt|sk)_([0-9a-f]{32}\w*)",
    "Pinecone key": r"pcsk_(\w{50,})",
    "NVIDIA key": r"nvapi-([\w-]{50,})",
    "Tavily key": r"tvly-([\w-]{30,})",
    "GitHub fine-grained token": r"github_pat_(\w{40,})",
    "Google API key": r"AIza([\w-]{35,})",
    "Google OAuth secret": r"GOCSPX-([\w-]{24,})",
    "Google OAuth token": r"ya29\.((?:[a-z]\.)?[\w-]{30,})",
    "Google refresh token": r"1//0([\w-]{40,})",
    "npm token": r"npm_([A-Za-z0-9]{36,})",
    "RubyGems key": r"rubygems_([0-9a-f]{48,})",
    "Docker token": r"dckr_[po]at_([\w-]{24,})",
    "Slack app token": r"xapp-\d-([A-Za-z0-9-]{30,})",
    "Slack token": r"xox[cde](?:\.xox[bp])?-([\w%-]{30,})",
    "Discord webhook": r"discord(?:app)?\.com/api/webhooks/\d{15,22}/([\w-]{50,})",
    "Stripe test key": r"k_test_(?<=[sr]k_test_)([A-Za-z0-9]{24,})",
    "webhook secret": r"whsec_([A-Za-z0-9+/]{24,}={0,2})",
    "Square token": r"sq0atp-([\w-]{22,})",
    "Shopify token": r"shp(?:at|ca|pa|ss)_([0-9a-fA-F]{32,})",
    "DigitalOcean token": r"do[por]_v1_([0-9a-f]{64,})",
    "Azure client secret": r"Q~(?<=\dQ~)([\w~.-]{31,34})",
    "Azure signature": r"sig=(?<=[?&;]sig=)([A-Za-z0-9%+/]{43,}=?)",
    "Vault token": r"hv[sbr]\.([\w-]{24,})",
    "Terraform token": r"\.atlasv1\.([\w-]{60,})",
    "Doppler token": r"dp\.(?:pt|st|sa|ct)\.(?:[\w-]{1,35}\.)?([A-Za-z0-9]{40,})",
    "Pulumi token": r"pul-([0-9a-f]{40,})",
    "Databricks token": r"dapi([0-9a-f]{32,})",
    "Supabase key": r"sb(?:p_|_secret_)([\w-]{30,})",
    "PlanetScale token": r"pscale_(?:tkn|pw|oauth)_([\w-]{32,})",
    "Netlify token": r"nfp_([A-Za-z0-9]{36,})",
    "Fly.io token": r"fm2_([A-Za-z0-9+/]{80,}={0,2})",
    "Tailscale key": r"tskey-[a-z]{3,8}-([\w-]{24,})",
    "Grafana token": r"gl(?:sa|c)_([\w+/]{32,}={0,2})",
    "Sentry token": r"sntry[su]_([\w+/=]{50,})",
    "New Relic key": r"NRAK-([A-Z0-9]{27,})",
    "Postman key": r"PMAK-([0-9a-f-]{50,})",
    "Linear key": r"lin_api_([A-Za-z0-9]{40,})",
    "Notion token": r"ntn_([A-Za-z0-9]{40,})",
    "Figma token": r"figd_([\w-]{40,})",
    "Atlassian token": r"ATATT3([\w=-]{60,})",
    "1Password token": r"ops_eyJ([\w+/=-]{60,})",
    "age key": r"AGE-SECRET-KEY-1([A-Z0-9]{58,})",
    "Amazon Bedrock key": r"ABSK([A-Za-z0-9+/]{100,}={0,2})",
    "Alibaba Cloud key": r"LTAI(?<![A-Za-z0-9+/]LTAI)([A-Za-z0-9]{20})(?![A-Za-z0-9])",
    "Tencent Cloud key": r"AKID(?<![A-Za-z0-9+/]AKID)([A-Za-z0-9]{32})(?![A-Za-z0-9])",
    "Airtable token": r"pat[A-Za-z0-9]{14}\.([0-9a-f]{64,})",
    "Brevo key": r"x(?:key|smtp)sib-([0-9a-f]{64}[\w-]*)",
    "Buildkite token": r"bk(?:ua|ct|at)_([A-Za-z0-9]{40,})",
    "CircleCI token": r"CCIP(?:AT|RJ)_(\w{50,})",
    "Contentful token": r"CFPAT-([\w-]{40,})",
    "crates.io token": r"cio(?<![A-Za-z0-9+/]cio)([A-Za-z0-9]{32})(?![A-Za-z0-9])",
    "Dropbox token": r"sl\.(?:u\.)?([\w-]{130,})",
    "Dynatrace token": r"dt0[a-z]\d\d\.[A-Z0-9]{24}\.([A-Z0-9]{64,})",
    "ElevenLabs key": r"sk_(?<![a-z]sk_)([0-9a-f]{48,})",
    "Facebook token": r"EAA(?<![A-Za-z0-9+/]EAA)([A-Za-z0-9]{120,})",
    "Heroku token": r"HRKU-([\w-]{36,})",
    "HubSpot token": r"pat-(?:na|eu|ap)\d-([0-9a-f-]{36,})",
    "JFrog key": r"AKCp(?<![A-Za-z0-9+/]AKCp)([A-Za-z0-9]{69,})",
    # A hash after "cache-key-" is a name.
    "Mailgun key": r"key-(?<![\w-]key-)([0-9a-f]{32})(?![0-9a-f])",
    "Mapbox token": r"sk\.eyJ([\w-]{40,}(?:\.[\w-]+)?)",
    "Neon key": r"napi_([a-z0-9]{60,})",
    "Render key": r"rnd_([A-Za-z0-9]{28,})",
    "Resend key": r"re_(?<![a-z]re_)([A-Za-z0-9]{8}_[A-Za-z0-9]{24,})",
    "SonarQube token": r"sq[pua]_([0-9a-f]{40,})",
    "JSON Web Token": r"eyJ(?:(?!eyJ)[\w-]){8,}+\.(?:eyJ[\w-]{4,8192}+|[\w-]{0,1024}+\.[\w-]{8,64}+)"
    r"\.([\w-]{16,})",
}

# The header alone is how people write about keys. The match takes in the body, so that allowing one key
# does not allow the next.
_PRIVATE_KEY = re.compile(
    r"(?:BEGIN [A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)? ?-{0,5}|PuTTY-User-Key-File-\d: [\w-]{1,40})"
    r"(?:[\s\"'`+,>#*]|\\{1,2}[nr]|(?:Proc-Type|DEK-Info): [\w,-]{1,100}+"
    r"|[A-Z][A-Za-z-]{2,20}+: [^\n\\]{0,100}+){0,100}+"
    r"([A-Za-z0-9+/]{20,}+)(?:[A-Za-z0-9+/=\s\\\"',>#]|-(?=Lines)|:(?<=Lines:))*+"
)
_SHORTEST_REST = 24
_COMPILED = [(rule, re.compile(pattern, re.A)) for rule, pattern in _FORMATS.items()]
_WORD = re.compile(r"[a-z]{0,15}\d{0,4}|[A-Z]{1,15}|[A-Z]?[a-z]{2,15}(?:[A-Z][a-z]{2,15})*")


def detect(text: str) -> list[Span]:
    """Each credential, in order. At one start, the longest comes first."""
    if not text:
        return []
    context = Context(text)
    spans = [*_by_library(text), *_by_format(text), *labelled.find(context)]
    # Where a general rule sees a value that another rule has found, the other's name and extent stand.
    taken = bytearray(len(text))
    for start, end, _ in spans:
        taken[start:end] = b"\1" * (end - start)
    for start, end, rule in (*generated.find(context), *passwords.find(context)):
        if taken.count(0, start, end) >= min(_SHORTEST_REST, end - start):
            taken[start:end] = b"\1" * (end - start)
            spans.append((start, end, rule))
    found = (span for span in spans if not is_documented_example(text[span[0] : span[1]]))
    return sorted(found, key=lambda span: (span[0], -span[1]))


def _by_library(text: str) -> Iterator[Span]:
    for start, end, rule in detect_secrets_patches.find(text):
        if rule == "Twilio key" and text.startswith("AC", start):
            continue  # An account's id.
        if not is_masked(text[start:end].rpartition("/")[2]) and not _is_name(text[start:end]):
            yield start, end, rule


def _by_format(text: str) -> Iterator[Span]:
    for rule, pattern in _COMPILED:
        for match in pattern.finditer(text):
            body = match[match.lastindex or 0]
            if not is_masked(body) and not _is_name(body):
                yield *match.span(), rule
    for match in _PRIVATE_KEY.finditer(text):
        if not is_masked(match[1]):
            yield *match.span(), "private key"


def _is_name(value: str) -> bool:
    """Whether the value is words joined into an identifier, with nothing generated among them."""
    parts = re.split(r"[_.-]", value)
    return len(parts) >= 2 and all(_WORD.fullmatch(part) for part in parts)
