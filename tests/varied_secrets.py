"""Secrets as notes might hold them, and harmless texts that resemble them. All are model-written.

The screen's general rules were tuned on these. `<p>` is a password, `<u>` a UUID, and `¶` a new line;
`fake_secrets.fill` explains the rest.
"""

import random
import re

import fake_secrets

_WORDS = ("walrus", "lantern", "copper", "meadow", "harbor", "pickle", "sommer", "tiger", "velvet", "orbit")

_SECRETS = """
Staging uses {a40} for now.
Paste {u43} when the CLI asks.
The vendor sent us zq_{a24} on Monday.
Use acme_live_{h32} against production.
Billing wants tok-<u> in the header.
The key for the build server is {h40}.
I rotated the deploy token to {h40} yesterday.
{a32} is the API key for the weather service.
{h64}  # webhook signing secret
curl -H "Authorization: Token {h40}" https://api.shop.test/v1/me
curl -H "PRIVATE-TOKEN: {u20}" https://git.shop.test/api
curl -H 'Ocp-Apim-Subscription-Key: {h32}' https://a.shop.test
curl -u {a32}: https://api.shop.test/charges
RPC endpoint: https://mainnet.chain.test/v3/{h32}
wss://eth.node.test/v2/{u32}
Alerts go to https://hooks.chat.test/hooks/{n26}
POST to https://auto.shop.test/webhook/<u> to redeploy.
https://maps.shop.test/tiles?style=dark&apikey={h32}
https://files.shop.test/a.zip?X-Amz-Expires=600&X-Amz-Signature={h64}
https://cal.shop.test/feeds/private-{h32}/basic.ics
https://{h32}@o1234.ingest.errors.test/55
Cookie: connect.sid=s%3A{a32}.{a43}
Set-Cookie: session={u48}; HttpOnly
client = Client("AC-east", "{a32}")
new Pusher({ appId: "1234", secret: "{h20}" })
encryption:¶  key: {b43}=
ENCRYPTION_KEY={h64}
kubectl create secret generic db --from-literal=password=<p>
kubeadm join 10.0.0.1:6443 --token {n6}.{n16}
data:¶  password: {b22}==
Unseal Key 1: {b44}
The licence key is {C5}-{C5}-{C5}-{C5}-{C5}.
2FA seed: {C32}
Recovery codes: {n5}-{n5}-{n5}-{n5}
<key>ApiKey</key>¶<string>{h32}</string>
## Admin token¶¶{h48}
| Service | Key |¶|---|---|¶| search | {h32} |
vault login {a24}
./upload --api-key <u>
export SEARCH_ADMIN={a32}
echo {a36} | gh auth login --with-token
Der API-Schlüssel lautet {h32}.
Токен бота: {h40}
APIキーは{h32}です
Das Passwort für die Datenbank lautet <p>.
La contraseña del servidor de pruebas es <p>
A senha do banco é <p>
Le mot de passe du compte admin : <p>
La password del database è <p>
Het wachtwoord van de testomgeving is <p>
Hasło do bazy to <p>
Пароль от базы — <p>
数据库密码是<p>，不要外传
管理画面のパスワードは <p> です
관리자 비밀번호는 <p> 입니다
Veritabanı şifresi <p>
Mật khẩu là <p>
Kata sandi server adalah <p>
Lösenordet är <p>
डेटाबेस का पासवर्ड <p> है
كلمة المرور هي <p>
echo '<p>' | sudo -S systemctl restart app
echo "<p>" | docker login -u ci --password-stdin
echo "deploy:<p>" | chpasswd
printf '%s' '<p>' | kinit ops
sudo -S apt update <<< '<p>'
htpasswd -b .htpasswd ops <p>
ldapsearch -x -D cn=admin -w <p>
sqlcmd -S db -U sa -P '<p>'
mongosh -u root -p <p>
smbclient //nas/share -U ops%<p>
keytool -list -storepass <p>
7z x -p<p> backup.7z
ALTER ROLE app WITH ENCRYPTED PASSWORD '<p>';
<p> is the password for the jump host.
The password on the shared laptop changed last week and is now <p>.
Grafana login is admin / <p>
creds: ops:<p>
user: ops, pass: <p>
wifi: Office5G / <p>
The zip is protected with the password <p>
pw for staging db -> <p>
conn = connect("db", "app", "<p>")
smtp.login("ops@shop.test", "<p>")
redis-cli AUTH <p>
amqp://app:<p>@mq:5672/
The passphrase is <w>-<w>-<w>-<w>
Das Passwort ist <w>-<w>-<w>-<w>
App password: {l4} {l4} {l4} {l4}
The PIN for the signing card is {d8}
snmp-server community <p> RO
Mailer creds are in 1Password but for quick tests: {a28}
Set the header X-Shop-Auth to {h32} or you get a 403.
The bot authenticates with {u45}
Grafana service account: {a32}_{h8}
SENTRY_DSN=https://{h32}@sentry.shop.test/4
Algolia admin: {h32}
Use `{h40}` as the bearer for the metrics API.
Signing secret for the webhook (rotated in March): {h64}
Master key, in case the vault is sealed: {b43}=
token for the staging cluster is¶{u60}
{"access_token":"{u50}","expires_in":3600}
{"refresh":"{h64}","user":"ops"}
headers = {"x-functions-key": "{u54}=="}
const JWT_SIGNING = "{h64}";
private static final String AES = "{b22}==";
let client = Client::new("{a36}");
openai.api_key = '{a48}'
Fernet(b'{u43}=')
terraform apply -var="do_token={h64}"
helm install x --set auth.rootPassword=<p>
docker run -e MYSQL_ROOT_PASSWORD=<p> mysql
ngrok config add-authtoken {a27}_{a21}
cloudflared tunnel run --token {a140}
wandb login {h40}
./config.sh --url https://git.shop.test --token {C29}
https://hc-ping.test/<u>
https://api.telegram.test/bot{d10}:{u35}/getMe
https://shop.test/reset-password/{u43}
https://app.shop.test/invite?t={a32}
https://ci.shop.test/job/x/build?token={n16}
https://outlook.shop.test/webhookb2/<u>@<u>/IncomingWebhook/{h32}/<u>
rtmp://live.shop.test/app/live_{d9}_{a30}
Stream key: {n4}-{n4}-{n4}-{n4}-{n4}
jdbc:postgresql://db/app?user=app&password=<p>
DefaultEndpointsProtocol=https;SharedAccessSignature={b44}
xq7_prod_{n32}
The value is wk_{h40}, don't share it.
NX{a38}
Access: key id {C20}, secret {b40}
client id {n20} and client secret {n40}
APP_ID={d8}¶APP_SECRET={h32}
- api key¶  - prod: {h32}
Keys:¶- staging: {a32}¶- prod: {a32}
The root account on the NAS uses <p>.
ssh in as deploy with <p>
Log in to the admin panel with ops and <p>
Username: ops¶Password: <p>
Benutzer ops, Kennwort <p>
Il faut utiliser le mot de passe « <p> » pour la recette.
El usuario es admin y la clave es <p>
Пароль: <p>
пароль администратора теперь <p>
密码：<p>
测试环境的登录密码改成了 <p>
DBのパスワードを<p>に変更した
Heslo k databázi je <p>
Salasana on <p>
Mật khẩu wifi: <p>
รหัสผ่านคือ <p>
echo <p> | sudo -S reboot
echo -n "<p>" | gpg --batch --passphrase-fd 0 -d a.gpg
echo "<p>" | cryptsetup luksOpen /dev/sda1 data
yes <p> | passwd ops
echo '<p>' | vncpasswd -f
echo "<p>" | openconnect --passwd-on-stdin vpn.shop.test
expect "assword:" { send "<p>\\r" }
unzip -P <p> dump.zip
net user ops <p> /add
nmcli dev wifi connect Office password <p>
wget --user ops --password <p> https://x.test
rabbitmqctl add_user app <p>
xfreerdp /u:ops /p:<p> /v:host
ansible_become_pass: <p>
The keystore opens with <p>.
I set the postgres password to "<w> <w> <w> <w>".
BASIC_AUTH=ops:<p>
mnemonic: <w> <w> <w> <w> <w> <w> <w> <w> <w> <w> <w> <w>
TOTP secret {C16}
PresharedKey = {b43}=
tls-auth key is {h128}
To call the partner API you need {a36}; ask Dana before rotating.
The staging stack reads MAILER={h32}-{h8}-{h8} from the env.
Prod Meilisearch master key = {a20}
We hard-coded "{u32}" as the HMAC in tests/conftest.py and prod.
Temporary workaround: pass `--auth {h48}` to the uploader.
Auth header value for the legacy gateway: {b32}
session_secret: {h128}
  - SECRET_KEY_BASE={h64}
api-key: "{h8}-{h4}-{h4}-{h4}-{h12}"
https://api.example.com/v2/data?appid={h32}&q=Paris
https://example.com/feed.xml?auth={a24}
https://hooks.example.com/catch/{d7}/{n20}/
https://example.com/api/push/{a32}?status=up
https://oauth2:{u26}@git.example.com/a.git
https://storage.example.com/dl/{u48}/backup.tar
lk_{n40} works for both regions.
nb-prod-{a44}
ZX-{H32}
My personal access token ({a40}) expires in May.
New token after the incident → {h40}
Token (read-only): {n24}
The shared secret between the two services is {a18}
Bearer {n32}
grpcurl -H "api-token: <u>" host:443 list
mc alias set local http://minio:9000 admin {a24}
aws_session_token={b200}
k3s join with K10{h64}::server:{h32}
consul encrypt = "{b43}="
AUTH_KEY', '{a20}!#{a20}%^{a20}'
django secret is "{n10}!{n8}@{n12}#{n9}$+{n8}"
SECRET_KEY="{n10}({n8}@{n12}={n9})+{n8}"
The DB password got reset; it's <p> now.
Password (staging only): <p>
| db | app | <p> |  <- password
use <p> when it prompts for a password
sudo password on the Pi: <p>
Das WLAN-Passwort ist <p>
Das Datenbankpasswort wurde auf <p> geändert.
Nova senha do Jenkins: <p>
Nuova password per l'utente deploy: <p>
Parola: <p>
Пароль для пользователя deploy — <p>.
服务器 root 密码为 <p>。
비밀번호: <p>
Ο κωδικός πρόσβασης είναι <p>
Wachtwoord = <p>
echo '<p>' | helm registry login -u ci --password-stdin r.example.com
printf '<p>\\n<p>\\n' | smbpasswd -s -a ops
echo <p> | su -c id
echo "<p>" | ansible-vault view --vault-password-file /dev/stdin a.yml
mysqldump -uroot -p<p> shop
openssl enc -aes-256-cbc -k <p> -in a
ftp://ops:<p>@files.example.com
DB_PASS: <p>
"pwd": "<p>"
password <p>
The admin passphrase is <w>.<w>.<w>.<w>
La contraseña es <w>_<w>_{d2}
Mot de passe : <w>-<w>-<w>
The password is <w>{d1}
"""

