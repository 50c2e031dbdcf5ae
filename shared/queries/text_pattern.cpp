#include "queries/text_pattern.h"

#include <re2/filtered_re2.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#include "base/text.h"
#include "base/unicode.h"
#include "json/write.h"

namespace aftertrace::queries {

constexpr int kShortestAtom = 3;
/// Past this many, looking for each costs more than parsing the record.
constexpr std::size_t kMaxAtoms = 32;

bool is_ascii(std::string_view text) {
    return std::all_of(text.begin(), text.end(), [](char byte) { return static_cast<unsigned char>(byte) < 0x80; });
}

/// Finds ASCII text in any case. It tests sixteen places at a time for the text's two rarest bytes.
class AsciiFinder {
public:
    explicit AsciiFinder(std::string_view text) : lower_(to_lower(text)) {
        first_ = rarest(kNowhere);
        second_ = lower_.size() == 1 ? first_ : rarest(first_);
    }

    std::size_t find(std::string_view text) const {
        if (text.size() < lower_.size()) {
            return kNowhere;
        }
        const std::size_t starts = text.size() - lower_.size() + 1;
        const Block first = Block{} + static_cast<signed char>(lower_[first_] | kCaseBit);
        const Block second = Block{} + static_cast<signed char>(lower_[second_] | kCaseBit);
        if (starts < sizeof(Block)) {
            return find_between(text, 0, starts);
        }
        const char* const firsts = text.data() + first_;
        const char* const seconds = text.data() + second_;
        for (std::size_t next = 0; next < starts; next += sizeof(Block)) {
            const std::size_t start = std::min(next, starts - sizeof(Block));  // the last block overlaps
            const Block both = (folded(firsts + start) == first) & (folded(seconds + start) == second);
            const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(both);
            if ((halves[0] | halves[1]) != 0) [[unlikely]] {
                if (const auto found = find_between(text, start, start + sizeof(Block)); found != kNowhere) {
                    return found;
                }
            }
        }
        return kNowhere;
    }

private:
    using Block = signed char __attribute__((vector_size(16)));
    static constexpr signed char kCaseBit = 0x20;

    static Block folded(const char* bytes) {
        Block block;
        std::memcpy(&block, bytes, sizeof block);
        return block | kCaseBit;
    }

    std::size_t rarest(std::size_t except) const {
        constexpr std::string_view kCommonestFirst = "\"e0at s:coid,rn12lfb3456789hup/m\\_.-gvwyk";
        std::size_t best = except == 0 ? 1 : 0;
        for (std::size_t index = best; index < lower_.size(); ++index) {
            if (index != except && kCommonestFirst.find(lower_[index]) > kCommonestFirst.find(lower_[best])) {
                best = index;
            }
        }
        return best;
    }

    std::size_t find_between(std::string_view text, std::size_t start, std::size_t end) const {
        for (; start < end; ++start) {
            if ((text[start + first_] | kCaseBit) == (lower_[first_] | kCaseBit) &&
                std::equal(lower_.begin(), lower_.end(), &text[start],
                           [](char wanted, char byte) { return wanted == to_lower(byte); })) {
                return start;
            }
        }
        return kNowhere;
    }

    std::string lower_;
    std::size_t first_ = 0;
    std::size_t second_ = 0;
};

RE2::Options quiet_options() {
    RE2::Options options;
    options.set_log_errors(false);
    return options;
}

/// Finds plain text in any case, or else a regular expression.
class Finder {
public:
    static Finder for_text(std::string_view text) {
        Finder finder;
        finder.length_ = text.size();
        if (is_ascii(text)) {
            finder.ascii_.emplace(text);
        } else {
            finder.expression_ = std::make_unique<RE2>("(?i)" + RE2::QuoteMeta(repair_utf8(text)), quiet_options());
        }
        return finder;
    }

    static Finder for_expression(const std::string& expression) {
        Finder finder;
        finder.expression_ = std::make_unique<RE2>(expression, quiet_options());
        return finder;
    }

