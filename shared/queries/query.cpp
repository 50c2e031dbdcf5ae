#include "queries/query.h"

#include <algorithm>
#include <optional>

#include "base/environment.h"
#include "base/moment.h"
#include "base/text.h"

namespace aftertrace::queries {
namespace {

constexpr std::string_view kSpaces = " \t\n\r\v\f";

/// A piece of a query that is not a plain word.
struct Term {
    enum class Kind : std::uint8_t { Text, Pattern, Filter };
    Kind kind = Kind::Text;
    std::string value;
    std::size_t length = 0;  ///< as typed
    Filter filter = Filter::Tool;
    bool negated = false;
};

bool ends_word(std::string_view text, std::size_t position) {
    return position >= text.size() || is_space(text[position]);
}

/// The next of the character that opens the text, unless a backslash comes before it.
std::size_t closing_of(std::string_view text) {
    for (std::size_t position = 1; position < text.size(); ++position) {
        if (text[position] == text[0]) {
            return position;
        }
        position += text[position] == '\\' ? 1U : 0U;
    }
    return kNowhere;
}

std::optional<Term> quoted_term(std::string_view text) {
    const std::size_t close = text.starts_with('"') ? closing_of(text) : kNowhere;
    if (close == kNowhere || close == 1 || !ends_word(text, close + 1)) {
        return std::nullopt;
    }
    return Term{Term::Kind::Text, replace_all(text.substr(1, close - 1), "\\\"", "\""), close + 1};
}

std::optional<Term> pattern_term(std::string_view text, bool within_phrase) {
    const std::size_t close = text.starts_with('/') && !ends_word(text, 1) ? closing_of(text) : kNowhere;
    if (close == kNowhere || close == 1) {
        return std::nullopt;
    }
    const std::string_view expression = text.substr(1, close - 1);
    const bool plain = expression.find_first_of("\\|([{+^$") == kNowhere && !contains(expression, ".*");
    const bool any_case = text.substr(close + 1).starts_with('i');
    const std::size_t length = close + (any_case ? 2 : 1);
    // In `ls /tmp/` it is a folder.
    if (!ends_word(text, length) || (within_phrase && plain)) {
        return std::nullopt;
    }
    return Term{Term::Kind::Pattern, std::string(any_case ? "(?i)" : "").append(expression), length};
}

std::optional<Term> filter_term(std::string_view text) {
    const std::string_view word = text.substr(0, text.find_first_of(kSpaces));
    const std::size_t colon = word.find(':');
    const auto filter = from_name<Filter>(word.substr(0, colon));
    if (!filter || colon == kNowhere || colon + 1 == word.size() || word[colon + 1] == ':') {
        return std::nullopt;
    }
    const std::string_view bare = word.substr(colon + 1);
    const Term value = quoted_term(text.substr(colon + 1)).value_or(Term{{}, std::string(bare), bare.size()});
    return Term{Term::Kind::Filter, value.value, colon + 1 + value.length, *filter};
}

std::optional<Term> term_at(std::string_view text, bool within_phrase) {
    const bool negated = text.starts_with('-');
    text.remove_prefix(negated ? 1 : 0);
    std::optional<Term> term;
    if (text.starts_with('"')) {
        term = quoted_term(text);
    } else if (text.starts_with('/')) {
        term = pattern_term(text, within_phrase && !negated);
    } else {
        term = filter_term(text);
    }
    if (term && negated) {
        term->negated = true;
        ++term->length;
    }
    return term;
}

Status add_term(Query& query, const Term& term, const QueryContext& context) {
    if (term.kind == Term::Kind::Filter) {
        return query.add(term.filter, term.value, term.negated, context);
    }
    ASSIGN_OR_RETURN(TextPattern pattern,
                     term.kind == Term::Kind::Text ? TextPattern::literal(term.value) : TextPattern::regex(term.value));
    query.texts.add(std::move(pattern), term.negated);
    return {};
}

/// One of the first `count` names of an enum.
template <class Enum>
Result<Enum> choose(Filter filter, std::string_view value, std::size_t count = kEnumNames<Enum>.size()) {
    if (const auto chosen = from_name<Enum>(value); chosen && static_cast<std::size_t>(*chosen) < count) {
        return *chosen;
    }
    const std::vector<std::string> choices(kEnumNames<Enum>.begin(), kEnumNames<Enum>.begin() + count);
    return fail("\"{}\" is not a value of the {}: filter, which takes {}", value, name_of(filter), join(choices, ", "));
}

Status add_time(Query& query, Filter filter, std::string_view value, Millis now) {
    if (filter != Filter::Until) {
        ASSIGN_OR_RETURN(const Millis since, parse_moment(value, now, Edge::Start));
        query.since = std::max(query.since, since);
    }
    if (filter != Filter::Since) {
        ASSIGN_OR_RETURN(const Millis until, parse_range_end(value, now, query.since));
        query.until = std::min(query.until, until);
    }
    return {};
}

Status add_name(Query& query, Filter filter, std::string name, bool negated) {
    if (filter == Filter::Outcome) {
        ASSIGN_OR_RETURN(const auto outcome, choose<session::Outcome>(filter, name));
        query.outcomes.add(outcome, negated);
    } else if (filter == Filter::In) {
        ASSIGN_OR_RETURN(const auto place,
                         choose<SearchField>(filter, name, static_cast<std::size_t>(SearchField::Touch)));
        query.fields.add(place, negated);
    } else if (name.empty()) {
        return {};
    } else if (filter == Filter::Tool) {
        query.tools.add(std::move(name), negated);
    } else if (filter == Filter::Agent) {
        query.agents.add(std::move(name), negated);
    } else {
        query.risks.add(std::move(name), negated);
    }
    return {};
}

}  // namespace

QueryContext QueryContext::current() {
    return {aftertrace::now(), current_directory(), Locations::from_environment().home};
}

Result<Query> Query::parse(std::string_view text, const QueryContext& context) {
    std::vector<Term> terms;
    std::size_t phrase_start = kNowhere;
    for (auto start = text.find_first_not_of(kSpaces); start != kNowhere;) {
        std::size_t end = std::min(text.find_first_of(kSpaces, start), text.size());
        if (auto term = term_at(text.substr(start), phrase_start != kNowhere)) {
            end = start + term->length;
            terms.push_back(*std::move(term));
            phrase_start = kNowhere;
        } else if (phrase_start == kNowhere) {
            phrase_start = start;
            terms.push_back({.value = std::string(text.substr(start, end - start))});
        } else {
            terms.back().value = text.substr(phrase_start, end - phrase_start);
        }
        start = text.find_first_not_of(kSpaces, end);
    }
    // The end of a range is read in the light of its start.
    std::stable_partition(terms.begin(), terms.end(), [](const Term& term) { return term.filter != Filter::Until; });
    Query query;
    for (const Term& term : terms) {
        RETURN_IF_ERROR(add_term(query, term, context));
    }
    return query;
}

Status Query::add(Filter filter, std::string_view value, bool negated, const QueryContext& context) {
    if (trim(value).empty()) {
        return fail("the {}: filter needs a value", name_of(filter));
    }
    if (filter == Filter::Path) {
        paths.add(analysis::PathPattern(value, context.cwd, context.home), negated);
        return {};
    }
    if (filter == Filter::Since || filter == Filter::Until || filter == Filter::At) {
        return negated ? fail("{}: cannot be negated; use since: or until:", name_of(filter))
                       : add_time(*this, filter, value, context.now);
    }
    for (const std::string_view name : split(value, ',')) {
        RETURN_IF_ERROR(add_name(*this, filter, to_lower(trim(name)), negated));
    }
    return {};
}

bool Query::empty() const {
    return texts.empty() && fields.empty() && agents.empty() && !filters_calls() && since == 0 && until == INT64_MAX;
}

bool Query::filters_calls() const {
    return !tools.empty() || !outcomes.empty() || !paths.empty() || !risks.empty();
}

bool Query::looks_in(SearchField place) const {
    const auto has = [place](const std::vector<SearchField>& list) {
        return std::count(list.begin(), list.end(), place) > 0;
    };
    return !has(fields.unwanted) && (fields.wanted.empty() || has(fields.wanted));
}

std::string_view query_help() {
    return "  rm -rf                 text, in any case; plain words in a row are one phrase\n"
           "  \"pool\" \"timeout\"       each quoted text must be found\n"
           "  /E[0-9]{4}/  /a|b/i    an RE2 pattern; i ignores case\n"
           "  tool:Bash,Web*         by tool\n"
           "  outcome:failed         ok, failed, denied, cancelled or unknown\n"
           "  path:config/*.yml      calls that touched a file, folder or glob\n"
           "  agent:main             main, sub, a subagent's type, or the start of its id\n"
           "  risk:high              that severity or graver, any, or a rule's id\n"
           "  in:output              input, output, prompt, process, or message (the agent's replies)\n"
           "  since:2h until:14:32   by time; at:14:32 is that minute\n"
           "  -tool:Read -\"text\"     a minus leaves out a filter, a quoted text or a pattern";
}

}  // namespace aftertrace::queries
