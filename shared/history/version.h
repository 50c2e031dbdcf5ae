#pragma once

#include <sys/stat.h>

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/enum_names.h"
#include "json/value.h"

namespace aftertrace::history {

/// A keyed hash of content as it was on disk, before redaction. All zero when unknown.
using ContentId = std::array<std::uint8_t, 16>;

/// The name of a git object.
struct GitId {
    std::array<std::uint8_t, 32> bytes{};
    std::uint8_t size = 0;  ///< 20 or 32; 0 when unknown

    static GitId from_text(std::string_view hex);
    std::string text() const;
    bool operator==(const GitId&) const = default;
};

/// Where content is kept, or why it is not.
enum class Keeping : std::uint8_t {
    NoContent,  ///< nothing is there, or a folder
    Blob,
    Redacted,  ///< a blob with markers in it
    Git,
    Binary,
    Built,  ///< a binary that a compiler made, and can make again
    PrivateKey,
    TooLarge,
    Unreadable,
    NotRead,
    NotWritten,
};
constexpr auto enum_names(Keeping) {
    return names("no_content", "blob", "redacted", "git", "binary", "built", "private_key", "too_large", "unreadable",
                 "not_read", "not_written");
}

/// Why content in that state cannot be had, in words.
std::string_view why_missing(Keeping kept);

/// What was at a path at one moment. Snapshots store it byte for byte.
struct Version {
    std::uint64_t size = 0;
    std::uint32_t mode = 0;  ///< with the file type's bits; 0 when nothing was there
    ContentId id{};          ///< for a file that was not read, a hash of its inode, size and time
    GitId git;
    Keeping kept = Keeping::NoContent;
    std::array<std::uint8_t, 2> padding{};

    bool exists() const { return mode != 0; }
    bool is_folder() const { return S_ISDIR(mode); }
    bool has_content() const { return exists() && !is_folder(); }
    bool has_id() const { return id != ContentId{}; }
    bool has_blob() const { return kept == Keeping::Blob || kept == Keeping::Redacted; }
    bool is_kept() const { return kept <= Keeping::Git; }
};

/// False too when the two share no kind of hash.
bool same_content(const Version& left, const Version& right);
bool same_version(const Version& left, const Version& right);

/// Null when nothing was there.
json::Value version_json(const Version& version);
Version version_from(const json::Value& value);

}  // namespace aftertrace::history
