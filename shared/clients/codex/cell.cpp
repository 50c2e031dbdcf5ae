#include "clients/codex/cell.h"

#include <algorithm>

#include "base/text.h"
#include "json/parse.h"

namespace aftertrace::clients::codex {
namespace {

bool is_quote(char letter) {
    return letter == '"' || letter == '\'' || letter == '`';
}

bool is_name_letter(char letter) {
    return is_alnum(letter) || letter == '_' || letter == '$';
}

/// Takes one pass over the code, whatever it holds.
class CellReader {
public:
    explicit CellReader(std::string_view code) : rest_(code) {}

    std::vector<CellCall> calls() {
        std::vector<CellCall> found;
        while (skip_blanks()) {
            if (is_quote(rest_[0])) {
                read_string();
            } else if (const std::string_view name = read_name(); name.empty()) {
                rest_.remove_prefix(1);
            } else if (name == "tools" && take('.')) {
                if (std::string tool(read_name()); take('(')) {
                    found.push_back({std::move(tool), take('{') ? read_object(0) : read_scalar()});
                }
            }
        }
        return found;
    }

private:
    void skip_past(std::string_view end) {
        const std::size_t found = rest_.find(end, 2);
        rest_.remove_prefix(found == kNowhere ? rest_.size() : found + end.size());
    }

    /// False at the end of the code.
    bool skip_blanks() {
        while (!rest_.empty()) {
            if (rest_.starts_with("//") || rest_.starts_with("/*")) {
                skip_past(rest_[1] == '/' ? "\n" : "*/");
            } else if (is_space(rest_[0])) {
                rest_.remove_prefix(1);
            } else {
                return true;
            }
        }
        return false;
    }

    bool take(char letter) {
        const bool is_next = skip_blanks() && rest_[0] == letter;
        rest_.remove_prefix(is_next ? 1 : 0);
        return is_next;
    }

    std::string_view read_name() {
        const std::string_view name(rest_.begin(), std::ranges::find_if_not(rest_, is_name_letter));
        rest_.remove_prefix(name.size());
        return name;
    }

    /// Respelt as JSON, whose parser knows the escapes. Null for a template that has an expression.
    json::Value read_string() {
        const char quote = rest_[0];
        std::string spelt = "\"";
        bool is_literal = true;
        for (rest_.remove_prefix(1); !rest_.empty() && rest_[0] != quote; rest_.remove_prefix(1)) {
            is_literal = is_literal && !(quote == '`' && rest_.starts_with("${"));
            if (rest_[0] == '\\' && rest_.size() > 1) {
                rest_.remove_prefix(1);
                spelt += contains("\"\\bfnrtu", rest_.substr(0, 1)) ? "\\" : "";
            } else if (rest_[0] == '"') {
                spelt += '\\';
            }
            spelt += rest_[0];
        }
        rest_.remove_prefix(rest_.empty() ? 0 : 1);
        auto parsed = json::parse_repairing(spelt + "\"");
        return is_literal && parsed ? std::move(parsed->value) : json::Value();
    }

    bool ends_value() { return !skip_blanks() || contains(",})]", rest_.substr(0, 1)); }

    /// A string that is the whole of its expression. Anything else is skipped.
    json::Value read_scalar() {
        if (skip_blanks() && is_quote(rest_[0])) {
            if (json::Value text = read_string(); ends_value()) {
                return text;
            }
        }
        for (std::size_t depth = 0; skip_blanks() && (depth > 0 || !ends_value());) {
            if (is_quote(rest_[0])) {
                read_string();
                continue;
            }
            depth += contains("{([", rest_.substr(0, 1)) ? 1U : 0U;
            depth -= contains("})]", rest_.substr(0, 1)) ? 1U : 0U;
            rest_.remove_prefix(1);
        }
        return {};
    }

    /// A literal that is the whole of its expression. Anything else is skipped.
    json::Value read_value(int depth) {
        constexpr int kDeepest = 8;
        const bool is_object = depth < kDeepest && take('{');
        if (!is_object && (depth >= kDeepest || !take('['))) {
            return read_scalar();
        }
        json::Value value = is_object ? read_object(depth + 1) : read_array(depth + 1);
        if (take(is_object ? '}' : ']') && ends_value()) {
            return value;
        }
        read_scalar();
        return {};
    }

    /// From after its bracket.
    json::Value read_array(int depth) {
        json::Array items;
        while (!ends_value()) {
            items.push_back(read_value(depth));
            if (!take(',')) {
                break;
            }
        }
        return items;
    }

    /// From after its brace.
    json::Value read_object(int depth) {
        json::Value object = json::Object{};
        while (!ends_value()) {
            const json::Value key = is_quote(rest_[0]) ? read_string() : json::Value(read_name());
            // Without a colon the member is a variable's, or spread from one.
            const bool has_value = take(':');
            json::Value value = read_value(depth);
            object.edit_members().push_back({std::string(key.string()), has_value ? std::move(value) : nullptr});
            if (!take(',')) {
                break;
            }
        }
        return object;
    }

    std::string_view rest_;
};

}  // namespace

std::vector<CellCall> calls_in_cell(std::string_view code) {
    return CellReader(code).calls();
}

}  // namespace aftertrace::clients::codex
