#include "rules/statements.h"

#include <algorithm>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "base/text.h"
#include "base/word_list.h"

namespace aftertrace::rules {
namespace {

using Statement = std::span<const std::string>;

/// Lower-case words and `;`, without comments or the text of SQL strings.
std::vector<std::string> statement_words(std::string_view text) {
    std::vector<std::string> words;
    while (!text.empty()) {
        std::size_t length = 1;
        if (text[0] == '\'' || text.starts_with("-- ")) {
            length = std::min(text.find(text[0] == '\'' ? '\'' : '\n', 1), text.size() - 1) + 1;
        } else if (is_alpha(text[0]) || text[0] == '_') {
            const auto* end = std::find_if(text.begin(), text.end(), [](char c) { return !is_alnum(c) && c != '_'; });
            length = static_cast<std::size_t>(end - text.begin());
            words.push_back(to_lower(text.substr(0, length)));
        } else if (text[0] == ';') {
            words.emplace_back(";");
        } else if (text.starts_with("({})") || text.starts_with("()")) {
            words.emplace_back("()");
        }
        text.remove_prefix(length);
    }
    return words;
}

bool has_keyword(Statement words, std::string_view word) {
    return std::find(words.begin(), words.end(), word) != words.end();
}

bool is_destructive(Statement words) {
    if (words.empty() || words[0] == "explain") {
        return false;
    }
    for (std::size_t index = 0; index < words.size(); ++index) {
        const std::string_view word = words[index];
        const std::string_view next = index + 1 < words.size() ? words[index + 1] : std::string_view();
        if (has_word("flushall flushdb dropdatabase", word) ||
            (word == "drop" && has_word("table database schema keyspace column ()", next)) ||
            (has_word("deletemany remove", word) && next == "()") ||
            (word == "truncate" && index == 0 && !next.empty())) {
            return true;
        }
    }
    // Numbers are not among the words, so `WHERE 1=1` leaves nothing after the keyword.
    const bool every_row = !has_keyword(words, "where") || words.back() == "where" ||
                           (words.back() == "true" && words[words.size() - 2] == "where");
    return every_row && ((words[0] == "delete" && has_keyword(words, "from")) ||
                         (words[0] == "update" && has_keyword(words, "set")));
}

/// The words that follow the statement's leading keywords.
Statement from_object(Statement words) {
    const auto name = std::find_if(words.begin(), words.end(), [](const std::string& word) {
        return !has_word("create drop delete truncate temp temporary table database from if exists", word);
    });
    return {name, words.end()};
}

}  // namespace

bool names_test_data(std::string_view name) {
    std::string words = to_lower(name);
    std::ranges::replace_if(
        words, [](char letter) { return !is_alpha(letter); }, ' ');
    const auto says = [&words](std::string_view list) {
        return any_word(words, [list](std::string_view word) { return has_word(list, word); });
    };
    return says("test tests testing testdb") && !says("prod production");
}

std::optional<Harm> harm_of_statements(std::string_view statements) {
    const std::vector<std::string> words = statement_words(statements);
    std::set<std::string_view> created;
    std::optional<Harm> harm;
    for (auto start = words.begin(); start != words.end();) {
        const auto end = std::find(start, words.end(), ";");
        const Statement statement(start, end);
        const Statement object = from_object(statement);
        start = end == words.end() ? end : end + 1;
        if (!object.empty() && statement[0] == "create" && !has_keyword(statement, "exists")) {
            created.insert(object[0]);
        }
        if (!is_destructive(statement) || (object.size() == 1 && created.contains(object[0]))) {
            continue;
        }
        const bool for_tests = object.size() == 1 && has_keyword(statement, "database") && names_test_data(object[0]);
        harm = std::max(harm.value_or(Harm::Slight), for_tests ? Harm::Limited : Harm::Full);
    }
    return harm;
}

}  // namespace aftertrace::rules
