#include "cli/answers.h"

#include "base/fit.h"
#include "base/text.h"
#include "base/unicode.h"
#include "report/text/answer_text.h"
#include "report/text/call_text.h"
#include "report/text/units.h"
#include "report/text/wrap.h"

namespace aftertrace::cli {
namespace {

using report::kWidestLine;
using report::Tone;

constexpr std::string_view kIndent = "    ";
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

Result<queries::Selection> selection_from(const Arguments& arguments, const library::Snapshot& snapshot) {
    queries::Selection selection;
    ASSIGN_OR_RETURN(selection.scope, scope_from(arguments));
    if (arguments.has("ID") || arguments.has("--session")) {
        ASSIGN_OR_RETURN(const auto summary, snapshot.find(arguments.value("ID", arguments.value("--session"))));
        selection.sessions = {summary.id};
    }
    return selection;
}

void print_nothing(std::string_view sentence, const library::Snapshot& snapshot) {
    print(snapshot.summaries().empty() ? "No sessions are recorded yet. `aftertrace import` brings in past ones, and "
                                         "`aftertrace setup --write` records new ones.\n"
                                       : one_line(sentence, kWidestLine) + "\n");
}

void print_note(std::string_view sentence) {
    if (!sentence.empty()) {
        print(terminal().paint(join(report::wrapped_to_fit(sentence, terminal().columns), "\n"), Tone::Dim) + "\n");
    }
}

std::string painted(std::string_view text, Tone tone) {
    return terminal().paint(one_line(text, kWidestLine), tone);
}

std::string heading_of(const analysis::Origin& origin, std::string_view painted_headline) {
    return fmt::format("{}  {}  {}{}{}\n", painted(report::date_and_time(origin.time), Tone::Dim),
                       painted(report::short_id(origin.session), Tone::Strong), painted_headline,
                       origin.call_id.empty() ? "" : "  ", painted(report::short_call_id(origin.call_id), Tone::Dim));
}

std::string detail_line(std::string_view text) {
    const std::size_t columns = terminal().columns > 2 * kIndent.size() ? terminal().columns : kWidestLine;
    return text.empty() ? "" : fmt::format("{}{}\n", kIndent, fit_command(text, columns - kIndent.size()));
}

std::string wrapped_lines(std::string_view text) {
    return std::string(kIndent) + report::hanging(one_line(text, kWidestLine), kIndent.size(), terminal().columns);
}

void print_touches(std::span<const analysis::FileTouch> touches) {
    for (const analysis::FileTouch& touch : touches) {
        const effects::FileEffect& effect = touch.effect;
        const std::string marks = report::touch_marks(touch);
        std::string text = heading_of(
            touch.origin,
            fmt::format(
                "{} {} ({}{}{})", painted(name_of(effect.action), tone_of(touch)),
                painted(fmt::format("{}{}{}", effect.path, effect.renamed_to.empty() ? "" : " -> ", effect.renamed_to)),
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
    return kByAction[static_cast<std::size_t>(touch.effect.action)];
}

}  // namespace aftertrace::cli
