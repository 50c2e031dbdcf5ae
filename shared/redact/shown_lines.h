#pragma once

#include <optional>
#include <string_view>

#include "redact/values.h"

namespace aftertrace::redact {

/// A line without what grep, diff or `cat -n` put before it.
struct ShownLine {
    Extent content;
    std::string_view file;  ///< where the text itself says that the line is from; else empty
};

/// Goes through a text that may show lines of several files: a search's results, a diff, or `head` of many.
class ShownLines {
public:
    explicit ShownLines(std::string_view text) : text_(text) {}

    std::optional<ShownLine> next();

private:
    std::string_view text_;
    std::size_t at_ = 0;
    std::string_view heading_;  ///< the file that the last heading named
};

}  // namespace aftertrace::redact
