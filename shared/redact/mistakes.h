#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "json/value.h"

// Release 1.0.0 remembered look-alikes as secrets: the commit of a branch named fix/refresh-token, a test's name after
// PASS. Only a hash of each is left, so it is judged by the place of its marker, and then by its shape when it is met.
namespace aftertrace::redact {

/// The store's memory has this mark once all of its mistakes are marked.
inline constexpr std::string_view kReviewedMark = "mistakes marked";

/// A made-up value of the same shape; empty if no look-alike has that shape.
std::string_view stand_in_for(std::string_view value);

/// The mark which says that the secret is none, if its value has the shape of that stand-in.
std::string mistake_mark(std::string_view fingerprint, std::string_view stand_in);

/// The stand-ins that would be look-alikes at every place where the body has this marker.
std::vector<std::string_view> look_alikes_at(const json::Value& body, std::string_view marker);

}  // namespace aftertrace::redact
