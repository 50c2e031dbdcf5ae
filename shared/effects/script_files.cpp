// Inline programs are not parsed. Calls that plainly name a file are picked out of their tokens.
#include <algorithm>
#include <map>

#include "base/text.h"
#include "base/word_list.h"
#include "effects/footprint.h"

namespace aftertrace::effects {
namespace {

constexpr std::size_t kMaxTokens = 100'000;
constexpr std::size_t kMaxLiteralLength = 512;
constexpr int kMaxJoins = 8;

constexpr std::string_view kNetworkCalls =
    "urlopen( requests.post( requests.get( httpx. HTTPSConnection( HTTPConnection( fetch( create_connection( "
    "socket.socket( smtplib. net.connect( https.request(";

struct FileCall {
    std::string_view names;
    Action action;
    bool recursive = false;
};

constexpr FileCall kFileCalls[] = {
    {"open read_text read_bytes readFileSync readFile file_get_contents read_csv load_dotenv dotenv_values",
     Action::Read},
    {"write_text write_bytes writeFileSync writeFile appendFileSync appendFile file_put_contents to_csv",
     Action::Modified},
    {"unlink unlinkSync", Action::Deleted},
    {"rmtree rmSync rm_rf", Action::Deleted, true},
};

constexpr FileCall kRemove{"remove", Action::Deleted};

struct Token {
    std::string_view text;
    bool literal = false;
};

/// Takes a quoted string off the source, and returns what is between the quotes.
std::string_view take_literal(std::string_view& source) {
    const bool triple = source.starts_with("'''") || source.starts_with(R"(""")");
    const std::string_view quote = source.substr(0, triple ? 3 : 1);
    std::size_t end = quote.size();
    while (end < source.size() && !source.substr(end).starts_with(quote) &&
           (triple || quote == "`" || source[end] != '\n')) {
        end += source[end] == '\\' ? 2U : 1U;
    }
    const std::string_view text = source.substr(quote.size(), end - quote.size());
    source.remove_prefix(std::min(end + quote.size(), source.size()));
    return text;
}

std::vector<Token> tokens_of(std::string_view source) {
    std::vector<Token> tokens;
    while (!source.empty() && tokens.size() < kMaxTokens) {
        if (source[0] == '"' || source[0] == '\'' || source[0] == '`') {
            tokens.push_back({take_literal(source), true});
            continue;
        }
        const auto* end = std::find_if(source.begin(), source.end(), [](char c) { return !is_alnum(c) && c != '_'; });
        const std::size_t length = std::max<std::size_t>(1, static_cast<std::size_t>(end - source.begin()));
        if (source[0] != ' ' && source[0] != '\t') {
            tokens.push_back({source.substr(0, length)});
        }
        source.remove_prefix(length);
    }
    return tokens;
}

class Scanner {
public:
    Scanner(std::string_view source, Footprint& footprint)
        : tokens_(tokens_of(source)),
          moves_(contains(source, "cwd=") || contains(source, "cwd:") || contains(source, "chdir")),
          footprint_(footprint) {}

    void scan() {
        for (std::size_t at = 0; at < tokens_.size(); ++at) {
            if (tokens_[at].literal) {
                mention(tokens_[at].text);
            } else if (symbol(at + 1) == "=" && symbol(at + 2) != "=") {
                const Value value = value_at(at + 2);
                const bool whole = value.end >= tokens_.size() || has_word("\n ; #", symbol(value.end));
                variables_[tokens_[at].text] = whole ? value.path : "";
            } else if (symbol(at) == "for" || symbol(at) == "as") {
                variables_.erase(symbol(at + 1));
            } else if (symbol(at) == "chdir") {
                footprint_.cwd.certainty = shell::Certainty::Unknown;
            } else if (has_word("execute executescript exec query", symbol(at)) && symbol(at + 1) == "(" &&
                       at + 2 < tokens_.size() && tokens_[at + 2].literal && has_word(", )", symbol(at + 3))) {
                footprint_.statements.append(tokens_[at + 2].text).append("\n;");
            } else if (symbol(at) == "connect" || symbol(at) == "Database") {
                note_database(at);
            } else if (starts_process(at)) {
                scan_process(at + 2);
            } else {
                scan_call(at);
            }
        }
    }

private:
    struct Value {
        std::string path;
        std::size_t end = 0;
    };

    std::string_view symbol(std::size_t at) const {
        return at < tokens_.size() && !tokens_[at].literal ? tokens_[at].text : "";
    }

    static bool could_be_path(std::string_view text) {
        return text.size() <= kMaxLiteralLength && text.find_first_of("\n{$\\") == std::string_view::npos &&
               !contains(text, "://");
    }

    void mention(std::string_view text) {
        if (could_be_path(text) && contains(text, "/")) {
            footprint_.add_text(text, Action::Read, false, Basis::Mentioned);
        }
    }

