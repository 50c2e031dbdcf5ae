"""More kinds than common_cases has, in the same settings. Model-labelled; every value is generated."""

import base64
import string

from redaction_cases.common_cases import ALNUM, BASE32, DIGITS, HEX, SLOT, STD64, URL64, _armor, _cases

TOKENS = {  # prefix -> length and alphabet of what follows
    "xai-": (80, ALNUM), "pplx-": (48, ALNUM), "r8_": (37, ALNUM), "nvapi-": (64, URL64), "sk-": (32, HEX),
    "lsv2_pt_": (32, HEX), "ghu_": (36, ALNUM), "glrt-": (20, URL64), "xoxp-1234567-": (32, HEX), "ASIA": (16, BASE32),
    "GOCSPX-": (28, URL64), "1//0": (99, URL64), "rk_live_": (24, ALNUM), "sk_test_": (24, ALNUM), "shpat_": (32, HEX),
    "sq0atp-": (22, URL64), "rubygems_": (48, HEX), "key-": (32, HEX), "ATATT3xFfGF0": (170, URL64), "dapi": (32, HEX),
    "lin_api_": (40, ALNUM), "ntn_": (46, ALNUM), "secret_": (43, ALNUM), "figd_": (40, URL64), "PMAK-": (59, HEX),
    "glsa_": (41, ALNUM), "sntryu_": (64, HEX), "NRAK-": (27, BASE32), "dp.st.dev.": (43, ALNUM), "pul-": (40, HEX),
    "pscale_pw_": (43, URL64), "tskey-auth-": (45, ALNUM), "nfp_": (36, ALNUM), "SK": (32, HEX), "re_": (33, ALNUM),
    "abc8Q~": (34, URL64), "abcdefgh123456.atlasv1.": (67, ALNUM), "$2b$12$": (53, ALNUM), "AVNS_": (19, ALNUM),
}

PASSWORDS = [
    'dbPassword := "<@>"', ":password => '<@>'", "define('DB_PASSWORD', '<@>');", "$db_pass = '<@>';",
    "ENV ADMIN_PASSWORD <@>", "ARG DB_PASSWORD=<@>", 'master_password = "<@>"', "spring.datasource.password=<@>",
    'variable "db_password" {\n  default = "<@>"\n}', '<add key="SmtpPassword" value="<@>" />',
    '<user name="app" password="<@>"/>', "<key>Password</key>\n<string><@></string>", 'ds.setPassword("<@>");',
    'setenv("PGPASSWORD", "<@>", 1);', 'os.environ["DB_PASSWORD"] = "<@>"', 'os.getenv("DB_PASSWORD", "<@>")',
    "- name: DB_PASSWORD\n  value: <@>", '{"name": "DB_PASSWORD", "value": "<@>"}', 'const PASSWORD: &str = "<@>";',
    'var password string = "<@>"', 'char password[] = "<@>";', '#define WIFI_PASSWORD "<@>"', "password = <@>",
    '$env:DB_PASSWORD = "<@>"', "set -x PGPASSWORD <@>", "const pw = process.env.DB_PASSWORD || '<@>';",
    "POSTGRES_PASSWORD: ${DB_PASSWORD:-<@>}", "requirepass <@>", "password: |\n  <@>", 'password = SecretStr("<@>")',
    "Server=db;User Id=sa;Password=<@>;Encrypt=true", "Driver={x};Uid=sa;Pwd=<@>;", "host=db password=<@> dbname=shop",
    "jdbc:mysql://db/shop?user=app&password=<@>&ssl=true", "jdbc:oracle:thin:scott/<@>@db:1521/x",
    "app:<@>@tcp(db:3306)/shop", "mongodb+srv://app:<@>@c0.example/shop", "amqp://app:a%40<@>@mq.example",
    "postgres://app:a#b/<@>@db.example/shop", "CREATE USER app WITH PASSWORD '<@>';",
    "ALTER USER 'app'@'%' IDENTIFIED BY '<@>';", "sshpass -p <@> ssh -p 22 host", "sshpass -p '<@>' scp a b:",
    "redis-cli -h cache -a <@> ping", "docker login -u me -p <@> registry.example", "mysqldump -uroot -p'<@>' shop",
    "openssl pkcs12 -export -passout pass:<@>", "keytool -list -storepass <@>", "sqlcmd -S db -U sa -P <@>",
    "ldapsearch -x -w <@>", "smbclient //h/s -U 'me%<@>'", "echo <@> | sudo -S ls", "htpasswd -bc .htpasswd me <@>",
    "echo '<@>' | docker login -u me --password-stdin", "echo 'root:<@>' | chpasswd", "unzip -P <@> a.zip",
    "curl -s \\\n  --user me:<@> https://example.test", "java -Dtrust.password=<@> -jar a.jar", "7z x -p<@> a.7z",
    'run(["mysql", "-u", "root", "-p<@>"])', 'run(["tool", "--password", "<@>"])', 'get(url, auth=("me", "<@>"))',
    'ConvertTo-SecureString "<@>" -AsPlainText -Force', "The admin password is <@>.", "psk=<@>",
    "kubectl create secret generic db --from-literal=password=<@>", "machine h.example login me password <@>",
    'if password == "<@>":', "az login --service-principal -u app -p <@>", "user=me&pass=<@>&go=1",
]

