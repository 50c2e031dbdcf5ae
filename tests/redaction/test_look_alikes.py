"""What only looks like a secret stays readable, and is not remembered."""

import json

import pytest
from situations import cases, exported, forms, is_held, on_disk, play, played, prompt, read, sh, start

# These look like the above, and are evidence.
KEPT = {
    "git rev-parse": ("hex40", sh("git rev-parse HEAD", "<S>")),
    "git merge-base": ("hex40", sh("git merge-base main fix/token-refresh", "<S>")),
    "git log of a secrets file": ("hex40", sh("git log -1 --format=%H -- src/secrets.ts", "<S>")),
    "uuidgen": ("uuid", sh("uuidgen", "<S>")),
    "sha256sum": ("hex64", sh("sha256sum dist/shop.tar.gz", "<S>  dist/shop.tar.gz")),
    "sha256sum of .env": ("hex64", sh("sha256sum .env", "<S>  .env")),
    "docker run": ("hex64", sh("docker run -d --env-file .env shop", "<S>")),
    "printenv of a build id": ("uuid", sh("printenv BUILD_ID", "<S>")),
    "kubectl uid": ("uuid", sh("kubectl get pod api -o jsonpath='{.metadata.uid}'", "<S>")),
    "a Secret's uid": ("uuid", sh("kubectl get secret db -o yaml",
                                  "apiVersion: v1\ndata: {}\nkind: Secret\nmetadata:\n  name: db\n  uid: <S>")),
    "a reply to a call with a token": ("hex32", sh('curl -s -H "X-Api-Key: $API_KEY" https://api.shop.example/build',
                                                   "<S>")),
    "cat of a revision": ("hex40", sh("cat REVISION", "<S>")),
    "Read of a git ref": ("hex40", read(".git/refs/heads/fix-token", "<S>\n")),
    "a public key": ("base64", read("/etc/wireguard/publickey", "<S>\n")),
    "wg pubkey": ("base64", sh("wg pubkey < privatekey", "<S>")),
    "a commit in .env": ("hex40", read(".env", "GIT_COMMIT=<S>\n")),
    "a commit in a prompt": ("hex40", prompt("revert <S>")),
    "a request id in a prompt": ("uuid", prompt("why did request <S> fail with an invalid token?")),
    "an exported commit": ("hex40", exported("CI_COMMIT_SHA"), sh("git log -1 --format=%H", "<S>")),
    "an exported session id": ("uuid", exported("TERM_SESSION_ID"), sh("tail -n1 app.log", "terminal <S> attached")),
    "a version of a secret": ("uuid", sh("aws secretsmanager describe-secret --secret-id prod/mail",
                                         '{"Name": "prod/mail", "VersionIdsToStages": {"<S>": ["AWSCURRENT"]}}')),
}

# These are named like secrets by chance. Remembering one blacks it out of every later session.
POISON = {
    "a branch": ("hex40", sh("git for-each-ref --format='%(refname:short): %(objectname)'", "fix/refresh-token: <S>")),
    "a branch about passwords": ("hex40", read("heads.json", '{"feature/reset-password": "<S>"}')),
    "a manifest of hashes": ("hex32", read("dist/manifest.json", '{"js/token.js": "<S>"}')),
    "a contract's address": ("address", read("deployments.json", '{"token": "<S>"}')),
}

# Ordinary files, in which nothing is to be rotated.
TEXTS = {
    "locales/es.json": '{"password": "Contraseña", "newPassword": "Nueva contraseña", "apiKey": "Clave API"\n}\n',
    "src/i18n/ru.ts": 'export default {\n  forgotPassword: "Забыли пароль?",\n  showPassword: "Показать пароль",\n};\n',
    "config/locales/nl.yml": 'nl:\n  password: "Wachtwoord"\n  current_password: "Huidig wachtwoord"\n',
    "auth/session.py": 'def remember(request, backend):\n    request.session[BACKEND_SESSION_KEY] = backend\n',
}

