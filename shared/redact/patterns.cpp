#include "redact/patterns.h"

#include <mutex>

#include "redact/alphabet.h"
#include "redact/expression.h"
#include "redact/randomness.h"
#include "redact/scan.h"

namespace aftertrace::redact {
namespace {

const Expression& compiled(std::size_t row) {
    static std::array<std::once_flag, std::size(kPatterns)> once;
    static std::array<std::optional<Expression>, std::size(kPatterns)> expressions;
    std::call_once(once[row], [row] { expressions[row] = Expression::compile(kPatterns[row].expression).value(); });
    return *expressions[row];
}

/// Short keywords turn up by chance inside hashes and encoded data, where they start no token.
bool is_chance_keyword(std::string_view text, std::size_t at) {
    return is_alnum(letter_at(text, at - 1)) && starts_with_listed(text.substr(at), "SK|MT|OD|OT|Nz");
}

}  // namespace

std::size_t scan_pattern(Scan& scan, std::size_t at, std::size_t row) {
    const Pattern& pattern = kPatterns[row];
    const std::string_view text = scan.text();
    if (is_chance_keyword(text, at)) {
        return at;
    }
    // The window also serves every keyword within one reach of this one, and it ends between words.
    const std::size_t reach = pattern.reach;
    const Extent window{at - std::min(at, reach), kSpaces.find(text, at + 2 * reach, reach)};
    if (pattern.demand == Demand::Random && AnchorFinder(slice(text, window.begin, window.end)).next() == kNowhere) {
        return at + reach;
    }
    for (const Extent found : compiled(row).find_all(text, window)) {
        if (pattern.demand != Demand::Random) {
            const Form form = pattern.demand == Demand::Literal ? Form::Setting : Form::Expression;
            scan.offer({{}, Hint::Certain, pattern.kind}, found.begin, found.end, form);
        } else if (!reads_as_words(slice(text, found.begin, found.end))) {
            scan.matches.push_back({found.begin, found.end, pattern.kind});
        }
    }
    return at + reach;
}

}  // namespace aftertrace::redact
