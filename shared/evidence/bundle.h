#pragma once

#include <cstdint>
#include <string>

#include "base/enum_names.h"
#include "base/environment.h"
#include "base/result.h"

// docs/bundle.md gives the format.
namespace aftertrace::evidence {

enum class Content : std::uint8_t { Withheld, Disclosed };
constexpr auto enum_names(Content) {
    return names("withheld", "disclosed");
}

/// The text of one session's bundle. `session` is a whole id. Records that are still unsigned are signed first, and
/// known secrets are scrubbed.
/// A session that does not verify is an error.
Result<std::string> make_bundle(const Locations& locations, const std::string& session, Content content);

}  // namespace aftertrace::evidence