KEPT |= {
    "a commit beside a variable": ("hex40", sh("echo ${API_KEY:+set}; git rev-parse HEAD", "set\n<S>")),
    "a commit beside .env": ("hex40", sh("cat .env && git rev-parse HEAD", "PORT=3000\n<S>")),
    "a checksum of a key": ("hex32", sh("echo $API_KEY | md5sum", "<S>  -")),
    "a commit found by its subject": ("hex40", sh("git log --format='%H %s' | grep token | cut -d' ' -f1", "<S>")),
    "jq of an id": ("uuid", sh("jq -r .client_id credentials.json", "<S>")),
    "a secret's id": ("hex32", sh("az keyvault secret show --name db --query id -o tsv", "<S>")),
    "a new Docker secret's id": ("alnum", sh("docker secret create db db.txt", "<S>")),
    "a test about tokens": ("alnum", sh("go test -run TestGetToken ./auth", "<S>")),
    "a search for a word": ("alnum", sh("grep -rh token src", "<S>")),
    "an account in .env": ("hex32", read(".env", "CLOUDFLARE_ACCOUNT_ID=<S>\n")),
    "a public value in .env": ("alnum", read(".env", "NEXT_PUBLIC_SITE=<S>\n")),
    "a path in .env": ("alnum", read(".env", "UPLOADS=/srv/uploads/<S>/files\n")),
    "an id in an env file on disk": ("uuid", on_disk(".env", "TENANT=<S>\n"), start(), sh("./whoami", "<S>")),
    "a hash in a file about tokens": ("hex40", read("src/token.ts", "// from <S>\n")),
    "a trace in a prompt": ("hex32", prompt("look up <S> in the logs")),
    "a customer in a prompt": ("upper", prompt("refund cus_<S> please")),
    "a link in a prompt": ("alnum", prompt("read https://docs.example/d/<S>/edit")),
    "a file in a prompt": ("alnum", prompt("open dist/<S>.js")),
    "a name with a UUID in a prompt": ("uuid", prompt("compare 2026-01-23-<S> with it")),
    "pasted JSON": ("alnum", prompt('{"name": "etag", "value": "<S>"}')),
    "a checksum in a prompt": ("hex32", prompt("the md5 should be <S>")),
    "a commit in a comment of .env": ("hex40", read(".env", "# generated from commit <S>\n")),
    "a folder in a prompt": ("alnum", prompt("it made tmp.<S>/.git/ and stopped")),
    "a build in a prompt": ("alnum", prompt("build <S> failed")),
}
POISON |= {
    "a remote branch": ("hex40", sh("./heads", "origin/chore/rotate-api-key: <S>")),
    "a source file": ("hex64", read("sums.json", '{"secret.py": "<S>"}')),
}
TEXTS |= {
    "web/form.js": "exports.errors = { shortPassword: 'Too short', password: 'Mot de passe' };\n",
    "web/de.json": '{"password": "Passwort", "apiKey": "API-Schlüssel"}\n',
    "app/labels.py": 'FIELDS = {"password": "パスワード", "token": "Jeton"}\n',
    "messages_fi.properties": "password=Salasana\nlogin.password=Anna salasanasi\n",
    "api/client.go": "cfg := Config{\n\tPassword: supplied,\n}\nc.password = entered\n",
    ".github/workflows/ci.yml": "run: |\n  psql -h db\npassword: ${{ secrets.DB }}\n",
    "docs/auth.md": "Send `Authorization: Basic base64(user:token)`.\n",
    "out/go-test.log": "    --- PASS: TestCart/total_over_500_ships_free (0.00s)\n--- PASS: TestZZDump2 (0.1s)\n",
    "out/check.log": "PASS: test_http2_408_retry\nPASS src/v2/x509.test.js\n",
}


@cases(kept=KEPT)
def test_a_look_alike_is_kept(home, shape, steps):
    value = played(home, shape, steps)
    assert home.json("secrets") == []
    for mark, form in forms(value).items():
        assert mark not in json.dumps(steps) or form.encode() in home.log().read_bytes()


@cases(id=POISON)
def test_an_id_named_like_a_secret_does_not_black_out_later_calls(home, shape, steps):
    value = played(home, shape, steps)
    play(home, [sh("grep -rl <S> .", "deploy.log")], value, session="later")
    assert value.encode() in home.log("later").read_bytes()
    assert not is_held(home, f"curl -s https://api.shop.example/items/{value}")


@pytest.mark.parametrize("path", TEXTS)
def test_labels_test_names_and_code_are_not_secrets(home, path):
    played(home, "alnum", [read(path, TEXTS[path])])
    assert home.records()[-1]["body"]["output"]["file"]["content"] == TEXTS[path]