KEYS = [
    "//registry.example/:_authToken=<@>", "PRIVATE-TOKEN: <@>", "Ocp-Apim-Subscription-Key: <@>", "DD-API-KEY: <@>",
    "Authorization: token <@>", "Proxy-Authorization: Basic <@>", '{"Authorization": "Bearer <@>"}', "API key: <@>",
    "Authorization: <@>", 'req.Header.Set("X-Api-Key", "<@>")', "https://maps.example/api?key=<@>&q=1",
    "https://<@>@git.example/shop.git", "https://<@>:x-oauth-basic@git.example/a", "curl -u <@>: https://a.example",
    "https://b.example/o?X-Amz-Signature=<@>", "next=%2Fcb%3Faccess_token%3D<@>", "MAILGUN_KEY=<@>", "apikey: <@>",
    "AWS Secret Access Key [None]: <@>", "aws configure set aws_secret_access_key <@>", "secret_key_base: <@>",
    "kubectl create secret generic db --from-literal=url=<@>", "vault login -no-print <@>",
    "gh secret set DEPLOY --body <@>", "curl -b 'session=<@>' https://a.example", "API_KEY_PROD=<@>",
    'val apiKey =\n    "<@>"', '<string name="maps_api_key"><@></string>', "client_token    <@>", "| api key | <@> |",
    "SharedAccessKeyName=root;SharedAccessKey=<@>", "**API key:** `<@>`", '"tokens": ["<@>"]', "GH_PAT=<@>",
    '{"kty":"oct","k":"<@>"}', "api_key: !!str <@>", "PrivateKey = <@>=", "Authorization: Bearer%20<@>",
    "GIT_TOKEN=<@>", "PROJECT_TOKEN=<@>", "S3_KEY=<@>", "VAULT_SECRET_ID=<@>",
]

WEAK = [  # template, password
    ("POSTGRES_PASSWORD=<@>", "swordfish"), ("password: <@>", "swordfish"), ('password = "<@>"', "hunter2"),
    ('"password": "<@>"', "correct horse battery"), ("mysql -p<@>", "letmein"), ("redis://u:<@>@h", "swordfish"),
    ("password: <@>", "Summer2024!"), ("JWT_SECRET=<@>", "keyboardcat"), ("DB_PASSWORD=<@>", "pa$$w&rd;Z!9"),
    ("db_password = <@>", "P@ssw0rd"), ("PIN_PASSWORD=<@>", "902211"), ("secret: '<@>'", "keyboard cat"),
]

PLAIN = """\
token = tokens[index + 1]
token := lexer.NextToken()
endRenderPass2 = vkCmdEndRenderPass2KHR;
PFN_vkCmdEndRenderPass2KHR vkCmdEndRenderPass2KHR = 0;
let token = self.peek()?;
password = getpass.getpass()
password: str | None = None
password: string;
password?: string
  password: hashedPassword,
api_key=os.environ.get(API_KEY_NAME)
client = Client(api_key=api_key, token=self._token)
const { token, secret } = await loadCredentials();
this.accessToken = response.data.access_token;
password = var.db_password
password: !Ref DatabasePassword
password: {{ vault_db_password }}
password: <%= ENV.fetch(:db) %>
API_KEY=<your-api-key>
API_KEY=your_api_key_here
GITHUB_TOKEN=ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
TOKEN=$(cat /run/secrets/token)
TOKEN=`gh auth token`
security fix: run mkdir -p build first
PASSWORD=%DB_PASSWORD%
Password: ********
DB_PASSWORD= make test
PASSWORD_MIN_LENGTH=12
TOKEN_URL=https://auth.example/oauth/token
SSH_AUTH_SOCK=/tmp/ssh-XXk3Jd9/agent.1234
GOOGLE_APPLICATION_CREDENTIALS=/home/dev/keys/service-account.json
TOKENIZERS_PARALLELISM=false
input_tokens: 1234, output_tokens: 567890
token_type: Bearer
id-token: write
secrets: inherit
credentials: same-origin
existingSecret: shop-db-credentials
secretKeyRef: {name: shop-db, key: password}
key: app.kubernetes.io/name
PRIMARY KEY (id), FOREIGN KEY (user_id)
password VARCHAR(255) NOT NULL,
UPDATE users SET password = $1 WHERE id = $2
PasswordAuthentication no
passwd: files systemd
root:x:0:0:root:/root:/bin/bash
--- PASS: TestRefreshToken (0.00s)
PASS src/auth/token.test.ts
pass: 12, fail: 0
bypass=enabled compass=north
Enter password: Access denied for user
Invalid token: expected a string
Use --password to set it, or --token TOKEN
WWW-Authenticate: Bearer realm=api
Set-Cookie: theme=dark; Path=/; Max-Age=3600
src/auth/token.py:42:def refresh(token):
src/secret.c:1207:13: warning: unused variable
mysql -u root -p shop
find /var/lib/mysql -name mysql -print
docker run --name mysql -p3306:3306 mysql:8
docker build --secret id=npmrc,src=.npmrc .
ssh -p 2222 git@host.example
git clone ssh://git@host.example:2222/shop.git
https://registry.example/@scope/name
https://host.example:8443/a/b@2x.png
postgres://user:password@localhost/db
curl -u $USER:$TOKEN https://api.example
risk-assessment-template-for-vendors-2024
sk-learn-pipeline-for-text-classification
re_compile_pattern_with_unicode_flags
ASIAPACIFICREGIONSOUTHEASTZONE
jsonwebtoken@9.0.2 js-tokens@4.0.0
auth-service-7d9f8b6c5d-x2k9p   1/1   Running
key=lambda item: item.created_at
<Row key={item.id} token={token} />
eos_token: <|endoftext|>
-----BEGIN RSA PRIVATE KEY----- starts a PKCS1 file"""

