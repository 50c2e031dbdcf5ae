// Where each network client connects.
#include <algorithm>

#include "base/text.h"
#include "base/word_list.h"
#include "effects/footprint.h"

namespace aftertrace::effects {
namespace {

using shell::Argument;
using shell::Options;

/// Takes a client's operands, and says whether it connects at all.
using Shape = bool (*)(const Options&, Footprint&);

bool each_operand(const Options& options, Footprint& footprint) {
    bool local = false;
    for (const Argument& operand : options.operands()) {
        if (operand.text.starts_with("file://")) {
            local = true;
        } else {
            footprint.add_host(operand.text.substr(operand.text.starts_with('@') ? 1 : 0));
        }
    }
    if (options.has("resolve connect-to config K input-file")) {
        footprint.add_host("");
    }
    return !local && !options.has("version help");
}

bool first_operand(const Options& options, Footprint& footprint) {
    if (!options.operands().empty()) {
        footprint.add_host(options.operand(0));
    }
    return !options.operands().empty();
}

bool connects_or_listens(const Options& options, Footprint& footprint) {
    return options.has("l listen") || first_operand(options, footprint);
}

bool after_method(const Options& options, Footprint& footprint) {
    const std::string_view url =
        options.operand(has_word("GET POST PUT PATCH DELETE HEAD", options.operand(0)) ? 1 : 0);
    footprint.add_host(url.starts_with(':') ? "localhost" : url);
    return true;
}

bool remote_paths(const Options& options, Footprint& footprint) {
    for (const Argument& operand : options.operands()) {
        if (operand.text.find(':') < operand.text.find('/')) {
            footprint.add_host(operand.text);
        }
    }
    return false;
}

bool socket_addresses(const Options& options, Footprint& footprint) {
    for (const Argument& operand : options.operands()) {
        const std::string kind = to_lower(operand.text.substr(0, 3));
        if (has_word("tcp udp ssl ope", kind) && !to_lower(operand.text).starts_with("open:")) {
            footprint.add_host(operand.text.substr(operand.text.find(':') + 1));
        }
    }
    return false;
}

bool database(const Options& options, Footprint& footprint) {
    std::vector<Argument> addresses = options.values("d dbname u uri");
    addresses.insert(addresses.end(), options.operands().begin(), options.operands().end());
    for (const Argument& address : addresses) {
        footprint.add_urls_in(address.text);
        if (const std::size_t key = address.text.find("host="); key != std::string_view::npos) {
            std::string_view rest = address.text.substr(key + std::string_view("host=").size());
            footprint.add_host(take_word(rest));
        }
    }
    return true;
}

/// Its destination is in its own configuration.
bool service(const Options& options, Footprint&) {
    return !options.has("version help");
}

bool registry(const Options& options, Footprint&) {
    return has_word("login publish push upload", options.operand(0));
}

bool tls_client(const Options& options, Footprint& footprint) {
    if (options.operand(0) != "s_client") {
        return false;
    }
    for (const Argument& operand : options.operands()) {
        if (contains(operand.text, ":")) {
            footprint.add_host(operand.text);
        }
    }
    return true;
}

struct Client {
    std::string_view names;
    Shape shape;
    std::string_view valued;  ///< the options that take a value
    std::string_view hosts;   ///< the options that name a host
};

constexpr Client kClients[] = {
    {"curl", each_operand, kCurlOptions, "url x proxy socks5 socks5-hostname"},
    {"wget", each_operand, kWgetOptions},
    {"http https xh", after_method, "a o auth output"},
    {"nc ncat netcat", connects_or_listens, "i p q s w x X e c", "x"},
    {"ssh sftp mosh", first_operand, "b c D E e F I i J L l m O o p P Q R S W w", "J"},
    {"telnet ftp lftp ping ping6 traceroute dig nslookup host whois websocat grpcurl", first_operand,
     "c i p s t w W d H u"},
    {"scp", remote_paths, kScpOptions, "J"},
    {"rsync", remote_paths, kRsyncOptions},
    {"socat", socket_addresses},
    {"openssl", tls_client},
    {"psql pg_dump pg_restore dropdb createdb", database, kPostgresOptions, "h host"},
    {"mysql mariadb mysqldump mysqladmin", database, kMysqlOptions, "h host"},
    {"redis-cli mongosh mongo mongodump", database, "h p a n u host port uri eval", "h host"},
    {"gh glab aws gcloud gsutil az kubectl helm heroku vercel netlify fly flyctl railway wrangler doctl stripe rclone "
     "s3cmd supabase firebase mail sendmail mutt",
     service, "endpoint-url server hostname", "endpoint-url server hostname"},
    {"npm pnpm yarn cargo gem twine poetry docker podman", registry, "registry", "registry"},
};

bool infer_git_hosts(const shell::Command& command, Footprint& footprint) {
    const std::span<const shell::Word> words = git_arguments(command);
    if (words.empty() || !has_word("clone fetch pull push ls-remote", words[0].text)) {
        return false;
    }
    const Options options(words.subspan(1), "b c j o u branch config depth filter jobs origin reference");
    const std::string_view remote = options.operand(0);
    if (!remote.starts_with('/') && !remote.starts_with('.') && !remote.starts_with("file://")) {
        footprint.add_host(contains(remote, ":") ? remote : "");
    }
    return true;
}

}  // namespace

void infer_proxies(std::span<const shell::Word> assignments, Footprint& footprint) {
    for (const shell::Word& word : assignments) {
        std::string_view value = word.text;
        if (has_word("pghost mysql_host gh_host http_proxy https_proxy all_proxy", to_lower(take_word(value, '=')))) {
            footprint.add_host(value);
        }
    }
}

bool infer_hosts(const shell::Command& command, Footprint& footprint) {
    if (command.program == "git") {
        return infer_git_hosts(command, footprint);
    }
    const Client* client = NameIndex<kClients>::find(command.program);
    if (client == nullptr) {
        return false;
    }
    const Options options(command.arguments, client->valued);
    if (!client->shape(options, footprint) && footprint.hosts.empty()) {
        return false;
    }
    for (const Argument& host : options.values(client->hosts)) {
        footprint.add_host(host.text);
    }
    infer_proxies(command.assignments, footprint);
    if (footprint.hosts.empty()) {
        footprint.add_host("");
    }
    return true;
}

}  // namespace aftertrace::effects
