#include "cli/answers.h"

#include "base/glob.h"
#include "base/text.h"
#include "base/unicode.h"
#include "report/text/answer_text.h"
#include "report/text/call_text.h"
#include "report/text/units.h"

namespace aftertrace::cli {
namespace {

using report::Tone;

constexpr std::string_view kIndent = "    ";
constexpr std::size_t kWidestLine = 4096;
constexpr std::size_t kMaxDiffLines = 40;

std::string diff_block(const call::FileDiff& diff) {
    const std::string whole = report::hunks_text(diff.hunks, terminal());
    const std::vector<std::string_view> lines = split(whole, '\n');
    std::string text;
    for (std::size_t line = 0; line < lines.size() && line < kMaxDiffLines; ++line) {
        text.append(kIndent).append(lines[line]).append("\n");
    }
    if (lines.size() > kMaxDiffLines) {
        const std::string rest = report::counted(lines.size() - kMaxDiffLines, "more line");
        text += terminal().paint(fmt::format("{}… {}; show --call has them\n", kIndent, rest), Tone::Dim);
    }
    return text;
}

}  // namespace

Option session_filter_option() {
    return {.name = "--session", .value = "ID", .help = "Only this session: an id, a unique prefix, or latest"};
}

Result<queries::Selection> selection_from(const Arguments& arguments, const library::Library& library) {
    queries::Selection selection;
    ASSIGN_OR_RETURN(selection.scope, scope_from(arguments));
    if (arguments.has("ID") || arguments.has("--session")) {
        ASSIGN_OR_RETURN(const auto summary, library.find(arguments.value("ID", arguments.value("--session"))));
        selection.sessions = {summary.id};
    }
    return selection;
}

Status check_rule_exists(const std::string& glob, const library::Library& library) {
    const auto& known = library.rules().list();
    std::vector<std::string_view> ids;
    for (const rules::RuleInfo& rule : known) {
        if (glob_matches(to_lower(glob), to_lower(rule.id))) {
            return {};
        }
        ids.emplace_back(rule.id);
    }
    const std::string_view meant = closest_choice(glob, ids);
    return meant.empty() ? fail("no rule `{}`; `aftertrace rules` lists them", glob)
                         : fail("no rule `{}`; did you mean `{}`?", glob, meant);
}

void print_nothing(std::string_view sentence, const library::Library& library) {
    print(library.summaries().empty() ? "No sessions are recorded yet. `aftertrace import` brings in past ones, and "
                                        "`aftertrace setup --write` records new ones.\n"
                                      : one_line(sentence, kWidestLine) + "\n");
}

void print_note(std::string_view sentence) {
    if (!sentence.empty()) {
        print(terminal().paint(sentence, Tone::Dim) + "\n");
    }
}

std::string painted(std::string_view text, Tone tone) {
    return terminal().paint(one_line(text, kWidestLine), tone);
}

std::string heading_of(const analysis::Origin& origin, std::string_view painted_headline) {
    return fmt::format("{}  {}  {}{}{}\n", painted(report::date_and_time(origin.time), Tone::Dim),
                       painted(report::short_id(origin.session), Tone::Strong), painted_headline,
                       origin.call_id.empty() ? "" : "  ", painted(origin.call_id, Tone::Dim));
}

std::string detail_line(std::string_view text) {
    const std::size_t columns = terminal().columns > 2 * kIndent.size() ? terminal().columns : kWidestLine;
    return text.empty() ? "" : fmt::format("{}{}\n", kIndent, one_line(text, columns - kIndent.size()));
}

void print_touches(std::span<const analysis::FileTouch> touches) {
    for (const analysis::FileTouch& touch : touches) {
        const effects::FileEffect& effect = touch.touch.effect;
        const std::string marks = report::touch_marks(touch);
        std::string text = heading_of(
            touch.origin,
            fmt::format("{} {} ({}{}{})", painted(name_of(effect.action), tone_of(touch)),
                        painted(effect.renamed_to.empty() ? effect.path : effect.path + " -> " + effect.renamed_to),
                        name_of(effect.evidence), marks.empty() ? "" : "; ", painted(marks, Tone::Warning)));
        text += detail_line(report::origin_text(touch.origin));
        for (const call::FileDiff& diff : touch.diffs) {
            text += diff_block(diff);
        }
        print(text);
    }
}

Tone tone_of(const analysis::FileTouch& touch) {
    constexpr std::array kByAction{Tone::Plain, Tone::Good, Tone::Warning, Tone::Bad, Tone::Warning};
    static_assert(kByAction.size() == kEnumNames<effects::Action>.size());
    return kByAction[static_cast<std::size_t>(touch.touch.effect.action)];
}

}  // namespace aftertrace::cli
