#pragma once

#include <string>
#include <string_view>

#include "json/value.h"

// Settings files that allow // and /* */ comments.
namespace aftertrace::clients {

/// Comments become spaces, so a parser's lines and columns still hold.
std::string without_comments(std::string_view text);

/// `root`, pretty-printed, with each comment of `earlier` beside the value that it stood by. The comments of a value
/// that is gone move to the next.
std::string write_with_comments_of(std::string_view earlier, const json::Value& root, std::string_view indent);

}  // namespace aftertrace::clients
