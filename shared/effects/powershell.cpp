#include <algorithm>
#include <utility>

#include "base/text.h"
#include "base/word_list.h"
#include "effects/footprint.h"

namespace aftertrace::effects {
namespace {

struct Cmdlet {
    std::string_view names;
    std::string_view posix;
};

constexpr Cmdlet kCmdlets[] = {
    {"remove-item ri rm del erase rd rmdir", "rm"},
    {"get-content gc type", "cat"},
    {"set-content add-content out-file clear-content", "tee"},
    {"new-item", "touch"},
    {"copy-item copy", "cp"},
    {"move-item move", "mv"},
    {"set-location sl", "cd"},
    {"invoke-webrequest invoke-restmethod iwr irm", "curl"},
    {"invoke-expression iex", "sh -s"},
    {"write-output write-host get-childitem gci dir test-path get-location select-object where-object", ":"},
};

constexpr std::string_view kPunctuation = ";|&\n(){}>";

/// Takes one word off the text, without its quotes.
std::string take_token(std::string_view& text) {
    std::string token;
    for (char quote = '\0'; !text.empty(); text.remove_prefix(1)) {
        const char letter = text[0];
        if (quote == '\0' && (is_space(letter) || letter == ',' || contains(kPunctuation, text.substr(0, 1)))) {
            break;
        }
        if (letter == quote || (quote == '\0' && (letter == '"' || letter == '\''))) {
            quote = letter == quote ? '\0' : letter;
        } else if (letter != '`') {
            token += letter == '\\' ? '/' : letter;
        }
    }
    return token;
}

/// Leaves patterns and variables live, and everything else plain.
std::string as_posix_word(std::string_view token) {
    std::string word;
    for (const char letter : replace_all(replace_all(token, "$env:USERPROFILE", "$HOME"), "$env:", "$")) {
        const bool live = is_alnum(letter) || contains("$*~_/.-=", {&letter, 1});
        word.append(live ? "" : "\\").append(1, letter == '\n' ? ' ' : letter);
    }
    return word;
}

class Translator {
public:
    std::string translate(std::string_view text) {
        while (!text.empty()) {
            if (text[0] == '#') {
                text.remove_prefix(std::min(text.find('\n'), text.size()));
            } else if (contains(kPunctuation, text.substr(0, 1))) {
                add_punctuation(text[0]);
                text.remove_prefix(1);
            } else if (is_space(text[0]) || text[0] == ',') {
                text.remove_prefix(1);
            } else {
                add_word(take_token(text));
            }
        }
        return out_;
    }

private:
    void add_punctuation(char mark) {
        redirects_ = mark == '>';
        if (!redirects_) {
            out_ += mark == '|' && !starts_command_ ? " |" : " ;";
            starts_command_ = true;
        }
    }

    void add_word(const std::string& token) {
        const std::string lower = to_lower(token);
        if (std::exchange(skips_value_, false) || (redirects_ && lower == "$null")) {
            redirects_ = false;
        } else if (std::exchange(redirects_, false)) {
            out_ += " >" + (token.empty() ? "/dev/null" : as_posix_word(token));
        } else if (starts_command_ && (token.starts_with('$') || token == "=")) {
            return;
        } else if (std::exchange(starts_command_, false)) {
            cmdlet_ = NameIndex<kCmdlets>::find(lower);
            // The quotes keep a word such as `if` from opening a block.
            out_ += " " + (cmdlet_ != nullptr ? std::string(cmdlet_->posix) : "''" + as_posix_word(token));
        } else if (cmdlet_ == nullptr || !token.starts_with('-')) {
            out_ += " " + as_posix_word(token);
        } else if (lower.size() > 1 && (std::string_view("-recurse").starts_with(lower) || lower == "-rf")) {
            out_ += " -r";
        } else if (has_word("-outfile -infile", lower)) {
            out_ += lower == "-outfile" ? " -o" : " -T";
        } else {
            skips_value_ = has_word(
                "-value -encoding -itemtype -erroraction -method -body -headers -contenttype -tail -totalcount", lower);
        }
    }

    std::string out_;
    const Cmdlet* cmdlet_ = nullptr;
    bool starts_command_ = true;
    bool redirects_ = false;
    bool skips_value_ = false;
};

}  // namespace

std::string powershell_as_posix(std::string_view text) {
    return Translator().translate(text);
}

}  // namespace aftertrace::effects
