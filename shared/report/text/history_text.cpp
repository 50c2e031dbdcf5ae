#include "report/text/history_text.h"

#include <algorithm>

#include "base/path.h"
#include "base/text.h"
#include "base/unicode.h"
#include "report/text/units.h"

namespace aftertrace::report {
namespace {

Tone undo_tone(history::UndoResult result) {
    if (is_whole(result)) {
        return Tone::Good;
    }
    return result == history::UndoResult::Partial ? Tone::Warning : Tone::Bad;
}

}  // namespace

std::string blame_text(const queries::Blame& blame, const Terminal& terminal) {
    std::vector<std::string> labels;
    std::size_t width = 0;
    for (const queries::BlameAuthor& author : blame.authors) {
        const analysis::Origin& origin = author.origin;
        labels.push_back(terminal_safe(fmt::format("{} {} {}", format_local(origin.time, "%Y-%m-%d %H:%M"),
                                                   short_id(origin.session), short_call_id(origin.call_id))));
        width = std::max(width, labels.back().size() + 1);
    }
    const std::size_t digits = std::to_string(blame.lines.size()).size();
    std::string text;
    for (std::size_t index = 0; index < blame.lines.size(); ++index) {
        const queries::BlameLine& line = blame.lines[index];
        const std::string label = line.author == session::kNone ? "" : labels[line.author];
        text += terminal.paint(fmt::format("{:<{}}", label, width), Tone::Warning) +
                terminal.paint(fmt::format("{:>{}}", index + 1, digits), Tone::Dim) + "  " + terminal_safe(line.text) +
                "\n";
    }
    return text;
}

std::string blame_line_text(const queries::Blame& blame, std::size_t number, const Terminal& terminal) {
    const queries::BlameLine& line = blame.lines[number - 1];
    std::string text = terminal.paint(std::to_string(number), Tone::Dim) + "  " + terminal_safe(line.text) + "\n\n";
    if (line.author == session::kNone) {
        return text + "No recorded call wrote this line.\n";
    }
    const queries::BlameAuthor& author = blame.authors[line.author];
    const analysis::Origin& origin = author.origin;
    const auto section = [&](std::string_view title, std::string_view words) {
        if (!words.empty()) {
            text += terminal.paint(title, Tone::Strong) + "\n    " +
                    replace_all(terminal_safe(trim(words)), "\n", "\n    ") + "\n";
        }
    };
    section("Written by", fmt::format("{} {}\n{}, session {}, call {}", origin.tool, origin.summary,
                                      date_and_time(origin.time), origin.session, origin.call_id));
    section("Prompt", author.prompt);
    section("The agent said", author.said);
    return text;
}

std::string undo_text(const history::UndoPlan& plan, const Terminal& terminal) {
    constexpr std::size_t kMaxNameColumn = 48;
    const auto name_in = [&plan](const history::UndoStep& step) {
        return replace_all(terminal_safe(relative_to(step.path, plan.root)), "\n", "\\n");
    };
    std::size_t width = 0;
    for (const history::UndoStep& step : plan.steps) {
        width = std::max(width, step.is_folder ? 0 : std::min(display_width(name_in(step)), kMaxNameColumn));
    }
    std::string text;
    for (const history::UndoStep& step : plan.steps) {
        if (!step.is_folder) {
            const std::string name = name_in(step);
            text += terminal.paint(fmt::format("{:<13}", name_of(step.result)), undo_tone(step.result)) + name +
                    std::string(width + 2 - std::min(width, display_width(name)), ' ') +
                    terminal.paint(replace_all(step.reason, "\n", "\\n"), Tone::Dim) + "\n";
        }
    }
    return text;
}

}  // namespace aftertrace::report
