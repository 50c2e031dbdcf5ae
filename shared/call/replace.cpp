#include "call/replace.h"

#include "base/text.h"

namespace aftertrace::call {
namespace {

std::optional<std::string> replaced(std::string text, const std::string& from, const std::string& to, bool everywhere) {
    const std::size_t at = text.find(from);
    if (from.empty() ? !text.empty() : at == kNowhere || (!everywhere && text.find(from, at + 1) != kNowhere)) {
        return std::nullopt;
    }
    return everywhere && !from.empty() ? replace_all(text, from, to) : text.replace(at, from.size(), to);
}

}  // namespace

std::optional<std::string> applied(std::optional<std::string> text, const std::vector<Replacement>& replacements) {
    for (const Replacement& one : replacements) {
        text = text ? replaced(*std::move(text), one.before, one.after, one.everywhere) : std::nullopt;
    }
    return replacements.empty() ? std::nullopt : std::move(text);
}

/// Where a text was replaced everywhere, what now looks the same may have been there before.
std::optional<std::string> reverted(std::optional<std::string> text, const std::vector<Replacement>& replacements) {
    for (auto one = replacements.rbegin(); one != replacements.rend() && text; ++one) {
        text = replaced(*std::move(text), one->after, one->before, false);
    }
    return replacements.empty() ? std::nullopt : std::move(text);
}

std::optional<std::string> text_after(FileDiff diff) {
    return diff.after ? std::move(diff.after) : applied(std::move(diff.before), diff.replacements);
}

}  // namespace aftertrace::call