QUOTED = [  # template, what must stay
    ('ACCESS_TOKEN = "<@>"', "access_token"), ('"password": "<@>"', "Enter your password"),
    ('token = "<@>"', "identifier"), ('"js-tokens": "<@>"', "^4.0.0"),
    ('print("password: " + <@> + "!")', "user_input"),
    ('fields = ("password", "<@>")', "username"), ('api_key = os.getenv("<@>")', "OPENAI_API_KEY"),
    ('<input type="password" name="password" placeholder="<@>">', "Secret word"),
    ('{"key": "<@>"}', "user.profile.title"),
    ('auth = f"Bearer <@>"', "{token}"), ('"token": "<@>"', "keyword.operator.js"),
    ('"secret_id": "<@>"', "prod/db/main"),
]


def _secrets(g):
    def pem(label):
        return _armor(label, g.body(600))

    wrapped = base64.b64encode(pem("EC PRIVATE KEY").encode()).decode()
    return {
        "token": {
            **{prefix: (prefix + SLOT, g(*body)) for prefix, body in TOKENS.items()},
            "mailchimp": ("<@>-us14", g(32, HEX)),
            "discord-bot": (f"MTE{g(23)}.{g(6)}.<@>", g(38, URL64)),
            "pem-in-base64": (wrapped[:40] + SLOT, wrapped[40:]),
        },
        "password": {template: (template, g(8) + g(2, DIGITS) + g(6)) for template in PASSWORDS},
        "api-key": {template: (template, g(32, g.choice([ALNUM, HEX]))) for template in KEYS},
        "weak": {template + word: (template, word) for template, word in WEAK},
        "data": {"kubernetes": ("data:\n  DATABASE: <@>\nkind: Secret", g.b64(24)),
                 "presigned": ("https://b.example/o?X-Amz-Signature=<@>&x-id=Get", g(64, HEX)),
                 "seed-phrase": ('mnemonic = "<@>"', " ".join(g(5, string.ascii_lowercase) for _ in range(12)))},
        "key": {
            "putty": (f"PuTTY-User-Key-File-3: ssh-rsa\nPrivate-Lines: 4\n<@>\nPrivate-MAC: {g(64, HEX)}", g.body(170)),
            "encrypted": (_armor("RSA PRIVATE KEY",
                                 f"Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,{g(32, HEX)}\n\n<@>"),
                          g.body(610)),
            "one-line": ("-----BEGIN PRIVATE KEY----- <@> -----END PRIVATE KEY-----", g.b64(48)),
            "no-armour": ("MIIEvQIBADANBgkqhkiG9w0BAQEFAASC" + g(32) + "\n<@>", g.body(480)),
            "short-last-line": (_armor("EC PRIVATE KEY"), g.body(105)),
        },
    }


def _ordinary(g):
    return {
        "text": {line: (SLOT, line) for line in PLAIN.splitlines()},
        "quoted": {template: (template, word) for template, word in QUOTED},
        "id": {template: (template, value) for template, value in {
            '{"key": "<@>"}': g.uuid(), "Idempotency-Key: <@>": g.uuid(), "nextPageToken: <@>": g(32),
            "public_key = <@>": g(43, STD64), "token_hash=<@>": g(64, HEX), "client_id=<@>": g(32, HEX),
            "ETag: <@>": g(32, HEX), "/nix/store/<@>-openssl-3.0/lib": g(32, BASE32).lower(), "key_id: <@>": g.uuid(),
            "Merge branch fix-token <@>": g(40, HEX), "pk_live_<@>": g(24), "dist/auth.<@>.js": g(20, HEX),
            "signingkey = <@>": g(16, HEX).upper(), "apt-key adv --recv-keys <@>": g(40, HEX).upper(),
            "session <@> resumed": g.uuid(), "sessionId=<@>": g.uuid(), "src/auth/token.ts <@>": g(40, HEX),
        }.items()},
    }


def leaks(seed):
    return _cases(seed, _secrets)


def benign(seed):
    return _cases(seed, _ordinary)
