#pragma once

#include <sys/socket.h>
#include <sys/un.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "base/enum_names.h"
#include "base/file.h"

// The signer's protocol: on each connection one line of JSON in, and one out. docs/system-mode.md lists the requests.
namespace aftertrace::evidence {

enum class Operation : std::uint8_t {
    Hello,
    Sessions,
    Statements,
    Append,
    Copy,
    NotePrune,
    Hold,
    Held,
    Answer,
    Allowances,
    Revoke,
    Prune,
    Resolve,
    Resolutions,
    Scrub,
};
constexpr auto enum_names(Operation) {
    return names("hello", "sessions", "statements", "append", "copy", "note_prune", "hold", "held", "answer",
                 "allowances", "revoke", "prune", "resolve", "resolutions", "scrub");
}

inline constexpr std::int64_t kProtocolVersion = 1;

/// Records travel in batches that end with the line which passes this size.
inline constexpr std::size_t kBatchBytes = 1024 * 1024;

/// A Unix socket that never blocks, and the address to connect or bind it to.
struct Endpoint {
    Fd socket;
    sockaddr_un address{};

    static Result<Endpoint> at(const std::string& path);

    bool connect() const;
    bool bind() const;
};

/// Each moves what it can without waiting, and returns false once the connection has ended.
bool send_some(int socket, std::string_view bytes, std::size_t& sent);
bool receive_some(int socket, std::string& received);

}  // namespace aftertrace::evidence