    /// For text as the inside of a JSON string spells it.
    static Finder for_stored(std::string_view text) {
        std::string quoted;
        json::append_string(quoted, text);
        return for_text(std::string_view(quoted).substr(1, quoted.size() - 2));
    }

    std::string problem() const { return expression_ ? expression_->error() : ""; }

    std::optional<TextSpan> find(std::string_view text) const {
        if (ascii_) {
            const std::size_t start = ascii_->find(text);
            return start == kNowhere ? std::nullopt : std::optional(TextSpan{start, length_});
        }
        re2::StringPiece found;
        if (!expression_->Match({text.data(), text.size()}, 0, text.size(), RE2::UNANCHORED, &found, 1)) {
            return std::nullopt;
        }
        return TextSpan{static_cast<std::size_t>(found.data() - text.data()), found.size()};
    }

private:
    std::optional<AsciiFinder> ascii_;
    std::unique_ptr<RE2> expression_;
    std::size_t length_ = 0;
};

/// Texts of which every match holds at least one; none when the expression promises no such thing.
std::vector<std::string> atoms_of(const std::string& expression) {
    re2::FilteredRE2 filter(kShortestAtom);
    int id = 0;
    std::vector<std::string> atoms;
    if (filter.Add(expression, quiet_options(), &id) != RE2::NoError) {
        return {};
    }
    filter.Compile(&atoms);
    // Leave out each atom, shortest first, for as long as those left out cannot make a match between them.
    std::vector<int> order(atoms.size() <= kMaxAtoms ? atoms.size() : 0);
    std::generate(order.begin(), order.end(), [next = 0]() mutable { return next++; });
    const auto atom = [&atoms](int index) -> const std::string& { return atoms[static_cast<std::size_t>(index)]; };
    std::sort(order.begin(), order.end(), [&](int left, int right) { return atom(left).size() < atom(right).size(); });
    std::vector<int> left_out;
    const auto could_match = [&] {
        std::vector<int> possible;
        filter.AllPotentials(left_out, &possible);
        return !possible.empty();
    };
    std::vector<std::string> needed;
    if (could_match()) {
        return needed;
    }
    for (const int index : order) {
        left_out.push_back(index);
        if (could_match()) {
            left_out.pop_back();
            needed.push_back(atom(index));
        }
    }
    return needed;
}

struct TextPattern::Compiled {
    std::string source;
    bool literal = false;
    Finder finder;
    std::vector<Finder> stored;  ///< one of them is in every record that matches; empty when nothing can be said
};

Result<TextPattern> TextPattern::literal(std::string_view text) {
    if (text.empty()) {
        return fail("there is no text to search for");
    }
    Compiled compiled{std::string(text), true, Finder::for_text(text), {}};
    compiled.stored.push_back(Finder::for_stored(text));
    if (const std::string problem = compiled.finder.problem() + compiled.stored[0].problem(); !problem.empty()) {
        return fail("cannot search for that text: {}", problem);
    }
    return TextPattern(std::make_shared<Compiled>(std::move(compiled)));
}

Result<TextPattern> TextPattern::regex(std::string_view expression) {
    if (const std::string problem = Finder::for_expression(std::string(expression)).problem(); !problem.empty()) {
        return fail("/{}/ is not an RE2 pattern: {}", expression, problem);
    }
    const std::string by_line = fmt::format("(?m){}", expression);
    Compiled compiled{std::string(expression), false, Finder::for_expression(by_line), {}};
    for (const std::string& atom : atoms_of(by_line)) {
        compiled.stored.push_back(Finder::for_stored(atom));
    }
    return TextPattern(std::make_shared<Compiled>(std::move(compiled)));
}

std::string_view TextPattern::source() const {
    return compiled_->source;
}

bool TextPattern::is_literal() const {
    return compiled_->literal;
}

std::optional<TextSpan> TextPattern::find(std::string_view text) const {
    return compiled_->finder.find(text);
}

bool TextPattern::may_match(std::string_view record) const {
    const std::vector<Finder>& stored = compiled_->stored;
    return stored.empty() ||
           std::any_of(stored.begin(), stored.end(), [record](const Finder& one) { return one.find(record); });
}

}  // namespace aftertrace::queries
