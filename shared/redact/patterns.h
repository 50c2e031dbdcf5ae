#pragma once

#include <cstdint>

namespace aftertrace::redact {

/// What a pattern's first group must be, besides matching.
enum class Demand : std::uint8_t {
    Random,   ///< and unless something near the keyword looks random, the pattern is not even compiled
    Literal,  ///< anything but a placeholder
    Mixed,    ///< a literal that is more than words
};

/// An RE2 pattern that is compiled only once one of its keywords is seen, and is run only near that keyword.
struct Pattern {
    char kind[16];
    char keywords[94];  ///< parted by '|'
    Demand demand;
    std::uint16_t reach;  ///< bytes either side of the keyword
    char expression[206];
};

inline constexpr Pattern kPatterns[] = {
    {"webhook", "hooks.slack.com/", Demand::Random, 200,
     R"(hooks\.slack\.com/(?:services|workflows|triggers)/(?:[A-Z0-9]+/){2,3}(\w{16,}))"},
    {"webhook", "/api/webhooks/", Demand::Random, 200, R"(/api/webhooks/\d+/([\w-]{30,}))"},
    {"webhook", "/IncomingWebhook/", Demand::Random, 200, R"(/IncomingWebhook/([\w/-]{32,}))"},
    {"webhook", "hooks.zapier.com/|/bot/v2/hook/|hc-ping.com/|/deploy_hooks/|/build_hooks/", Demand::Random, 200,
     R"((?:/hooks/catch/\d+|/bot/v2/hook|hc-ping\.com|_hooks)/([\w-]{6,}))"},
    {"api-key", "infura.io/|alchemy.com/v2/|quiknode.pro/", Demand::Random, 200,
     R"((?:infura\.io/(?:ws/)?v3|alchemy\.com/v2|quiknode\.pro)/([\w-]{20,}))"},
    {"token", "?code=|&code=", Demand::Random, 400, R"([?&]code=([\w/.=-]{20,}))"},
    {"api-key", "appid=", Demand::Random, 100, R"([?&](?i:appid)=([0-9a-f]{32})\b)"},
    {"aws-secret", "AKIA|ASIA", Demand::Random, 120,
     R"(A[KS]IA[A-Z0-9]{16}["']?[\s,:;|]+["']?([A-Za-z0-9/+]{40})(?:[^\w/+=]|$))"},
    {"telegram-token", ":AA", Demand::Random, 80, R"((\d{6,12}:AA[\w-]{30,}))"},
    {"discord-token", "MTA|MTE|MTI|MTM|MTQ|ODA|ODI|OTA|OTI|NzA", Demand::Random, 100,
     R"(\b([MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,}))"},
    {"mailchimp-key", "-us1|-us2|-us3|-us4|-us5|-us6|-us7|-us8|-us9", Demand::Random, 60,
     R"(\b([0-9a-f]{32}-us\d\d?)\b)"},
    {"twilio-key", "SK0|SK1|SK2|SK3|SK4|SK5|SK6|SK7|SK8|SK9|SKa|SKb|SKc|SKd|SKe|SKf", Demand::Random, 60,
     R"(\b(SK[0-9a-f]{32})\b)"},
    {"azure-secret", "7Q~|8Q~", Demand::Random, 60, R"(([\w~.-]{3}[78]Q~[\w~.-]{31,34}))"},
    {"azure-key", "JQQJ99|+ASt|AzCa|ACDb|+ASb|+AEh|+ACR", Demand::Random, 120,
     R"(\b([A-Za-z0-9]{52}JQQJ99[A-Za-z0-9]{18,30}|[A-Za-z0-9+/]{76}(?:\+ASt|ACDb)[A-Za-z0-9+/]{6}==))"},
    {"terraform-token", ".atlasv1.", Demand::Random, 200, R"((\w{14}\.atlasv1\.[\w=-]{40,}))"},
    {"airtable-token", "airtable", Demand::Random, 300, R"(\b(pat\w{14}\.[0-9a-f]{64}))"},
    {"password-hash", "$2a$|$2b$|$2y$|$argon2|$apr1$|$6$|$5$|$y$j|$scrypt$|pbkdf2_sha", Demand::Random, 200,
     R"(((?:\$(?:2[aby]|argon2\w+|apr1|[56y]|scrypt)|pbkdf2_sha\d+)\$[\w$=,./+]{28,}))"},
    {"private-key", "\"kty\"|'kty'|kty:", Demand::Random, 4000, R"(\b(?:d|p|q|dp|dq|qi|k)["']?: ?["']([\w-]{20,}))"},
    {"secret", "kind: Secret|\"kind\": \"Secret\"", Demand::Random, 2000,
     R"re((?m)[ \t]"?[\w.-]+"?: "?((?:[A-Za-z0-9+/]{4}){2,}(?:[A-Za-z0-9+/]{2}[A-Za-z0-9+/=]=)?)(?:["']|\r?$))re"},
    {"password", ":5432:|:5433:|:5439:|:6432:|:6543:|:25060:|:*:", Demand::Literal, 200,
     R"([\w*]:(?:543[239]|6432|6543|25060|\*):(?:[A-Za-z_][\w-]*|\*):[A-Za-z_][\w.@-]*:([^\s"'*][^\s"']*))"},
    {"password", "identified by|identified with", Demand::Literal, 200,
     R"re((?i)\b(?:user|to|role)\s+(?:if not exists\s+)?\S+\s+identified (?:with \w+ )?(?:by|as) (?:password )?(?:'([^'\n]+)'|"([^"\n]+)"|(\w*\d\w*)))re"},
    {"password", "password '|password e'|password for '", Demand::Literal, 200,
     R"((?i)(?:(?:user|role|login|with|encrypted) (?:\S+ )?password e?|set password for \S+ ?= ?(?:password\()?)'([^'\n]+)')"},
    {"password", "@tcp(|@unix(", Demand::Literal, 200, R"(\w:([^\s"':]+)@(?:tcp|unix)\()"},
    {"password", "oracle:thin:|sqlplus |expdp |impdp ", Demand::Literal, 200,
     R"((?:thin:|(?:sqlplus|expdp|impdp) (?:-\w+ )*)\w+/([^\s@"']+))"},
    {"password", "pass:", Demand::Literal, 200, R"(-pass\w*[ =\x1f]["']?pass:([^\s"'\x1f]+))"},
    {"password", "sudo -S|--password-stdin|--with-token|--passphrase-fd|passwd --stdin", Demand::Literal, 200,
     R"re((?:echo|printf) (?:-n |'%s' )?(?:'([^'\n]+)'|"([^"\n]+)"|([^\s|]+)) ?\|[^|\n]*(?:sudo -S|-stdin|--with-token|--passphrase-fd))re"},
    {"password", "chpasswd", Demand::Literal, 200, R"(\w:([^\s"'|]+)["']? ?\| ?(?:sudo )?chpasswd)"},
    {"password", "htpasswd ", Demand::Literal, 200,
     R"(htpasswd (?:-\w+ )*?(?:-(?:\w*n\w*b|\w*b\w*n)\w* |-\w*b\w* (?:-\w+ )*\S+ )\S+ ["']?([^\s"']+))"},
    {"password", "rabbitmqctl |net user |mysqladmin ", Demand::Literal, 200,
     R"((?:(?:add_user|change_password|net user) [^\s/]+|mysqladmin .*?password) ["']?([^\s"'/][^\s"']*))"},
    {"password", "net use ", Demand::Mixed, 200, R"((?i)net use .*?/user:\S+ ["']?([^\s"'/*][^\s"']*))"},
    {"secret", "secret generic ", Demand::Mixed, 600, R"(--from-literal[= ]["']?[\w.-]+=["']?([^\s"']+))"},
    {"token", "vault login |wandb login |operator unseal ", Demand::Random, 200,
     R"((?:(?:vault|wandb) login|operator unseal) (?:-\S+ )*([\w.+/-]{16,}=*)(?:[\s"';\\]|$))"},
    {"password", "-AsPlainText", Demand::Literal, 200, R"(SecureString (?:-String )?["']([^"'\n]+)["'])"},
    {"password", "sudo -S|--password-stdin|--with-token|chpasswd", Demand::Literal, 200,
     R"((?:sudo -S|-stdin|--with-token|chpasswd)[^|;&\n<]*<<< ?["']?(?:\w+:)?([^\s"']+))"},
    {"secret", "secret set |secret put |secret create |secrets create |secrets versions |vercel env add", Demand::Mixed,
     200,
     R"re((?:echo|printf) (?:-n |["']?%s["']? )?(?:'([^'\n]+)'|"([^"\n]+)"|([^\s|]+)) ?\|[^|\n]*(?:secrets? (?:set|put|create|versions)|env add) )re"},
    {"password", "cargo login |wpa_passphrase |mc alias set |config set --secret |snmp-server community", Demand::Mixed,
     200,
     R"((?:cargo login|(?:wpa_passphrase|set --secret) \S+|alias set \S+ \S+ \S+|server community) ["']?([^\s"']+))"},
    {"password", " secret 0 | secret 5 | password 0 | password 7 ", Demand::Mixed, 200,
     R"((?:enable|username .*) (?:secret|password) [057] ([^\s"']+))"},
    {"password", "bundle config |config http-basic.", Demand::Mixed, 200,
     R"((?:bundle config (?:set |--\w+ )*[\w./:-]+ \w+:|http-basic\.\S+ \S+ )["']?([^\s"']+))"},
    {"password", "btoa(|b64encode(|base64_encode(", Demand::Mixed, 200,
     R"((?:btoa|encode)\(b?["'][\w.@-]+:([^\s"'/][^\s"']*)["'])"},
    {"twilio-key", "(\"AC|('AC", Demand::Random, 100, R"(AC[0-9a-f]{32}["'], ?["']([0-9a-f]{32})\b)"},
    {"password", "acl setuser ", Demand::Literal, 200, R"((?i)setuser \S+ (?:\S+ )*?["']?\\?>([^\s"']+))"},
    {"password", "]:587 |]:465 |stats auth ", Demand::Literal, 200,
     R"((?:\]:587|\]:465|stats auth) +[^\s:]+:([^\s"']+))"},
    {"password", "temporary password|GENERATED ROOT", Demand::Literal, 200,
     R"((?:generated for root@[\w.]+|ROOT PASSWORD): ([^\s"']+))"},
    {"password", "send \"|send -- \"|sendline(", Demand::Literal, 200,
     R"(assword[^\n]{0,20}\n?[^\n]{0,60}send(?: | -- |line\()["']([^"'\r\n]+))"},
    {"secret", "SecureString\"|type SecureString", Demand::Literal, 200,
     R"re(SecureString(?:",\s[^\n]*?"Value": ?| --value )["']?([^\s"']+)|--value ["']?([^\s"']+)["']? --type SecureString)re"},
    {"secret", "_SALT'|NONCE_KEY'|LOGGED_IN_KEY'", Demand::Random, 200, R"(_(?:KEY|SALT)', *'([^'\n]{20,})')"},
    {"password-hash", "\" \"md5|SCRAM-SHA-256$", Demand::Random, 200,
     R"((md5[0-9a-f]{32}|SCRAM-SHA-256\$\d+:[\w+/=$:]{40,}))"},
};

}  // namespace aftertrace::redact
