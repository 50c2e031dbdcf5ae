#include "shell/find.h"

#include <algorithm>

#include "base/text.h"
#include "base/word_list.h"

namespace aftertrace::shell {
namespace {

constexpr std::size_t kMaxPatterns = 64;

void add_matches(Search& search, std::span<const Word> roots, std::vector<std::string_view> names, bool narrowed) {
    // `?*` stands for some of the files, where `*` would say all of them.
    const bool vague = names.empty() && narrowed;
    if (names.empty() || names.size() > kMaxPatterns) {
        names = {vague ? "?*" : "*"};
    }
    const Word here{"."};
    for (const Word& root : roots.empty() ? std::span(&here, 1) : roots) {
        for (const std::string_view name : std::span(names).first(roots.size() > kMaxPatterns ? 1 : names.size())) {
            Word& match = search.matches.emplace_back(root);
            match.text.append("/**/").append(name.substr(0, 255));
            match.glob = true;
            match.certainty = std::max(root.certainty, vague ? Certainty::Guessed : Certainty::Literal);
        }
    }
}

}  // namespace

Search read_search(std::span<const Word> arguments) {
    while (!arguments.empty() && has_word("-H -L -P", arguments[0].text)) {
        arguments = arguments.subspan(1);
    }
    const auto first_test = std::find_if(arguments.begin(), arguments.end(), [](const Word& word) {
        return word.text.starts_with('-') || word.text == "(" || word.text == "!";
    });
    Search search;
    std::vector<std::string_view> names;
    bool narrowed = false;
    for (auto word = first_test; word != arguments.end(); ++word) {
        const bool negated = word != first_test && has_word("! -not", (word - 1)->text);
        const bool pruned = arguments.end() - word > 3 && (word + 2)->text == "-prune" && (word + 3)->text == "-o";
        if (has_word("-exec -execdir -ok -okdir", word->text)) {
            const auto end =
                std::find_if(word, arguments.end(), [](const Word& last) { return has_word("; +", last.text); });
            search.commands.emplace_back(word + 1, end);
            word = end - 1;
        } else if (has_word("-name -iname", word->text) && word + 1 != arguments.end() && !negated && !pruned) {
            names.emplace_back((++word)->text);
        } else if (!negated && !pruned) {
            search.deletes = search.deletes || word->text == "-delete";
            narrowed = narrowed || (word->text == "l" && (word - 1)->text == "-type") ||
                       has_word(
                           "-path -ipath -regex -iregex -empty -mtime -mmin -atime -ctime -newer -size "
                           "-user -perm -xtype -lname -inum",
                           word->text);
        }
    }
    const auto says = [arguments](std::string_view tests) {
        return std::any_of(arguments.begin(), arguments.end(),
                           [tests](const Word& word) { return has_word(tests, word.text); });
    };
    search.only_empty = says("-empty") && !says("-o -or -not ! ,");
    add_matches(search, {arguments.begin(), first_test}, std::move(names), narrowed);
    return search;
}

}  // namespace aftertrace::shell
