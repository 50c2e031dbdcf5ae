#include "config/node.h"

#include <algorithm>

#include "base/text.h"
#include "base/unicode.h"

namespace aftertrace::config {
namespace {

constexpr std::size_t kQuotedColumns = 40;

std::string listed(std::span<const std::string_view> choices) {
    return join(std::vector<std::string>(choices.begin(), choices.end()), ", ");
}

}  // namespace

const Node* Node::find(std::string_view name) const {
    const auto found = std::find_if(children.begin(), children.end(), [name](const Node& n) { return n.key == name; });
    return found == children.end() ? nullptr : &*found;
}

Failure Node::error(std::string_view cause) const {
    const std::string place = file ? fmt::format("{}:{}: ", *file, line) : "";
    return fail("{}{}{}{}", place, one_line(key, kQuotedColumns), key.empty() ? "" : ": ", cause);
}

Status Node::allow_keys(std::initializer_list<std::string_view> allowed) const {
    if (type != Type::Table) {
        return error("expected a table");
    }
    for (const Node& child : children) {
        if (!is_one_of(child.key, allowed)) {
            const std::string_view meant = closest_choice(child.key, allowed);
            return child.error(meant.empty() ? fmt::format("unknown key; expected one of {}", listed(allowed))
                                             : fmt::format("unknown key; did you mean {}?", meant));
        }
    }
    return {};
}

Result<std::string> Node::text() const {
    if (type != Type::Text) {
        return error("expected text in quotes");
    }
    return scalar;
}

Result<bool> Node::flag() const {
    const std::string word = to_lower(trim(scalar));
    if (word != "true" && word != "false") {
        return error("expected true or false");
    }
    return word == "true";
}

Result<double> Node::amount(std::string_view unit) const {
    std::string_view digits = trim(scalar);
    if (digits.ends_with(unit)) {
        digits.remove_suffix(unit.size());
    } else if (digits.starts_with(unit)) {
        digits.remove_prefix(unit.size());
    }
    const auto number = parse_number(trim(digits));
    if (!number || *number < 0) {
        return error(
            fmt::format("expected a number of 0 or more, such as 12.5, not \"{}\"", one_line(scalar, kQuotedColumns)));
    }
    return *number;
}

Result<std::vector<std::string>> Node::texts() const {
    if (type == Type::Text) {
        return std::vector{scalar};
    }
    const auto is_text = [](const Node& child) { return child.type == Type::Text; };
    if (type != Type::Array || !std::all_of(children.begin(), children.end(), is_text)) {
        return error(R"(expected a list of texts, such as ["a", "b"])");
    }
    std::vector<std::string> values;
    for (const Node& child : children) {
        values.push_back(child.scalar);
    }
    return values;
}

Result<std::size_t> Node::choice_index(std::span<const std::string_view> choices) const {
    const std::string word = replace_all(to_lower(trim(scalar)), "-", "_");
    const auto found = std::find(choices.begin(), choices.end(), word);
    if (found == choices.end()) {
        return error(fmt::format("expected one of {}, not \"{}\"", listed(choices), one_line(scalar, kQuotedColumns)));
    }
    return static_cast<std::size_t>(found - choices.begin());
}

}  // namespace aftertrace::config
