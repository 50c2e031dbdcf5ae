#include "recorder/policy.h"

#include <arpa/inet.h>
#include <fcntl.h>

#include <algorithm>

#include "base/environment.h"
#include "base/file.h"
#include "base/glob.h"
#include "base/path.h"
#include "base/text.h"
#include "config/toml.h"

namespace aftertrace::recorder {
namespace {

using session::Op;

constexpr std::size_t kMaxHostLength = 253;

bool is_host_name(std::string_view host) {
    return !host.empty() && host.size() <= kMaxHostLength && std::all_of(host.begin(), host.end(), [](char letter) {
        return is_alnum(letter) || letter == '.' || letter == '-' || letter == '_';
    });
}

std::optional<std::string> canonical_ipv6(std::string_view text) {
    in6_addr address{};
    std::array<char, INET6_ADDRSTRLEN> canonical{};
    if (inet_pton(AF_INET6, std::string(text).c_str(), &address) != 1) {
        return std::nullopt;
    }
    return inet_ntop(AF_INET6, &address, canonical.data(), canonical.size());
}

std::optional<Destination> parse_pattern(std::string_view text) {
    if (text != "*" && !text.starts_with("*.") && !text.starts_with("*:")) {
        return parse_destination(text);
    }
    auto pattern = parse_destination("x" + std::string(text.substr(1)));
    if (pattern) {
        pattern->host.front() = '*';
    }
    return pattern;
}

Result<std::vector<std::string>> texts_of(const config::Node& table, std::string_view key) {
    const config::Node* node = table.find(key);
    return node != nullptr ? node->texts() : std::vector<std::string>();
}

Result<std::string> absolute_path(const config::Node& node, const std::string& text, std::string_view home) {
    if (text.empty() || contains(text, std::string_view("\0", 1))) {
        return node.error("an entry is not a path");
    }
    if (text.starts_with('$') || (text.starts_with('~') && (home.empty() || expand_home(text, home) == text))) {
        return node.error(fmt::format("cannot expand \"{}\"; only ~ is understood, and it needs HOME", text));
    }
    std::string path = resolve_path(current_directory(), expand_home(text, home));
    if (has_glob(text) && !stamp_of(path).exists()) {
        return node.error(fmt::format("\"{}\" is a pattern; the kernel can guard only named files and folders", text));
    }
    return path;
}

Status read_files(const config::Node& table, std::string_view home, Policy& policy) {
    RETURN_IF_ERROR(table.allow_keys({"deny", "read_only"}));
    for (const config::Node& list : table.children) {
        ASSIGN_OR_RETURN(const auto texts, list.texts());
        for (const std::string& text : texts) {
            ASSIGN_OR_RETURN(const std::string path, absolute_path(list, text, home));
            if (path == "/") {
                return list.error("the root cannot be guarded as a whole; name the folders under it");
            }
            const bool denied = list.key == "deny";
            policy.paths.push_back({path, "", denied, denied || text.ends_with('/')});
        }
    }
    return {};
}

Result<NetworkPolicy> read_network(const config::Node& table, std::string_view home) {
    RETURN_IF_ERROR(table.allow_keys({"allow", "sockets"}));
    NetworkPolicy network;
    ASSIGN_OR_RETURN(const auto hosts, texts_of(table, "allow"));
    for (const std::string& text : hosts) {
        const auto pattern = parse_pattern(to_lower(text));
        if (!pattern) {
            return table.find("allow")->error(
                fmt::format("\"{}\" is not a host such as example.com, *.example.com:443 or [::1]:8080", text));
        }
        network.allow.push_back(*pattern);
    }
    ASSIGN_OR_RETURN(const auto sockets, texts_of(table, "sockets"));
    for (const std::string& text : sockets) {
        ASSIGN_OR_RETURN(network.sockets.emplace_back(), absolute_path(*table.find("sockets"), text, home));
    }
    return network;
}

bool guard_explains(const GuardedPath& guard, const session::ProcessEvent& event) {
    const auto covers = [&guard](std::string_view path) {
        return !path.empty() && (is_within(path, guard.resolved) || path == guard.written);
    };
    const bool moves = event.op == Op::Rename || event.op == Op::Delete;
    if (moves && event.error == "EBUSY" && is_within(guard.resolved, event.path)) {
        return true;
    }
    if (!(covers(event.path) && !event.symbolic) && !covers(event.to)) {
        return false;
    }
    if (guard.denied) {
        return event.error != "EEXIST";
    }
    return is_one_of(event.error, {"EROFS", "EBUSY", "EXDEV"});
}

}  // namespace

std::optional<Destination> parse_destination(std::string_view text) {
    Destination destination;
    const std::size_t colon = text.rfind(':');
    if (colon != std::string_view::npos && !text.ends_with(']')) {
        const std::int64_t port = parse_integer(text.substr(colon + 1)).value_or(0);
        if (port < 1 || port > UINT16_MAX) {
            return std::nullopt;
        }
        destination.port = static_cast<std::uint16_t>(port);
        text = text.substr(0, colon);
    }
    if (text.starts_with('[') && text.ends_with(']')) {
        destination.host = canonical_ipv6(text.substr(1, text.size() - 2)).value_or("");
    } else if (is_host_name(text)) {
        destination.host = text.substr(0, text.size() - (text.ends_with('.') ? 1 : 0));
    }
    return destination.host.empty() ? std::nullopt : std::optional(destination);
}

std::string host_and_port(std::string_view host, std::uint16_t port) {
    return contains(host, ":") ? fmt::format("[{}]:{}", host, port) : fmt::format("{}:{}", host, port);
}

NetworkPolicy::Match NetworkPolicy::match(const Destination& destination) const {
    const std::string host = to_lower(destination.host);
    Match best = Match::None;
    for (const Destination& rule : allow) {
        if (rule.port != 0 && rule.port != destination.port) {
            continue;
        }
        if (rule.host == host) {
            return Match::Exact;
        }
        if (rule.host.starts_with('*') && host.ends_with(rule.host.substr(1))) {
            best = Match::Wildcard;
        }
    }
    return best;
}

bool NetworkPolicy::names_loopback() const {
    return std::any_of(allow.begin(), allow.end(), [](const Destination& rule) {
        return is_one_of(rule.host, {"localhost", "127.0.0.1", "::1"});
    });
}

bool Policy::explains(const session::ProcessEvent& event) const {
    if (!event.failed() || event.proxied) {
        return false;
    }
    if (network && !event.address.empty()) {
        const bool unreachable =
            is_one_of(event.error, {"ENETUNREACH", "EHOSTUNREACH", "EADDRNOTAVAIL", "ECONNREFUSED"});
        const bool masked = std::binary_search(masked_sockets.begin(), masked_sockets.end(), event.path);
        if (event.path.empty() ? unreachable : masked) {
            return true;
        }
    }
    return std::any_of(paths.begin(), paths.end(), [&event](const GuardedPath& guard) {
        return !guard.resolved.empty() && guard_explains(guard, event);
    });
}

Result<Policy> load_policy(const std::string& path, std::string_view home) {
    const Fd file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!file) {
        return fail_errno("read the policy", path);
    }
    const auto text = read_all(file.get());
    if (!text) {
        return fail("{}: {}", path, text.error().message);
    }
    ASSIGN_OR_RETURN(const config::Node root, config::parse_toml(*text, path));
    RETURN_IF_ERROR(root.allow_keys({"files", "network"}));
    Policy policy;
    if (const config::Node* files = root.find("files")) {
        RETURN_IF_ERROR(read_files(*files, home, policy));
    }
    if (const config::Node* network = root.find("network")) {
        ASSIGN_OR_RETURN(policy.network, read_network(*network, home));
    }
    return policy;
}

json::Value policy_json(const Policy& policy) {
    json::Value summary = json::Object{{"deny", json::Array()}, {"read_only", json::Array()}};
    for (const GuardedPath& guard : policy.paths) {
        summary.find(guard.denied ? "deny" : "read_only")->edit_items().emplace_back(guard.written);
    }
    if (policy.network) {
        summary.set("allow", json::array_of(policy.network->allow, [](const Destination& rule) {
                        return rule.port == 0 ? rule.host : host_and_port(rule.host, rule.port);
                    }));
    }
    return summary;
}

}  // namespace aftertrace::recorder
