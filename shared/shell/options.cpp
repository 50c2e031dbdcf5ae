#include "shell/options.h"

#include <algorithm>
#include <array>

#include "base/word_list.h"

namespace aftertrace::shell {
namespace {

constexpr std::size_t kMaxClusterLength = 32;

/// Long options that take no separate value in any program of our tables.
constexpr std::string_view kUsualFlags =
    "all append archive backup binary brief cached check checksum color colour compress count create decode decompress "
    "delete dereference diff dry-run extended-regexp extract fail files-with-matches files-without-match fix "
    "fixed-strings follow force gzip hidden human-readable ignore-case in-place inplace interactive invert-match keep "
    "line-buffered line-number list location null number numeric-sort only-matching parents partial perl-regexp "
    "preserve progress quiet raw-output recursive regexp-extended reverse silent stats stdout symbolic text unique "
    "update verbose word-regexp write yes";

bool looks_like_option(const Word& word) {
    return word.text.size() > 1 && word.text[0] == '-';
}

}  // namespace

Options::Options(std::span<const Word> words, std::string_view valued, Order order, Dash dash) : rest_(words) {
    while (!rest_.empty()) {
        const Word& word = rest_.front();
        const bool is_option = dashes_ == std::string_view::npos && looks_like_option(word);
        if (!is_option && order == Order::OptionsFirst) {
            return;
        }
        rest_ = rest_.subspan(1);
        if (!is_option) {
            operands_.reserve(words.size());
            operands_.emplace_back(word);
        } else if (word.text == "--") {
            dashes_ = operands_.size();
        } else if (word.text[1] == '-') {
            read_long(word, 2, valued);
        } else if (dash == Dash::Word) {
            read_long(word, 1, valued);
        } else {
            read_short(word, valued);
        }
    }
}

Argument Options::take_value() {
    if (rest_.empty()) {
        return Argument("");
    }
    const Argument value = rest_.front();
    rest_ = rest_.subspan(1);
    return value;
}

void Options::read_long(const Word& word, std::size_t dashes, std::string_view valued) {
    std::string_view rest = std::string_view(word.text).substr(dashes);
    const std::string_view name = take_word(rest, '=');
    const bool bare = name.size() + dashes == word.text.size();
    if (bare && has_word(valued, name)) {
        options_.push_back({name, take_value()});
        return;
    }
    const bool before_operand = bare && name.size() > 1 && !rest_.empty() && !looks_like_option(rest_.front());
    options_.push_back({name, Argument(word).with(rest), before_operand});
}

void Options::read_short(const Word& word, std::string_view valued) {
    const std::string_view text = word.text;
    for (std::size_t index = 1; index < text.size(); ++index) {
        const std::string_view name = text.substr(index, 1);
        const std::array<char, 2> attached{name[0], '='};
        if (has_word(valued, {attached.data(), attached.size()})) {
            options_.push_back({name, Argument(word).with(text.substr(index + 1))});
            return;
        }
        if (has_word(valued, name)) {
            options_.push_back(
                {name, index + 1 == text.size() ? take_value() : Argument(word).with(text.substr(index + 1))});
            return;
        }
        // Repeats in an endless cluster would only use up memory.
        if (index < kMaxClusterLength || text.find(name[0], 1) == index) {
            options_.push_back({name, Argument("")});
        }
    }
}

bool Options::has(std::string_view names) const {
    return std::any_of(options_.begin(), options_.end(),
                       [names](const Option& option) { return has_word(names, option.name); });
}

bool Options::is_ambiguous(std::string_view flags) const {
    return std::any_of(options_.begin(), options_.end(), [flags](const Option& option) {
        return option.before_operand && !option.name.starts_with("no-") && !has_word(flags, option.name) &&
               !has_word(kUsualFlags, option.name);
    });
}

std::vector<Argument> Options::values(std::string_view names) const {
    std::vector<Argument> found;
    for (const Option& option : options_) {
        if (!option.value.text.empty() && has_word(names, option.name)) {
            found.push_back(option.value);
        }
    }
    return found;
}

std::span<const Argument> Options::after_dashes() const {
    return operands().subspan(std::min(dashes_, operands_.size()));
}

}  // namespace aftertrace::shell
