#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "base/result.h"

namespace aftertrace::analysis {

struct TextSpan {
    std::size_t start = 0;
    std::size_t length = 0;
};

/// Something to look for in recorded text. Cheap to copy, and safe to share between threads.
class TextPattern {
public:
    /// Plain text, in any case.
    static Result<TextPattern> literal(std::string_view text);
    /// RE2, in which ^ and $ match at each line.
    static Result<TextPattern> regex(std::string_view expression);

    /// As it was given.
    std::string_view source() const;
    bool is_literal() const;

    std::optional<TextSpan> find(std::string_view text) const;

    /// Looks in records as they are stored, without parsing them. A line with a string that find() would match is
    /// never passed over, but the line at the position returned may turn out to have none. npos when none is left.
    std::size_t find_candidate(std::string_view lines) const;

private:
    struct Compiled;
    explicit TextPattern(std::shared_ptr<const Compiled> compiled) : compiled_(std::move(compiled)) {}

    std::shared_ptr<const Compiled> compiled_;
};

}  // namespace aftertrace::analysis
