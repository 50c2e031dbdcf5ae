#include "record/chain.h"

#include <string>

#include "base/text.h"

namespace aftertrace::record {
namespace {

constexpr std::string_view kBodyKey = R"(,"body":)";
constexpr std::string_view kSaltKey = R"(,"salt":")";
constexpr std::string_view kHashKey = R"(","hash":")";
constexpr std::string_view kEnd = R"("})";
constexpr std::size_t kSaltDigits = 2 * sizeof(Salt);
constexpr std::size_t kHashDigits = 2 * sizeof(crypto::Digest);
constexpr std::size_t kTailLength = kSaltKey.size() + kSaltDigits + kHashKey.size() + kHashDigits + kEnd.size();

/// Takes `key` and the whole number after it off the front of `text`.
std::optional<std::int64_t> take_number(std::string_view& text, std::string_view key) {
    const std::size_t end = text.starts_with(key) ? text.find_first_not_of("0123456789", key.size()) : text.npos;
    if (end == std::string_view::npos) {
        return std::nullopt;
    }
    const auto number = parse_integer(text.substr(key.size(), end - key.size()));
    text.remove_prefix(end);
    return number;
}

bool take_hex(std::string_view& text, std::string_view key, std::span<std::uint8_t> bytes) {
    const bool found = text.starts_with(key) && from_hex(text.substr(key.size(), 2 * bytes.size()), bytes);
    text.remove_prefix(key.size() + 2 * bytes.size());
    return found;
}

}  // namespace

ChainHead chain_start(std::string_view session) {
    return {0, crypto::hash({"aftertrace session ", session})};
}

crypto::Digest commitment(const Salt& salt, std::string_view body) {
    return crypto::hash({crypto::as_text(salt), body});
}

crypto::Digest link_hash(const crypto::Digest& previous, const crypto::Digest& commitment, std::string_view head) {
    return crypto::hash({crypto::as_text(previous), crypto::as_text(commitment), head});
}

void append_after_head(std::string& line, std::string_view body, const Salt& salt, const crypto::Digest& hash) {
    line.append(kBodyKey).append(body).append(kSaltKey).append(to_hex(salt));
    line.append(kHashKey).append(to_hex(hash)).append(kEnd);
}

std::optional<LineParts> split_line(std::string_view line) {
    std::string_view front = line;
    const auto version = take_number(front, R"({"v":)");
    const auto seq = take_number(front, R"(,"seq":)");
    // A head holds only numbers and strings, and a string cannot hold a bare quote, so the first match is the key.
    const std::size_t body_key = line.find(kBodyKey);
    if (!version || !seq || body_key == std::string_view::npos ||
        line.size() < body_key + kBodyKey.size() + kTailLength) {
        return std::nullopt;
    }
    const std::size_t body_start = body_key + kBodyKey.size();
    LineParts parts{.version = *version,
                    .seq = static_cast<std::uint64_t>(*seq),
                    .head = line.substr(0, body_key),
                    .body = line.substr(body_start, line.size() - kTailLength - body_start)};
    std::string_view tail = line.substr(line.size() - kTailLength);
    if (!take_hex(tail, kSaltKey, parts.salt) || !take_hex(tail, kHashKey, parts.hash) || tail != kEnd) {
        return std::nullopt;
    }
    return parts;
}

std::optional<std::int64_t> version_of(std::string_view line) {
    const auto version = take_number(line, R"({"v":)");
    return version ? version : take_number(line, R"({"v": )");
}

std::string_view peek_head(std::string_view line, std::string_view member) {
    const std::string_view head = line.substr(0, line.find(kBodyKey));
    const std::string key = std::string(",\"").append(member).append("\":\"");
    const std::size_t found = head.find(key);
    if (found == std::string_view::npos) {
        return {};
    }
    const std::string_view rest = head.substr(found + key.size());
    std::size_t length = 0;
    while (length < rest.size() && rest[length] != '"') {
        length += rest[length] == '\\' ? 2U : 1U;
    }
    return rest.substr(0, length);
}

}  // namespace aftertrace::record
