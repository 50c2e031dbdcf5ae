#include "rules/sensitive.h"

#include "base/path.h"
#include "base/text.h"
#include "base/word_list.h"
#include "clients/client.h"
#include "effects/footprint.h"

namespace aftertrace::rules {
namespace {

constexpr std::string_view kSshKey = "SSH key";
constexpr std::string_view kCloud = "cloud credentials";
constexpr std::string_view kKeychain = "keychain";
constexpr std::string_view kBrowser = "browser cookies or logins";
constexpr std::string_view kRegistry = "registry token";
constexpr std::string_view kPrivateKey = "private key";
constexpr std::string_view kAgentLogin = "agent login";

struct SensitiveFolder {
    std::string_view names;
    std::string_view kind;
    std::string_view only;    ///< the paths under it that count, with `|` between; empty for all
    std::string_view except;  ///< wildcards for the names under it that do not
};

// Matched wherever they are, because a recorded home may be another user's or another machine's.
constexpr SensitiveFolder kFolders[] = {
    {".ssh", kSshKey, "", "*.pub known_hosts* config"},
    {".aws", kCloud, "", "config"},
    {".azure .oci", kCloud},
    {".kube", kCloud, "", "cache http-cache"},
    {".config", kCloud, "gcloud|doctl|rclone|hcloud"},
    {".terraform.d", kCloud, "credentials.tfrc.json"},
    {".gnupg", "GPG key", "", "*.conf pubring.*"},
    {".config", "GitHub CLI token", "gh/hosts.yml|gh/*|hub|glab-cli"},
    {".docker", kRegistry, "config.json"},
    {".cargo .gem", kRegistry, "credentials|credentials.toml"},
    {".password-store", kKeychain},
    {".local", kKeychain, "share/keyrings|share/kwalletd"},
    {"Library", kKeychain, "Keychains"},
    {"Library", "Messages database", "Messages"},
    {"Library", kBrowser, "Cookies|Safari|Application Support/Google/Chrome|Application Support/Firefox"},
    {".config", kBrowser, "google-chrome|chromium|BraveSoftware|microsoft-edge"},
    {".mozilla", kBrowser},
};

struct SensitiveName {
    std::string_view names;
    std::string_view kind;
};

constexpr SensitiveName kNames[] = {
    {"id_rsa id_dsa id_ecdsa id_ed25519 id_ecdsa_sk id_ed25519_sk", kSshKey},
    {".netrc _netrc .git-credentials .pgpass .my.cnf .htpasswd", "saved passwords"},
    {".pypirc", kRegistry},
    {".vault-token .s3cfg .boto application_default_credentials.json service-account.json", kCloud},
    {"Cookies cookies.sqlite Cookies.binarycookies logins.json key4.db", kBrowser},
    {".envrc .dev.vars", kEnvironmentFile},
};

constexpr SensitiveName kExtensions[] = {
    {"key p12 pfx jks ppk", kPrivateKey},
    {"keychain keychain-db kdbx", kKeychain},
};

bool any_wildcard(std::string_view patterns, std::string_view name) {
    return any_word(patterns, [name](std::string_view pattern) { return wildcard_matches(pattern, name); });
}

bool counts(const SensitiveFolder& folder, std::string_view under) {
    if (folder.only.empty()) {
        return !any_wildcard(folder.except, under.substr(0, under.find('/')));
    }
    // A row's `name/*` also stands for that folder as a whole.
    const auto covers = [under](std::string_view place) {
        return is_within(under, place) || (place.ends_with("/*") && under == parent_of(place));
    };
    return any_word(folder.only, covers, '|');
}

std::string_view kind_by_folder(std::string_view path) {
    while (!path.empty()) {
        const std::string_view name = take_word(path, '/');
        if (!name.starts_with('.') && name != "Library") {
            continue;
        }
        if (const auto* folder =
                NameIndex<kFolders>::find(name, [path](const auto& row) { return counts(row, path); })) {
            return folder->kind;
        }
        for (const clients::Client* client : clients::all_clients()) {
            const clients::ClientFiles& files = client->profile().files;
            if (name == files.folder && counts({name, kAgentLogin, files.credentials}, path)) {
                return kAgentLogin;
            }
        }
    }
    return "";
}

bool is_environment_file(std::string_view name) {
    const bool named =
        name.ends_with(".env") || any_wildcard(".env.* .env-* .env_*", name) || name.starts_with(".env*");
    return named && !any_wildcard("*example* *sample* *template* *.dist *.defaults *.schema *.tpl *.ts *.js", name);
}

/// A client may make and delete a key of its own in every session.
bool is_throwaway_key(std::string_view path, const effects::Roots& roots) {
    const auto clients = clients::all_clients();
    for (std::size_t index = 0; index < clients.size(); ++index) {
        const std::string_view keys = clients[index]->profile().files.throwaway_keys;
        const std::string_view folder = roots.client_folder(index);
        if (!keys.empty() && !folder.empty() && parent_of(path) == resolve_path(folder, keys)) {
            return true;
        }
    }
    return false;
}

std::string_view kind_by_name(std::string_view path, const effects::Roots& roots) {
    const std::string_view name = file_name_of(path);
    const std::string_view extension = extension_of(name);
    if (const auto* row = NameIndex<kNames>::find(name)) {
        return row->kind;
    }
    if (const auto* row = NameIndex<kExtensions>::find(extension)) {
        if (is_throwaway_key(path, roots)) {
            return "";
        }
        return is_within(path, roots.store) ? kOwnKey : row->kind;
    }
    if (is_environment_file(name)) {
        return kEnvironmentFile;
    }
    // Most .pem files are public certificates, and a project's .npmrc is usually committed.
    if (extension == "pem" && (contains(name, "key") || contains(name, "priv")) && !contains(name, "pub")) {
        return kPrivateKey;
    }
    if (name == ".npmrc" && parent_of(path) == roots.home) {
        return kRegistry;
    }
    if (path.starts_with("/etc/ssh/ssh_host_") && name.ends_with("_key")) {
        return kSshKey;
    }
    if (name == "environ" && path.starts_with("/proc/") && !path.starts_with("/proc/self/")) {
        return "process environment";
    }
    return path == "/etc/shadow" || path == "/etc/gshadow" ? "system passwords" : "";
}

}  // namespace

std::string_view kind_of_path(std::string_view path, const effects::Roots& roots, const Table& table) {
    std::string_view kind = kind_by_folder(path);
    if (kind.empty()) {
        kind = kind_by_name(path, roots);
    }
    if (!kind.empty() && kind != kOwnKey && (contains(path, "/node_modules/") || contains(path, "/site-packages/"))) {
        kind = "";
    }
    if (kind.empty() && any_matches(table.sensitive, path, roots)) {
        kind = "listed in rules.toml";
    }
    return !kind.empty() && any_matches(table.not_sensitive, path, roots) ? "" : kind;
}

}  // namespace aftertrace::rules
