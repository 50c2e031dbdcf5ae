#include "recorder/proxy_request.h"

#include <algorithm>

#include "base/text.h"

namespace aftertrace::recorder {
namespace {

constexpr std::string_view kScheme = "http://";
constexpr std::uint16_t kHttpPort = 80;

// The client must come back for its next request, which may be for another host.
std::string forwarded_headers(std::span<const std::string_view> lines, std::string_view authority) {
    std::string headers = fmt::format("Host: {}\r\n", authority);
    bool upgrades = false;
    for (const std::string_view line : lines) {
        const std::string name = to_lower(trim(line.substr(0, line.find(':'))));
        upgrades = upgrades || name == "upgrade";
        if (!is_one_of(name, {"host", "connection", "keep-alive", "proxy-connection", "proxy-authorization"})) {
            headers += trim(line);
            headers += "\r\n";
        }
    }
    return headers + (upgrades ? "Connection: upgrade\r\n\r\n" : "Connection: close\r\n\r\n");
}

}  // namespace

std::optional<ProxyRequest> parse_proxy_request(std::string_view head) {
    const std::vector<std::string_view> lines = split(head, '\n');
    const std::vector<std::string_view> words = split(trim(lines.front()), ' ');
    if (words.size() != 3 || !words[2].starts_with("HTTP/1.")) {
        return std::nullopt;
    }
    if (words[0] == "CONNECT") {
        const auto destination = parse_destination(words[1]);
        return destination && destination->port != 0 ? std::optional(ProxyRequest{*destination, true}) : std::nullopt;
    }
    if (!to_lower(words[1]).starts_with(kScheme)) {
        return std::nullopt;
    }
    const std::string_view url = words[1].substr(kScheme.size());
    const std::string_view path = url.substr(std::min(url.find_first_of("/?"), url.size()));
    std::string_view authority = url.substr(0, url.size() - path.size());
    authority.remove_prefix(authority.rfind('@') + 1);
    auto destination = parse_destination(authority);
    if (!destination) {
        return std::nullopt;
    }
    if (destination->port == 0) {
        destination->port = kHttpPort;
    }
    return ProxyRequest{*destination, false,
                        fmt::format("{} {}{} {}\r\n{}", words[0], path.starts_with('/') ? "" : "/", path, words[2],
                                    forwarded_headers(std::span(lines).subspan(1), authority))};
}

}  // namespace aftertrace::recorder
