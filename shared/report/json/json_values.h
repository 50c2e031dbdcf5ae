#pragma once

#include <string_view>

#include "base/clock.h"
#include "json/value.h"

// In every command's JSON, what is not known is null.
namespace aftertrace::report {

inline json::Value text_or_null(std::string_view text) {
    return text.empty() ? json::Value() : json::Value(text);
}

inline json::Value time_or_null(Millis moment) {
    return moment == 0 ? json::Value() : json::Value(to_rfc3339(moment));
}

}  // namespace aftertrace::report
