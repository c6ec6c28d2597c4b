"""The words that say what a value is, as parts of patterns. All are in lower case."""

PASSWORD = (
    r"pass(?:word|wd|phrase|wort|code|ord)|kennwort|mots? de passe|\bmdp\b|contrase[ñn]a|\bsenha"
    r"|palavra-passe"
    r"|parola d'ordine|\bparola\b|wachtwoord|l[öo]senord|adgangskode|kodeord|salasana|has[łl]o|\bhesl[oa]"
    r"|jelsz[óa]|lozinka|[şs]ifre(?:si|miz)?\b|kata sandi|kata laluan|m[ậa]t kh[ẩa]u|парол[ьяеіи]м?|κωδικός"
    r"|パスワード|暗証番号|密码|密碼|口令|비밀번호|비번|암호|รหัสผ่าน|पासवर्ड|পাসওয়ার্ড|סיסמ[הת]"
    r"|كلمة (?:المرور|السر|مرور)|رمز عبور|گذرواژه"
)
CREDENTIAL = (
    r"\bsecret id\b|(?:\b|api|auth|access|app|client|priv)(?:secrets?|tokens?|keys?)\b"
    r"|\b(?:credentials?|creds?|auth|authori[sz]ation|authenticat\w+|bearer|cookie|salt|pepper|seed|pass|pwd?"
    r"|psk|pat|sk|tok|sig|signature(?==)|connect sid|hmac|t?otp|jwt|sessionid|session(?==)|sessid"
    r"|jsessionid|phpsessid|private|licen[cs]e"
    r"|login|log in|unseal|refresh(?=\")|sha256(?=~)|(?:web)?hooks?(?=/)|webhook|(?:recovery|backup|access"
    r"|invite|activation) codes?"
    r"|clave|llave|chave|chiave|cl[ée]f?|jeton|secreto|segredo|sleutel|klucz|nyckel|anahtar\w*|kunci"
    r"|kh[óo]a)\b"
    r"|schl[üu]ssel|geheimnis|zugangsdaten|ключ|токен|секрет|キー|トークン|シークレット|鍵|密钥|密鑰|秘钥"
    r"|令牌"
    r"|토큰|키\b|مفتاح|कुंजी"
)
# These name a value as public, however far before it they stand in its sentence.
PUBLIC = (
    r"\b(?:(?:public|pub|publishable|primary|foreign|cache|idempotency|partition|sort|row|object|block|map"
    r"|host"
    r"|site|gpg|pgp|dedupe?|lookup|routing|issue|page|next|continuation|cancellation|anon|ssh|kms|shard"
    r"|verification|pagination|sync|resume|s3|redis|lock|flag) ?(?:key|token)s?(?: token)?"
    r"|key (?:finding|point|change|fix|insight|takeaway|file)s?"
    r"|(?<!connect )sid|ids?|identifiers?|[ug]?uids?|ulid|[ckx]s?uid|nanoid|[ock]id|commits?"
    r"|sha\d*+(?!~)(?:sum)?|md5(?:sum)?|blake\w*"
    r"|hash(?:es|ed)?|digests?|checksums?|fingerprints?|thumbprint|etag|integrity|rev|revision|pubkey|sitekey"
    r"|nonce|cursor|serial|traceparent|arn|h1|verification|certificate authority data)\b"
    r"|коммит|хеш|хэш|идентификатор|コミット|ハッシュ|提交|哈希|커밋|해시|prüfsumme|empreinte|identifiant"
)
# Things that have an id. They explain a value right after them, or one with no other cue in its sentence.
THING = (
    r"\b(?:request|req|trace|span|correlation|session|run|job|build|task|event|message|msg|thread|order"
    r"|invoice"
    r"|customer|user|tenant|org|account|subscription|project|workspace|record|row|object|document|doc|page"
    r"|file"
    r"|folder|bucket|image|layer|container|pod|node|instance|volume|disk|snapshot|cluster|deploy(?:ment)?"
    r"|release"
    r"|version|tag|branch|ref|head|tree|blob|merge[d]?|revert(?:ed)?|cherry|checkout|bisect|pinned|migration"
    r"|transaction|tx|block|address|wallet|contract|program|mint|payment|charge|price|product|plan|zone"
    r"|ticket"
    r"|issue|video|playlist|channel|sheet|spreadsheet|drive|gist|model|dataset|artifact|bundle|chunk|asset"
    r"|cache"
    r"|package|wheel|nix|store|test|fixture|device|extension|certificate|cert|signature|public|slug|name"
    r"|named"
    r"|class|function|method|symbol|variable|table|index|queue|batch|upload|report|error|incident|boundary"
    r"|diff"
    r"|patch|comment|post|item|entry|example|sample|sequence|query|workflow|experiment|flag|board|list|track"
    r"|database|dashboard|monitor|resource|group|team|role|policy|rule|template|form|call|response)(?:e?s)?\b"
)
