#include "queries/search.h"

#include "base/fit.h"
#include "base/text.h"
#include "base/unicode.h"
#include "cli/answers.h"
#include "queries/findings.h"
#include "report/json/answer_json.h"
#include "report/text/answer_text.h"
#include "report/text/units.h"

namespace aftertrace::cli {
namespace {

using queries::Filter;
using queries::SearchField;
using report::Tone;

constexpr std::size_t kHitsOnATerminal = 50;

struct FilterFlag {
    Filter filter;
    const char* value;
    const char* help;

    std::string name() const { return fmt::format("--{}", name_of(filter)); }
};
constexpr std::array kFilterFlags{
    FilterFlag{Filter::Tool, "NAME", "Only calls of this tool; may be a glob"},
    FilterFlag{Filter::Outcome, "OUTCOME", "ok, failed, denied, cancelled or unknown"},
    FilterFlag{Filter::Path, "PATH", "Only calls that touched this file, folder or glob"},
    FilterFlag{Filter::Agent, "AGENT", "main, sub, a subagent's type, or the start of its id"},
    FilterFlag{Filter::Risk, "RISK", "A severity (that or graver), any, or a rule's id"},
    FilterFlag{Filter::In, "PLACE", "Look only in input, output, prompt, message or process"},
    FilterFlag{Filter::At, "TIME", "Only the minute or day named, such as 14:32"},
};

Result<queries::Query> query_from(const Arguments& arguments) {
    const auto context = queries::QueryContext::current();
    const std::string text = join(arguments.values("QUERY"), " ");
    if (arguments.has("--regex") && arguments.has("--fixed")) {
        return fail("give --regex or --fixed, not both");
    }
    const bool whole = arguments.has("--regex") || arguments.has("--fixed");
    ASSIGN_OR_RETURN(auto query, queries::Query::parse(whole ? "" : text, context).map_error([](const Error& error) {
        return Error{error.message + "; --fixed searches for the text as it is"};
    }));
    if (whole && !text.empty()) {
        ASSIGN_OR_RETURN(auto pattern, arguments.has("--regex") ? queries::TextPattern::regex(text)
                                                                : queries::TextPattern::literal(text));
        query.texts.wanted.push_back(std::move(pattern));
    }
    for (const FilterFlag& flag : kFilterFlags) {
        for (const std::string& value : arguments.values(flag.name())) {
            RETURN_IF_ERROR(query.add(flag.filter, value, false, context));
        }
    }
    if (query.empty() && !arguments.has("--since") && !arguments.has("--until") && !arguments.has("--project") &&
        !arguments.has("--session")) {
        return fail("give text to search for, or a filter such as --tool Bash or --at 14:32");
    }
    return query;
}

/// Behind `margin` columns. What is cut to fit is the text after the match, and never the match itself.
std::string highlighted(const queries::Snippet& snippet, std::size_t margin) {
    constexpr std::size_t kNarrowest = 20;
    const std::string_view text = snippet.text;
    const auto [start, length] = snippet.match;
    const std::size_t used = margin + display_width(text.substr(0, start + length));
    const std::size_t columns = terminal().columns == 0 ? report::kWidestLine : terminal().columns;
    if (length == 0) {
        return fit_command(text, std::max(columns, margin + kNarrowest) - margin);
    }
    std::string after(text.substr(start + length));
    if (used + display_width(after) > columns) {
        after = (after.starts_with(' ') ? " " : "") + one_line(after, std::max(columns, used + 2) - used - 1);
    }
    return fmt::format("{}{}{}", text.substr(0, start), terminal().paint(text.substr(start, length), Tone::Bad), after);
}

void print_hit(const queries::SearchHit& hit) {
    const analysis::Origin& origin = hit.origin;
    const bool of_call = hit.place == SearchField::Input || hit.place == SearchField::Output;
    std::string headline = painted(of_call ? std::string_view(origin.tool) : name_of(hit.place));
    if (const std::string_view outcome = report::outcome_remark(origin); of_call && !outcome.empty()) {
        headline += " " + painted(fmt::format("({})", outcome), Tone::Warning);
    }
    const bool summary_adds = hit.place != SearchField::Prompt && !contains(origin.summary, hit.snippet.text);
    const bool shows_summary = summary_adds || hit.place == SearchField::Output;
    const std::string label = of_call && shows_summary ? fmt::format("    {}: ", name_of(hit.place)) : "    ";
    print(heading_of(origin, headline) + (shows_summary ? detail_line(origin.summary) : "") +
          terminal().paint(label, Tone::Dim) + highlighted(hit.snippet, label.size()) + "\n");
}

Result<int> run_search(const Arguments& arguments) {
    ASSIGN_OR_RETURN(const auto query, query_from(arguments));
    ASSIGN_OR_RETURN(
        const std::size_t limit,
        limit_from(arguments, terminal().interactive && !arguments.has("--json") ? kHitsOnATerminal : SIZE_MAX));
    ASSIGN_OR_RETURN(const auto library, open_library());
    ASSIGN_OR_RETURN(const auto selection, selection_from(arguments, library));
    for (const auto* names : {&query.risks.wanted, &query.risks.unwanted}) {
        for (const std::string& name : *names) {
            RETURN_IF_ERROR(name == "any" || from_name<rules::Severity>(name)
                                ? Status()
                                : queries::check_rule_exists(name, library.rules()));
        }
    }
    const auto found = take_answer(queries::search(library, query, selection, {.limit = limit}));
    if (arguments.has("--json")) {
        print_json(json::array_of(found.hits, report::hit_json));
        return kSuccess;
    }
    if (found.hits.empty()) {
        print_nothing("Nothing matches.", library);
    }
    for (const queries::SearchHit& hit : found.hits) {
        print_hit(hit);
    }
    print_note(found.more ? fmt::format("These are the latest {}; --limit 0 shows all.", report::grouped(limit)) : "");
    return kSuccess;
}

}  // namespace

Command search_command() {
    std::vector<Option> options{{.name = "QUERY",
                                 .help = "Text, patterns and filters; after --, none of it is an option",
                                 .repeats = true,
                                 .dashes = Dashes::AreWordsIfUnknown},
                                {.name = "--regex", .help = "Take all of QUERY as one RE2 pattern", .short_name = "-E"},
                                {.name = "--fixed", .help = "Take all of QUERY as plain text", .short_name = "-F"}};
    for (const FilterFlag& flag : kFilterFlags) {
        options.push_back({.name = flag.name(), .value = flag.value, .help = flag.help, .repeats = true});
    }
    options.push_back(
        limit_option(fmt::format("The latest N, or 0 for all; {} on a terminal, else all", kHitsOnATerminal)));
    options.push_back(session_filter_option());
    return {
        .name = "search",
        .summary = "Find text in calls, prompts and replies",
        .details = fmt::format("Latest first. `aftertrace show --call CALL` prints one in full. QUERY takes:\n\n{}\n\n"
                               "  aftertrace search 'rm -rf' --since 2h\n"
                               "  aftertrace search '\"pool\" \"timeout\" outcome:failed'\n"
                               "  aftertrace search --at 14:32",
                               queries::query_help()),
        .options = with_scope_options(std::move(options)),
        .run = run_search,
        .paged = true};
}

}  // namespace aftertrace::cli