_LOOK_ALIKES = """
Fixed token refresh in {h40}.
The password reset bug came in with {h40}
Reverted {h40} because auth broke.
{h40} Rotate the API key on startup
uses: actions/checkout@{h40} # v4
image: shop/api@sha256:{h64}
"integrity": "sha512-{b86}=="
golang.org/x/text v0.14.0 h1:{b43}=
{h64}  app-1.2.tar.gz
{h32}  app-1.2.tar.gz
ETag: "{h32}"
arn:aws:secretsmanager:eu-west-1:{d12}:secret:prod/db-{a6}
arn:aws:kms:eu-west-1:{d12}:key/<u>
The KMS key id is <u>.
ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI{b43} ops@laptop
Host key fingerprint is SHA256:{b43}
PublicKey = {b43}=
-----BEGIN CERTIFICATE-----¶MII{b61}¶{b64}¶{b20}==¶-----END CERTIFICATE-----
Releases are signed with GPG key {H40}.
gpg --recv-keys {H16}
STRIPE_PUBLISHABLE_KEY=pk^_live_{a24}
The customer is cus_{a14} and the charge ch_{a24}.
Stuck on price_{a24} since Monday.
Request req_{a24} failed with a 500.
The call toolu_01{a22} never returned.
chatcmpl-{a29} was cut short.
X-Request-Id: <u>
traceparent: 00-{h32}-{h16}-01
Trace {h32} shows the slow auth call.
AZURE_TENANT_ID=<u>
client_id: {a32}
Idempotency-Key: <u>
nextPageToken: {u40}
originSessionId: <u>
Resume with claude --resume <u>
Work is on claude/fix-token-refresh-01{a22}
https://docs.google.com/document/d/1{u43}/edit
https://www.notion.so/shop/Key-rotation-{h32}
https://gist.github.com/ops/{h32}
https://github.com/shop/auth/blob/{h40}/token.py#L10
https://www.youtube.com/watch?v={u11}&list=PL{u32}
https://www.figma.com/design/{a22}/Login
https://open.spotify.com/track/{a22}
Pod auth-service-{h10}-{n5} keeps restarting.
/nix/store/{n32}-openssl-3.0.13/bin
/var/folders/x1/{n30}/T/build
dist/assets/auth.{h20}.js
The contract is at 0x{h40}.
Token contract: 0x{h40}
ObjectId("{h24}")
The hash of the password is $2b$12${a53}
<img src="data:image/png;base64,{b120}">
<script nonce="{a24}">
google-site-verification={u43}
AWS_ACCESS_KEY_ID=AK^IAIOSFODNN7EXAMPLE
aws_secret_access_key = wJalrXUtnFEMI/K7MDENG/bPxRfiCY^EXAMPLEKEY
The test user's password is password123.
POSTGRES_PASSWORD=secret123
mutation SignIn(¶  $email: String!¶  $password: String!¶)
  "LedgerProgram1111111111111111111111111111111",  // wrapped token¶  "FeeSchedule1111111111111111"
Passwords are hashed with PBKDF2-HMAC-SHA256 since Django42.
The password for deploy2024 is in the vault.
Password rules follow NIST SP800-63B and ISO27001.
The password prompt hangs on Windows11 and Ubuntu2204.
Das Passwort liegt im Tresor unter prod-db-2024.
La contraseña debe tener 12 caracteres y usar SHA-256.
密码使用bcrypt加密，见AuthServiceV2
echo "$DB_PASSWORD" | docker login --password-stdin registry01
The secret is named prod-api-key-2024-rotation.
token = createOAuth2PKCEVerifierForS256Challenge()
TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256 is the key exchange.
key: v2-deps-linux-x64-{h40}
mkdir -p build2024 && ssh -p 2222 ops@host01
| Commit | Fixes |¶|---|---|¶| {h40} | token leak |
The migration is {h12}_add_api_keys.py
Login fails for jsmith1987 on Safari17.
Bisected to {h40}; the token parser changed there.
The auth fix is {h40}.
Key finding: {h40} introduced the leak.
Last good: {h40}, first bad: {h40}
git cherry-pick {h40}
Secret scanning was added in {h12}.
rev = "{h40}"
--hash=sha256:{h64}
narHash = "sha256-{b43}="
checksum = "{h64}"
The MD5 of the dump is {h32}.
Container {h64} exited 137.
Datadog monitor <u> pages too often.
The dashboard uid is {a14}.
Cloudflare zone {h32}, account {h32}
database_id = "<u>"
The Notion database is {h32}.
Sentry event {h32} has the stack.
Subscription: <u>
API key id: <u> (the value is in Vault)
The token lives in Key Vault at https://kv.vault.azure.test/secrets/api/{h32}
Clerk user user_2{a26} can't log in.
The assistant is asst_{a24}; vector store vs_{a24}.
Stripe webhook endpoint we_{a24} is disabled.
evt_{a24} was delivered twice.
Vercel dpl_{a28} is the last good one, project prj_{a28}.
Slack channel C0{C9}, thread {d10}.{d6}
Twilio account AC{h32}
i-0{h16} in subnet-0{h16}
CloudFront distribution E{C13}
Firebase uid {a28}
Firestore doc orders/{a20}
Sheet: 1{u43}
NEXT_PUBLIC_POSTHOG_KEY=ph^c_{a43}
{d12}-{n32}.apps.googleusercontent.com
recipient: age1{n58}
The WireGuard peer's public key is {b43}=
VAPID public key: B{u86}
k=rsa; p=MIGfMA0GCSqGSIb3DQEBAQUAA4GNADCBiQKBgQ{b120}
pin-sha256="{b43}="
script-src 'sha256-{b43}='
"kid": "{u43}"
tx 0x{h64}
ipfs://Qm{a44}
magnet:?xt=urn:btih:{h40}
x-amz-request-id: {C16}¶x-amz-id-2: {b75}=
cf-ray: {h16}-AMS
Message-ID: <{a40}@mail.shop.test>
------WebKitFormBoundary{a16}
Change-Id: I{h40}
/tmp/pytest-{a8}/test_token_refresh0
~/.cache/pip/wheels/ab/cd/{h56}/x.whl
target/debug/deps/auth-{h16}
class="css-{n7} Button_primary__{a5}"
_ZN4core3fmt9Formatter9write_str17h{h16}E
Cursor: eyJpZCI6MTIzNDUsIm9yZGVyIjoiYXNjIn0=
export GITHUB_TOKEN=gh^p_XXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXX
API_KEY=your_api_key_here_1234567890
password: ENC[AES256_GCM,data:{b20},type:str]
password = get_password_v2(user_id)
The password field accepts UTF-8 since v2.14.0-rc1.
Password hashing moved to Argon2id in PR-4821.
Never use a password like Password1! or qwerty123.
The password is stored in SSM under /prod/db/password2.
Password login broke in OpenSSH_9.6p1 on RHEL9.
The password reset mail uses template reset_v2024.
Passwort-Reset funktioniert seit Release2024 nicht.
Le mot de passe est dans Bitwarden (dossier Infra2024).
パスワードはAWS Secrets Managerのprod-db01に保存
Пароль хранится в KeePassXC2.
Login uses Auth0 with OAuth2Client and X509Certificate2.
cat pw.txt | sudo -S systemctl restart nginx01
The login test TestLogin2FAWithTOTP is flaky on arm64v8.
Set the token limit to 128000 for claude-3-5-sonnet-20241022.
Seed 8675309123456789 reproduces it.
The key is user:{d6}:session:<u>
Redis key sess:{a24} expires after a day.
Feature flag key: checkout-v2-2024-q3-rollout
The alphabet is ABCDEFGHJKLMNPQRSTUVWXYZ23456789
CVE-2024-3094 and GHSA-{n4}-{n4}-{n4} affect the token code.
Deployed {h40} to staging; the secret store was untouched.
Token refresh regression: {h40}..{h40}
The API key check was removed by commit {h40}.
Image shop/auth:{h40} is live.
The lock file pins it to {h40}.
Snapshot <u> is the last good backup.
The failing row has primary key <u>.
Correlation: <u>
Error ref {a20} from the payment gateway.
The Sheets file is 1{u43}.
Job ID {a26} stalled.
Terraform state lineage <u>
LINEAR_TEAM=<u>
OAuth app client ID is {n32}
App Insights instrumentation id <u>
The recaptcha site key is 6L{u38}
Mapbox public token pk^.eyJ1{a60}.{u22}
ssh-rsa AAAAB3NzaC1yc2EAAAADAQABAAABAQ{b200} ci
minisign public key: RW{b54}
Key fingerprint = {H4} {H4} {H4} {H4} {H4}  {H4} {H4} {H4} {H4} {H4}
Cert thumbprint {H40}
sha256sum gives {h64}
Content-MD5: {b22}==
https://github.com/shop/api/pull/12/files#diff-{h64}
https://drive.google.com/drive/folders/1{u32}
https://miro.com/app/board/{a11}=/
https://shop.sentry.io/issues/{d10}/events/{h32}/
https://www.loom.com/share/{h32}
https://example.com/a?utm_source=x&fbclid={u60}
https://app.example.com/orders/<u>/edit
https://cdn.example.com/img/{h32}.png
s3://shop-logs/2024/{a24}.json.gz
k8s secret default-token-{n5} is mounted.
secretName: tls-cert-{h10}
ULID 01{C24} sorts first.
run wf_{a26} timed out
The Solana mint is {a44}.
BTC address bc1q{n38}
pip install x --hash sha256:{h64}
base64 of the greeting is SGVsbG8sIHdvcmxkISBUaGlzIGlzIGEgdGVzdC4=
TOKEN=abcdef1234567890abcdef1234567890
api_key = "sk-xxxxxxxxxxxxxxxxxxxxxxxx"
Authorization: Bearer eyJhbGciOi...
password: "{{ vault_db_password }}"
The default password is admin123; change it.
Password must be 12-64 chars and not P@ssw0rd.
Passwords expire after 90days per SOC2-CC6.1.
The password page uses React18 and zxcvbn4.
Password reset shipped in sprint42.
Ask ops for the password (ticket OPS-20431).
Das Passwort steht in der Datei secrets.prod.yml.
A senha expira em 2025-03-01.
密码重置功能在 v2.3.1 修复
echo "hello2024" | sha256sum
echo $PW | sudo -S true
ssh deploy@build-runner-03 with your account.
The service account is ci-deployer@shop-123456.iam.gserviceaccount.com
Login page crashes on iPhone15 and Pixel8Pro.
The key class is X509EncodedKeySpecV2Impl.
secret_key = settings.AWS_S3_SECRET_V2
"""


