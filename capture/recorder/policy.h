#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "session/process_event.h"

namespace aftertrace::recorder {

struct Destination {
    std::string host;        ///< as it was spelt, but without brackets or a final dot
    std::uint16_t port = 0;  ///< 0 when none was given
};

/// host, host:443, [::1] or [::1]:443. Nothing for anything else.
std::optional<Destination> parse_destination(std::string_view text);
std::string host_and_port(std::string_view host, std::uint16_t port);

struct NetworkPolicy {
    std::vector<Destination> allow;    ///< in lower case; a host may be `*` or begin with `*.`
    std::vector<std::string> sockets;  ///< Unix sockets that stay reachable

    enum class Match : std::uint8_t { None, Wildcard, Exact };
    Match match(const Destination& destination) const;
    bool names_loopback() const;
};

struct GuardedPath {
    std::string written;   ///< absolute
    std::string resolved;  ///< with symlinks followed; empty if it neither exists nor can be made
    bool denied = false;   ///< otherwise read-only
    bool folder = false;   ///< what to hold its place with if it is absent
};

struct Policy {
    std::vector<GuardedPath> paths;
    std::optional<NetworkPolicy> network;
    std::vector<std::string> masked_sockets;

    bool confines() const { return !paths.empty() || network; }

    /// Whether a failure was this policy's doing. It only labels: the kernel enforces.
    bool explains(const session::ProcessEvent& event) const;
};

Result<Policy> load_policy(const std::string& path, std::string_view home);

/// For the record of the run.
json::Value policy_json(const Policy& policy);

}  // namespace aftertrace::recorder
