#include "redact/expression.h"

#include <re2/re2.h>

#include <algorithm>

namespace aftertrace::redact {

Result<Expression> Expression::compile(std::string_view pattern) {
    RE2::Options options(RE2::Latin1);
    options.set_log_errors(false);
    auto compiled = std::make_shared<const RE2>(re2::StringPiece(pattern.data(), pattern.size()), options);
    if (!compiled->ok()) {
        return fail("{}", compiled->error());
    }
    return Expression(std::move(compiled));
}

bool Expression::matches_whole(std::string_view text) const {
    return RE2::FullMatch(re2::StringPiece(text.data(), text.size()), *compiled_);
}

std::vector<Extent> Expression::find_all(std::string_view text, Extent window) const {
    const re2::StringPiece subject(text.data(), text.size());
    const int count = 1 + compiled_->NumberOfCapturingGroups();
    std::vector<re2::StringPiece> groups(static_cast<std::size_t>(count));
    const auto extent_of = [text](re2::StringPiece group) {
        const auto begin = static_cast<std::size_t>(group.data() - text.data());
        return Extent{begin, begin + group.size()};
    };
    std::vector<Extent> found;
    const std::size_t end = std::min(window.end, text.size());
    for (std::size_t at = window.begin;
         at < end && compiled_->Match(subject, at, end, RE2::UNANCHORED, groups.data(), count);) {
        const auto group = std::find_if(groups.begin() + 1, groups.end(), [](auto piece) { return !piece.empty(); });
        if (!groups.front().empty()) {
            found.push_back(extent_of(group == groups.end() ? groups.front() : *group));
        }
        at = std::max(at + 1, extent_of(groups.front()).end);
    }
    return found;
}

}  // namespace aftertrace::redact
