#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "redact/values.h"

namespace re2 {
class RE2;
}

namespace aftertrace::redact {

/// An RE2 pattern over bytes. In UTF-8 mode RE2 is slower, and misses a match that spans an invalid byte.
class Expression {
public:
    static Result<Expression> compile(std::string_view pattern);

    bool matches_whole(std::string_view text) const;

    /// For each match within `window`: the first group that took part, or else the whole match.
    std::vector<Extent> find_all(std::string_view text, Extent window) const;

private:
    explicit Expression(std::shared_ptr<const re2::RE2> compiled) : compiled_(std::move(compiled)) {}

    std::shared_ptr<const re2::RE2> compiled_;
};

}  // namespace aftertrace::redact
