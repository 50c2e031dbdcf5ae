#include "shell/options.h"

#include <algorithm>
#include <array>

#include "shell/word_list.h"

namespace aftertrace::shell {
namespace {

constexpr std::size_t kMaxClusterLength = 32;

}  // namespace

Options::Options(std::span<const Word> words, std::string_view valued, Order order) : rest_(words) {
    while (!rest_.empty()) {
        const Word& word = rest_.front();
        const bool is_option = dashes_ == std::string_view::npos && word.text.size() > 1 && word.text[0] == '-';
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
            read_long(word, valued);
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

void Options::read_long(const Word& word, std::string_view valued) {
    std::string_view rest = std::string_view(word.text).substr(2);
    const std::string_view name = take_word(rest, '=');
    const bool separate = name.size() + 2 == word.text.size() && has_word(valued, name);
    options_.push_back({name, separate ? take_value() : Argument(word).with(rest)});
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