    /// A literal or a variable that holds one, perhaps inside Path() or expanduser().
    Value piece_at(std::size_t at) const {
        for (int skipped = 0; skipped < 2 && has_word("os path pathlib", symbol(at)) && symbol(at + 1) == ".";
             ++skipped) {
            at += 2;
        }
        if (symbol(at) == "Path" && symbol(at + 2) == "home") {
            return {"~", at + 5};
        }
        const bool wrapped = has_word("Path expanduser", symbol(at)) && symbol(at + 1) == "(";
        at += wrapped ? 2 : 0;
        if (at >= tokens_.size() || (wrapped && symbol(at + 1) != ")")) {
            return {};
        }
        const auto variable = variables_.find(symbol(at));
        std::string_view text = tokens_[at].literal ? tokens_[at].text : "";
        if (!tokens_[at].literal && variable != variables_.end()) {
            text = variable->second;
        }
        return {std::string(could_be_path(text) ? text : ""), at + (wrapped ? 2 : 1)};
    }

    /// Pieces joined by pathlib's `/`, perhaps in brackets.
    Value value_at(std::size_t at) const {
        const bool bracketed =
            symbol(at) == "(" && (at == 0 || symbol(at - 1).empty() || !is_alnum(symbol(at - 1).back()));
        Value value = piece_at(at + (bracketed ? 1 : 0));
        for (int joins = 0; joins < kMaxJoins && !value.path.empty() && symbol(value.end) == "/"; ++joins) {
            const Value next = piece_at(value.end + 1);
            value = {next.path.empty() || value.path.size() > kMaxLiteralLength ? "" : value.path + "/" + next.path,
                     next.end};
        }
        if (bracketed && symbol(value.end++) != ")") {
            return {};
        }
        return value;
    }

    void note_database(std::size_t at) {
        if (symbol(at + 1) == "(") {
            const bool literal = at + 2 < tokens_.size() && tokens_[at + 2].literal;
            footprint_.databases.emplace_back(literal ? tokens_[at + 2].text : "");
        }
    }

    bool starts_process(std::size_t at) const {
        return symbol(at + 1) == "(" && (has_word("system popen execSync shell_exec", symbol(at)) ||
                                         (at >= 2 && symbol(at - 2) == "subprocess"));
    }

    /// Takes a string, or a list of words. Whatever is worked out at run time becomes an unknown variable.
    void scan_process(std::size_t at) {
        // A `cd` that may not run leaves the folder in doubt.
        std::string text = moves_ ? ": || cd .; " : "";
        if (at < tokens_.size() && tokens_[at].literal) {
            footprint_.shell_texts.push_back(text + std::string(tokens_[at].text) +
                                             (has_word(", )", symbol(at + 1)) ? "" : "$_"));
        } else if (symbol(at) == "[") {
            for (++at; at < tokens_.size() && tokens_[at].literal && has_word(", ]", symbol(at + 1)); at += 2) {
                text += shell_quote(tokens_[at].text) + " ";
            }
            footprint_.shell_texts.push_back(text + (symbol(at - 1) == "]" ? "" : "$_"));
        }
    }

    void scan_call(std::size_t at) {
        if (const Value object = value_at(at); !object.path.empty() && symbol(object.end) == ".") {
            add(NameIndex<kFileCalls>::find(symbol(object.end + 1)), object.path, object.end + 3);
        }
        if (symbol(at + 1) != "(" || symbol(at).ends_with("_text") || symbol(at).ends_with("_bytes")) {
            return;
        }
        const Value first = value_at(at + 2);
        const bool removes = symbol(at) == kRemove.names && at >= 2 && symbol(at - 2) == "os";
        const bool is_mode = symbol(at) == "open" && has_word("r w a rb wb", first.path);
        if (has_word(", )", symbol(first.end)) && !is_mode) {
            add(removes ? &kRemove : NameIndex<kFileCalls>::find(symbol(at)), first.path,
                symbol(first.end) == "," ? first.end + 1 : tokens_.size());
        }
    }

    void add(const FileCall* call, std::string_view path, std::size_t mode_at) {
        if (call == nullptr) {
            return;
        }
        mode_at += symbol(mode_at) == "mode" ? 2U : 0U;
        const bool writes = mode_at < tokens_.size() && tokens_[mode_at].literal &&
                            has_word("w a x wb ab wt w+ a+ r+ rb+", tokens_[mode_at].text);
        footprint_.add_text(path, writes && call->action == Action::Read ? Action::Modified : call->action,
                            call->recursive);
    }

    std::vector<Token> tokens_;
    bool moves_;  ///< its commands may run in another folder
    std::map<std::string_view, std::string> variables_;
    Footprint& footprint_;
};

}  // namespace

void infer_script(std::string_view source, Footprint& footprint) {
    Scanner(source, footprint).scan();
    const std::size_t known = footprint.hosts.size();
    footprint.add_urls_in(source);
    if (footprint.hosts.size() == known &&
        any_word(kNetworkCalls, [source](std::string_view call) { return contains(source, call); })) {
        footprint.add_host("");
    }
}

}  // namespace aftertrace::effects
