#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace aftertrace::shell {

/// Nesting beyond this is not understood.
inline constexpr std::size_t kMaxDepth = 40;
/// Nor is a text with more words than this. A here-document is one word.
inline constexpr std::size_t kMaxWords = 50'000;

/// What a word holds in place of `$(...)`, and of `<(...)`.
inline constexpr std::string_view kUnknownOutput = "${...}";
inline constexpr std::string_view kProcessSubstitution = "/dev/fd/63";

/// How far a word's text can be trusted to be what the program receives.
enum class Certainty : std::uint8_t {
    Literal,
    Guessed,  ///< a variable was given its likely value, such as one that a branch assigns
    Unknown,  ///< it still holds a `$`, spelt `${NAME}` or `${NAME:?}`, or `${...}` for a command's output
};

struct Word;

struct Expansion {
    enum class Kind : std::uint8_t { Tilde, Variable, Output };

    Kind kind = Kind::Variable;
    std::size_t offset = 0;  ///< in Word::text
    std::size_t length = 0;
    std::string source;          ///< the variable's name, or the start of the command
    std::vector<Word> fallback;  ///< one word, for `${NAME:-word}`
};

struct Word {
    std::string text;  ///< without quotes
    std::vector<Expansion> expansions;
    Certainty certainty = Certainty::Literal;
    bool glob = false;
    bool braces = false;
    bool quoted = false;
};

struct Redirection {
    enum class Kind : std::uint8_t { Read, Write, Text, Document };

    Kind kind = Kind::Read;
    Word target;               ///< a path, or for Text the text
    std::size_t document = 0;  ///< for Document, in Script::documents
    bool empties = false;      ///< for Write: what the file held is gone
};

/// Half-open positions in a sequence of commands.
struct Range {
    std::size_t begin = 0;
    std::size_t end = 0;

    bool empty() const { return begin == end; }
};

struct Step {
    enum class Kind : std::uint8_t { Command, Loop, EnterSubshell, LeaveSubshell };

    Kind kind = Kind::Command;
    std::vector<Word> words;  ///< of a Loop, its variable and then its values
    std::vector<Redirection> redirections;
    Range piped;               ///< the steps whose output is its input
    Range substituted;         ///< the steps whose output is in its words
    std::size_t body_end = 0;  ///< of a Loop, the step after its last
    bool forked = false;       ///< in a pipeline or the background, where `cd` has no lasting effect
    bool conditional = false;  ///< it may not run even if the whole text succeeds
};

struct Document {
    Word body;
    Range substituted;  ///< these steps follow the document's command in the text, but run before it
};

/// Every simple command of a text, in the order of running. All branches are taken, and every loop once.
struct Script {
    std::vector<Step> steps;
    std::vector<Document> documents;
    std::string_view problem;  ///< why the rest of the text was not understood; empty when all was
};

/// Reads Bash syntax in linear time. `depth` is the nesting already used up.
Script parse(std::string_view text, std::size_t depth = 0);

}  // namespace aftertrace::shell
