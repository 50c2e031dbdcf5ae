#include "pages/history_pages.h"

#include "base/path.h"
#include "models/answer_rows.h"
#include "models/call_rows.h"
#include "models/session_rows.h"
#include "queries/questions.h"
#include "queries/touch_diffs.h"
#include "report/text/answer_text.h"
#include "report/text/secret_text.h"
#include "report/text/units.h"

namespace aftertrace::viewer {
namespace {

using Style = Block::Style;

constexpr std::size_t kMaxEntries = 50;
constexpr std::size_t kMaxDiffsInHistory = 8;
constexpr std::size_t kDiffLinesInHistory = 30;
constexpr std::size_t kMaxSummaryLength = 140;

/// Two lines: the call, as a link, and the session that it was in.
void add_origin(Page& page, const library::Snapshot& snapshot, const analysis::Origin& origin) {
    if (!origin.summary.empty()) {
        const QString tool = origin.tool.empty() ? "" : line_of(origin.tool) + ": ";
        Span call = page.link(tool + shortened(summary_text(origin.summary, origin.project), kMaxSummaryLength),
                              focus_of(origin));
        call.mono = true;
        page.add(Style::Text, {call});
    }
    const Result<analysis::Summary> summary = snapshot.find(origin.session);
    const QString title = summary ? shortened(title_of(*summary), kMaxSummaryLength) : line_of(origin.session);
    page.note(when_text(origin.time) + " in “" + title + "”");
}

void add_problems(Page& page, const std::vector<std::string>& problems) {
    if (!problems.empty()) {
        page.add(Style::Entry, {{text_of(report::counted(problems.size(), "session")) +
                                     " could not be read: " + line_of(problems.front()),
                                 Tone::Warning}});
    }
}

Tone tone_of_action(effects::Action action) {
    if (action == effects::Action::Read) {
        return Tone::Normal;
    }
    return action == effects::Action::Deleted ? Tone::Danger : Tone::Edit;
}

void add_touch(Page& page, const analysis::FileTouch& touch, const std::string& asked) {
    const effects::FileEffect& effect = touch.effect;
    const Tone tone = tone_of_action(effect.action);
    const bool same_path = effect.path == asked && effect.renamed_to.empty();
    const std::string marks = report::touch_marks(touch);
    page.add(Style::Entry,
             {{capitalised(name_of(effect.action)), tone, false, true},
              {same_path ? "" : ' ' + line_of(report::touch_path(touch))},
              {"  " + text_of(name_of(effect.evidence)) + (marks.empty() ? "" : ", " + line_of(marks)), Tone::Muted}});
}

}  // namespace

Page file_page(const library::Snapshot& snapshot, const std::string& path, const Progress& progress) {
    auto answer = queries::file_history(snapshot, analysis::PathPattern(path), {}, progress);
    std::vector<analysis::FileTouch>& touches = answer.value.touches;
    std::reverse(touches.begin(), touches.end());
    const std::size_t total = touches.size();
    if (total > kMaxEntries) {
        // Reads give way to changes when there is no room for both.
        std::stable_partition(touches.begin(), touches.end(),
                              [](const auto& touch) { return touch.effect.action != effects::Action::Read; });
        touches.resize(kMaxEntries);
    }
    Page page;
    page.title(line_of(file_name_of(path).empty() ? path : file_name_of(path)));
    page.note(line_of(path));
    page.heading("History across all sessions");
    if (total > kMaxEntries) {
        page.note(text_of(fmt::format("The latest {} of {}, changes first.", kMaxEntries, report::grouped(total))));
    } else if (total == 0) {
        page.note("No recorded call touched it.");
    }
    queries::attach_first_diffs(snapshot, touches, kMaxDiffsInHistory, progress);
    for (const analysis::FileTouch& touch : touches) {
        add_touch(page, touch, path);
        add_origin(page, snapshot, touch.origin);
        for (const call::FileDiff& diff : touch.diffs) {
            page.diff(diff, kDiffLinesInHistory);
        }
    }
    if (answer.value.unknown_commands > 0) {
        page.add(Style::Entry, {{text_of(report::unknown_commands_text(answer.value.unknown_commands)), Tone::Muted}});
    }
    add_problems(page, answer.problems);
    return page;
}

Page secret_page(const library::Snapshot& snapshot, const std::string& key, const Progress& progress) {
    const auto answer = queries::secret_flows(snapshot, {}, progress);
    const auto flow = std::find_if(answer.value.begin(), answer.value.end(),
                                   [&](const analysis::SecretFlow& each) { return each.key() == key; });
    Page page;
    if (flow == answer.value.end()) {
        page.title("Unknown secret");
        page.note("No record lists this fingerprint. The marker may have been in the text before it was recorded.");
        return page;
    }
    page.title(secret_name(*flow));
    page.note(line_of(flow->fingerprint.empty() ? flow->kind : flow->kind + " · " + flow->fingerprint));
    page.heading("Where it went, across all sessions");
    for (std::size_t at = 0; at < std::min(flow->steps.size(), kMaxEntries); ++at) {
        const Cell step = flow_step_cell(flow->steps[at]);
        page.add(Style::Entry, {{QString("%1. ").arg(at + 1) + step.text, step.tone, false, true}});
        add_origin(page, snapshot, flow->steps[at].origin);
    }
    page.note_rest(flow->steps.size(), kMaxEntries, "sighting");
    page.heading("What to do");
    page.recorded(Style::Text, report::secret_advice(*flow));
    add_problems(page, answer.problems);
    return page;
}

}  // namespace aftertrace::viewer
