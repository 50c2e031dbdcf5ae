#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "crypto/hash.h"

// A line is   HEAD ,"body": BODY ,"salt":"<32 hex>","hash":"<64 hex>"}
// and its hash is   H(previous hash, H(salt, BODY), HEAD)   over the bytes as they stand in the file.
// So a bundle can swap BODY and the salt for their commitment, and the chain still checks.
namespace aftertrace::record {

using Salt = std::array<std::uint8_t, 16>;

/// The last record of a chain. Records count from 1.
struct ChainHead {
    std::uint64_t seq = 0;
    crypto::Digest hash{};

    bool operator==(const ChainHead&) const = default;
};

/// What a session's first record follows. It ties the chain to the session's id.
ChainHead chain_start(std::string_view session);

crypto::Digest commitment(const Salt& salt, std::string_view body);
crypto::Digest link_hash(const crypto::Digest& previous, const crypto::Digest& commitment, std::string_view head);

/// Completes a line that so far is its HEAD.
void append_after_head(std::string& line, std::string_view body, const Salt& salt, const crypto::Digest& hash);

struct LineParts {
    std::int64_t version = 0;
    std::uint64_t seq = 0;
    std::string_view head;  ///< a JSON object without its closing brace
    std::string_view body;
    Salt salt{};
    crypto::Digest hash{};
};

/// Cuts a line up without parsing its body. Nothing for a line that lacks the layout, such as a torn one.
std::optional<LineParts> split_line(std::string_view line);

/// The `v` of a line of any format version.
std::optional<std::int64_t> version_of(std::string_view line);

/// The text of a head's member, such as "kind" or "call", still escaped; empty if it has none.
std::string_view peek_head(std::string_view line, std::string_view member);

}  // namespace aftertrace::record