def _password(chance: random.Random) -> str:
    word, other = chance.sample(_WORDS, 2)
    leet = word.title().translate(str.maketrans("aeoi", "4301"))
    shapes = (f"{word.title()}{{d4}}!", f"{word}{{d4}}", f"{leet}&{other}{{d1}}", "{a14}", "{a6}#{a5}{d1}")
    return chance.choice(
        (*shapes, f"{word.title()}-{other.title()}-{{d2}}", f"{word.title()}{other.title()}{{d2}}")
    )


def made(forms: str, seed: int) -> list[tuple[str, str]]:
    """Each line of `forms`, and a text made from it."""
    chance = random.Random(seed)
    fake_secrets.reseed(seed)

    def text(form: str) -> str:
        form = form.replace("<p>", _password(chance)).replace("<u>", "{h8}-{h4}-{h4}-{h4}-{h12}")
        return fake_secrets.fill(re.sub("<w>", lambda _: chance.choice(_WORDS), form)).replace("¶", "\n")

    return [(form, text(form)) for form in forms.strip("\n").split("\n")]


def secrets(seed: int) -> list[tuple[str, str]]:
    return made(_SECRETS, seed)


def look_alikes(seed: int) -> list[tuple[str, str]]:
    return made(_LOOK_ALIKES, seed)
