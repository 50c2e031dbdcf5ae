#pragma once

#include <string_view>

#include "redact/scan.h"

namespace aftertrace::redact {

/// Whether a value that only its name gave away is something else: a test's name, a label, a variable, a commit.
bool is_look_alike(const Match& match, std::string_view text);

bool is_spelt_like_hash(std::string_view value);
bool is_spelt_like_test(std::string_view value);

}  // namespace aftertrace::redact
