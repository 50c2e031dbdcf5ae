#pragma once

#include <string_view>

// Defined in sources that the build generates.
namespace aftertrace {

/// A .toml, .ndjson or .jsonl file under resources/, by relative path; empty when there is none.
std::string_view resource(std::string_view name);

std::string_view version();

/// Changes whenever shared/ or the built-in tables do, so that no cache outlives the code that wrote it.
std::string_view source_digest();

}  // namespace aftertrace
