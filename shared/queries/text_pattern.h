#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "base/result.h"

namespace aftertrace::queries {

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

    /// Looks at a record as it is stored, without parsing it. False only if find() would match none of its strings.
    bool may_match(std::string_view record) const;

private:
    struct Compiled;
    explicit TextPattern(std::shared_ptr<const Compiled> compiled) : compiled_(std::move(compiled)) {}

    std::shared_ptr<const Compiled> compiled_;
};

}  // namespace aftertrace::queries
