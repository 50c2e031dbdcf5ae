#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "shell/syntax.h"

namespace aftertrace::shell {

/// All or part of a word.
struct Argument {
    Argument(const Word& word) : text(word.text), certainty(word.certainty), glob(word.glob) {}
    Argument(std::string_view literal) : text(literal) {}

    /// Other text that is as certain as this.
    Argument with(std::string_view other) const {
        Argument changed = *this;
        changed.text = other;
        return changed;
    }

    std::string_view text;
    Certainty certainty = Certainty::Literal;
    bool glob = false;
};

/// A command's arguments, sorted as getopt_long would. Options are named without dashes, in lists such as "o output".
class Options {
public:
    enum class Order : std::uint8_t { Mixed, OptionsFirst };
    /// What `-abc` is: three options, or one as Go's programs and compilers read it.
    enum class Dash : std::uint8_t { Letters, Word };

    /// `valued` lists the options that take a value; "i=" takes one only in its own word, as in `sed -i.bak`.
    /// With OptionsFirst, reading stops at the first operand.
    Options(std::span<const Word> words, std::string_view valued, Order order = Order::Mixed,
            Dash dash = Dash::Letters);

    bool has(std::string_view names) const;
    std::vector<Argument> values(std::string_view names) const;
    std::span<const Argument> operands() const { return operands_; }
    /// Empty when there are fewer.
    std::string_view operand(std::size_t index) const { return index < operands_.size() ? operands_[index].text : ""; }
    /// The operands that follow `--`.
    std::span<const Argument> after_dashes() const;
    /// Whether an operand could be the value of a long option that is in neither `valued` nor `flags`.
    bool is_ambiguous(std::string_view flags) const;
    /// What OptionsFirst left unread.
    std::span<const Word> rest() const { return rest_; }

private:
    struct Option {
        std::string_view name;
        Argument value;
        bool before_operand = false;  ///< long, with no value, and followed by an operand
    };

    void read_long(const Word& word, std::size_t dashes, std::string_view valued);
    void read_short(const Word& word, std::string_view valued);
    Argument take_value();

    std::vector<Option> options_;
    std::vector<Argument> operands_;
    std::size_t dashes_ = std::string_view::npos;
    std::span<const Word> rest_;
};

}  // namespace aftertrace::shell
