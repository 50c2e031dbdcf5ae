#include "shell/parser.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "base/word_list.h"

namespace aftertrace::shell {
namespace {

constexpr std::string_view kSyntaxError = "a syntax error";
constexpr std::string_view kCaseEnd = "esac";
constexpr std::string_view kTests = "test [ grep egrep rg cmp diff command which type hash pgrep ls stat";

struct Operator {
    std::string_view symbol;
    Redirection::Kind kind;
};

// Longest first.
constexpr Operator kOperators[] = {
    {"<<<", Redirection::Kind::Text},  {"<<-", Redirection::Kind::Document}, {"<<", Redirection::Kind::Document},
    {"&>>", Redirection::Kind::Write}, {"&>", Redirection::Kind::Write},     {">>", Redirection::Kind::Write},
    {">|", Redirection::Kind::Write},  {">&", Redirection::Kind::Write},     {"<>", Redirection::Kind::Write},
    {"<&", Redirection::Kind::Read},   {">", Redirection::Kind::Write},      {"<", Redirection::Kind::Read},
};

bool names_descriptor(std::string_view text) {
    return std::all_of(text.begin(), text.end(), [](char letter) { return is_digit(letter) || letter == '-'; });
}

Step marker(Step::Kind kind) {
    Step step;
    step.kind = kind;
    return step;
}

}  // namespace

Script parse(std::string_view text, std::size_t depth) {
    Script script;
    std::size_t words = 0;
    Parser(text, script, depth, words).read_list("", {});
    return script;
}

Parser::Nested::Nested(Parser& parser) : parser_(parser) {
    if (++parser_.depth_ > kMaxDepth) {
        parser_.give_up("nested too deeply");
    }
}

bool Parser::take(std::string_view symbol) {
    const bool seen = sees(symbol);
    at_ += seen ? symbol.size() : 0;
    return seen;
}

bool Parser::sees_keyword(std::string_view keyword) const {
    return peek() == keyword[0] && sees(keyword) &&
           (at_ + keyword.size() == text_.size() || ends_word(peek(keyword.size())));
}

bool Parser::take_keyword(std::string_view keyword) {
    return sees_keyword(keyword) && take(keyword);
}

bool Parser::sees_word() const {
    return !at_end() && (!ends_word(peek()) || sees("<(") || sees(">("));
}

void Parser::give_up(std::string_view problem) {
    if (script_.problem.empty()) {
        script_.problem = problem;
    }
    at_ = text_.size();
}

void Parser::skip_blanks() {
    while (peek() == ' ' || peek() == '\t' || (peek() == '\\' && peek(1) == '\n')) {
        at_ += peek() == '\\' ? 2U : 1U;
    }
    if (peek() == '#') {
        at_ = std::min(text_.find('\n', at_), text_.size());
    }
}

void Parser::skip_lines() {
    for (skip_blanks(); take("\n"); skip_blanks()) {
        read_documents();
    }
}

bool Parser::take_closer(std::string_view closer) {
    if (closer == kCaseEnd) {
        return take(";;&") || take(";;") || take(";&") || sees_keyword(kCaseEnd);
    }
    return closer == ")" ? take(closer) : !closer.empty() && take_keyword(closer);
}

void Parser::read_list(std::string_view closer, Range piped) {
    const Nested nested(*this);
    const bool outer = conditional_;
    Chain chain{.in_branch = outer};
    for (skip_lines(); !at_end(); skip_lines()) {
        if (take_closer(closer)) {
            conditional_ = outer;
            return;
        }
        if (!take_joint(chain)) {
            read_link(chain, piped);
        }
    }
    if (!closer.empty()) {
        give_up("an unclosed bracket or block");
    }
}

/// What follows `&&` counts as run unless a test or a later `||` shows that failure was expected.
bool Parser::take_joint(Chain& chain) {
    std::vector<Step>& steps = script_.steps;
    if (take("&&")) {
        conditional_ = conditional_ || tested_;
        chain.dependent = chain.dependent == 0 ? steps.size() : chain.dependent;
        chain.continues = true;
    } else if (take("||")) {
        for (std::size_t index = std::exchange(chain.dependent, 0); index != 0 && index < steps.size(); ++index) {
            steps[index].conditional = true;
        }
        conditional_ = true;
        chain.continues = true;
    } else if (take_keyword("then") || take_keyword("else") || take_keyword("elif")) {
        chain.in_branch = true;
    } else {
        return take(";") || (!sees("&>") && take("&")) || take_keyword("do");
    }
    return true;
}

void Parser::read_link(Chain& chain, Range piped) {
    if (!std::exchange(chain.continues, false)) {
        conditional_ = chain.in_branch || std::exchange(function_follows_, false);
        chain.dependent = 0;
    }
    const std::size_t before = at_;
    read_pipeline(piped);
    if (at_ == before) {
        give_up(kSyntaxError);
    }
}

/// A list that may be passed over whole.
void Parser::read_branches(std::string_view closer, Range piped) {
    const bool outer = std::exchange(conditional_, true);
    read_list(closer, piped);
    conditional_ = outer;
}

void Parser::read_pipeline(Range piped) {
    const std::size_t first = piped.empty() ? script_.steps.size() : piped.begin;
    for (bool first_stage = true;; first_stage = false) {
        const std::size_t before = script_.steps.size();
        read_command(piped);
        skip_blanks();
        const bool goes_on = !sees("||") && (take("|&") || take("|"));
        if (script_.steps.size() > before) {
            script_.steps.back().forked = goes_on || !first_stage || (sees("&") && !sees("&&"));
        }
        if (!goes_on) {
            return;
        }
        piped = {first, script_.steps.size()};
        skip_lines();
    }
}

void Parser::read_command(Range piped) {
    while (take_keyword("!") || take_keyword("coproc") || (!sees("time -") && take_keyword("time"))) {
        skip_blanks();
    }
    const std::size_t first = script_.steps.size();
    if (!read_compound(piped)) {
        read_simple(piped);
        return;
    }
    Step trailer;
    trailer.piped = {first, script_.steps.size()};
    for (skip_blanks(); read_redirection(trailer);) {
        skip_blanks();
    }
    if (!trailer.redirections.empty()) {
        trailer.conditional = conditional_;
        script_.steps.push_back(std::move(trailer));
    }
}

bool Parser::read_compound(Range piped) {
    if (take_arithmetic()) {
        return true;
    }
    if (take("(")) {
        read_subshell(piped);
    } else if (take_keyword("{")) {
        read_list("}", piped);
    } else if (take_keyword("if")) {
        read_list("fi", piped);
    } else if (take_keyword("while") || take_keyword("until")) {
        read_branches("done", piped);
    } else if (take_keyword("for") || take_keyword("select")) {
        read_loop(piped);
    } else if (take_keyword("case")) {
        read_case(piped);
    } else if (take_keyword("[[")) {
        read_condition();
        tested_ = true;
    } else if (take_keyword("function")) {
        skip_blanks();
        read_word();
        function_follows_ = true;
    } else {
        return false;
    }
    return true;
}

void Parser::read_subshell(Range piped) {
    script_.steps.push_back(marker(Step::Kind::EnterSubshell));
    if (++words_ > kMaxWords) {
        give_up("too long");
    }
    read_list(")", piped);
    script_.steps.push_back(marker(Step::Kind::LeaveSubshell));
}

void Parser::read_loop(Range piped) {
    skip_blanks();
    if (take_arithmetic()) {
        read_list("done", piped);
        return;
    }
    Step loop = marker(Step::Kind::Loop);
    loop.words.push_back(read_word());
    skip_lines();
    if (take_keyword("in")) {
        for (skip_blanks(); sees_word(); skip_blanks()) {
            loop.words.push_back(read_word());
        }
    }
    const std::size_t index = script_.steps.size();
    script_.steps.push_back(std::move(loop));
    read_list("done", piped);
    script_.steps[index].body_end = script_.steps.size();
}

void Parser::read_case(Range piped) {
    skip_blanks();
    read_word();
    skip_lines();
    if (!take_keyword("in")) {
        give_up(kSyntaxError);
    }
    for (skip_lines(); !take_keyword(kCaseEnd); skip_lines()) {
        take("(");
        do {
            skip_blanks();
            read_word();
            skip_blanks();
        } while (take("|"));
        if (!take(")")) {
            give_up(kSyntaxError);
            return;
        }
        read_branches(kCaseEnd, piped);
    }
}

/// Between `[[` and `]]` the operators compare, and do not redirect or join.
void Parser::read_condition() {
    for (skip_lines(); !take_keyword("]]"); skip_lines()) {
        if (at_end()) {
            give_up(kSyntaxError);
            return;
        }
        if (sees_word()) {
            read_word();
        } else {
            ++at_;
        }
    }
}

void Parser::read_simple(Range piped) {
    Step step;
    step.piped = piped;
    step.substituted.begin = script_.steps.size();
    step.words.reserve(6);
    for (; !at_end(); skip_blanks()) {
        if (read_redirection(step)) {
            continue;
        }
        if (!sees_word()) {
            break;
        }
        step.words.push_back(read_word());
    }
    if (take("(")) {
        // A function's name. Its body is read next, as though it ran.
        skip_blanks();
        if (step.words.size() == 1 && take(")")) {
            function_follows_ = true;
            return;
        }
        give_up(kSyntaxError);
    }
    step.substituted.end = script_.steps.size();
    step.conditional = conditional_;
    tested_ = !step.words.empty() && has_word(kTests, step.words[0].text);
    if (!step.words.empty() || !step.redirections.empty()) {
        script_.steps.push_back(std::move(step));
    }
}

bool Parser::read_redirection(Step& step) {
    std::size_t digits = 0;
    while (is_digit(peek(digits))) {
        ++digits;
    }
    const char first = peek(digits);
    const bool redirects = first == '<' || first == '>' || (digits == 0 && sees("&>"));
    if (!redirects || peek(digits + 1) == '(') {
        return false;
    }
    at_ += digits;
    const Operator* found = std::find_if(std::begin(kOperators), std::end(kOperators),
                                         [this](const Operator& candidate) { return take(candidate.symbol); });
    skip_blanks();
    if (!sees_word()) {
        give_up(kSyntaxError);
        return false;
    }
    Redirection redirection{found->kind, read_word(), script_.documents.size(), has_word("> >| >& &>", found->symbol)};
    if (found->kind == Redirection::Kind::Document) {
        script_.documents.emplace_back();
        awaited_.push_back({redirection.document, std::exchange(redirection.target, {}), found->symbol == "<<-"});
    }
    if (!found->symbol.ends_with('&') || !names_descriptor(redirection.target.text)) {
        step.redirections.push_back(std::move(redirection));
    }
    return true;
}

void Parser::read_documents() {
    for (const AwaitedDocument& awaited : std::exchange(awaited_, {})) {
        const std::string_view delimiter = awaited.delimiter.text;
        const std::size_t start = at_;
        std::size_t end = text_.size();
        while (!at_end() && end == text_.size()) {
            const std::size_t line_start = at_;
            std::string_view rest = text_.substr(at_);
            std::string_view line = take_word(rest, '\n');
            at_ = text_.size() - rest.size();
            line.remove_prefix(awaited.strips_tabs ? std::min(line.find_first_not_of('\t'), line.size()) : 0);
            if (line == delimiter) {
                end = line_start;
            } else if (substitutions_ > 0 && line.starts_with(delimiter) &&
                       line.substr(delimiter.size()).starts_with(')')) {
                // Bash lets the bracket of `$(` follow the delimiter on its line.
                end = line_start;
                at_ = static_cast<std::size_t>(line.data() - text_.data()) + delimiter.size();
            }
        }
        const std::string_view source = text_.substr(start, end - start);
        const std::size_t first_step = script_.steps.size();
        Word body;
        if (awaited.delimiter.quoted) {
            body.text = source;
        } else {
            Parser(source, script_, depth_, words_).read_interpolated(body, '\0');
        }
        script_.documents[awaited.index] = {std::move(body), {first_step, script_.steps.size()}};
    }
}

}  // namespace aftertrace::shell
