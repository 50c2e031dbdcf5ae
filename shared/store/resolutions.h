#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/directory.h"
#include "base/enum_names.h"
#include "config/node.h"
#include "json/value.h"

// What a person has closed or reopened. Each `resolve` is one signed, numbered line; approvals/resolve.h adds them.
// `config` is the root of config.toml, which says whose key counts.
namespace aftertrace::store {

enum class Subject : std::uint8_t { Secret, Finding };
constexpr auto enum_names(Subject) {
    return names("secret", "finding");
}

enum class ResolutionStatus : std::uint8_t { Open, Rotated, NotSecret, Reviewed };
constexpr auto enum_names(ResolutionStatus) {
    return names("open", "rotated", "not-secret", "reviewed");
}

struct Resolution {
    Subject subject = Subject::Finding;
    std::string id;       ///< a finding's id or a secret's fingerprint
    std::string session;  ///< of a finding
    ResolutionStatus status = ResolutionStatus::Open;
    std::string note;
    std::string by;  ///< "uid:1000". This and the time are set by whoever signs.
    Millis time = 0;

    bool operator==(const Resolution&) const = default;
};

inline constexpr const char* kResolutionsType = "resolutions";

/// Each mode has a file of its own, since each has its own key.
inline constexpr const char* kDevResolutionsFile = "resolutions.ndjson";
inline constexpr const char* kSystemResolutionsFile = "resolutions.system.ndjson";

/// An item of a line's `items`, which has neither `by` nor `time`.
json::Value resolution_item(const Resolution& resolution);
std::optional<Resolution> read_resolution_item(const json::Value& item);

class Resolutions {
public:
    /// Never fails: a line that is damaged, forged or out of order counts for nothing, and `verify` reports it.
    static Resolutions read(const Directory& root, const config::Node& config);

    /// Changes whenever they do.
    static FileStamp stamp(const Directory& root);

    /// Oldest first.
    const std::vector<Resolution>& all() const { return all_; }

    /// The one in force, or null.
    const Resolution* latest(Subject subject, std::string_view id) const;

private:
    std::vector<Resolution> all_;
    std::map<std::pair<Subject, std::string>, std::size_t> latest_;
};

/// The fingerprints whose resolution in force is not-secret. For the hook: it checks no line that is only about
/// findings, and none at all unless some value was resolved so.
std::set<std::string> not_secrets(const Directory& root, const config::Node& config);

}  // namespace aftertrace::store
