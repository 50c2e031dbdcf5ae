#include "pages/history_pages.h"

#include "base/path.h"
#include "models/answer_rows.h"
#include "models/call_rows.h"
#include "models/session_rows.h"
#include "queries/questions.h"
#include "report/text/answer_text.h"
#include "report/text/units.h"

namespace aftertrace::viewer {
namespace {

using Style = Block::Style;

constexpr std::size_t kMaxEntries = 50;
constexpr std::size_t kMaxDiffsInHistory = 8;
constexpr std::size_t kDiffLinesInHistory = 30;
constexpr std::size_t kMaxSummaryLength = 140;

/// Two lines: the call, as a link, and the session that it was in.
void add_origin(Page& page, const library::Library& library, const analysis::Origin& origin) {
    if (!origin.summary.empty()) {
        const QString tool = origin.tool.empty() ? "" : line_of(origin.tool) + ": ";
        Span call = page.link(tool + shortened(summary_text(origin.summary, origin.project), kMaxSummaryLength),
                              focus_of(origin));
        call.mono = true;
        page.add(Style::Text, {call});
    }
    const Result<analysis::Summary> summary = library.find(origin.session);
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

/// Reads diffs from whichever session a touch is in, holding one session at a time.
class DiffReader {
public:
    explicit DiffReader(const library::Library& library) : library_(library) {}

    void add_to(Page& page, analysis::FileTouch& touch) {
        const effects::FileEffect& effect = touch.touch.effect;
        // Loading a session is dear, and only a reported change can have a diff.
        if (effect.action == effects::Action::Read || effect.evidence != effects::TouchSource::Reported ||
            read_++ >= kMaxDiffsInHistory) {
            return;
        }
        if (!analyzed_ || analyzed_->session.id != touch.origin.session) {
            analyzed_ = library_.analyze(touch.origin.session).value_or(nullptr);
        }
        // The log may have been replaced since the touch was found in it.
        touch.touch.call = analyzed_ ? session::find_call(analyzed_->session, touch.origin.call_id) : kNone;
        if (touch.touch.call != kNone && queries::attach_diffs(*library_.store(), *analyzed_, {&touch, 1})) {
            for (const call::FileDiff& diff : touch.diffs) {
                page.diff(diff, kDiffLinesInHistory);
            }
        }
    }

private:
    const library::Library& library_;
    analysis::AnalyzedPtr analyzed_;
    std::size_t read_ = 0;
};

void add_touch(Page& page, const analysis::FileTouch& touch, const std::string& asked) {
    const effects::FileEffect& effect = touch.touch.effect;
    const Tone tone = effect.action == effects::Action::Read      ? Tone::Normal
                      : effect.action == effects::Action::Deleted ? Tone::Danger
                                                                  : Tone::Edit;
    const bool same_path = effect.path == asked && effect.renamed_to.empty();
    const std::string marks = report::touch_marks(touch);
    page.add(Style::Entry,
             {{capitalised(name_of(effect.action)), tone, false, true},
              {same_path ? "" : ' ' + line_of(report::touch_path(touch))},
              {"  " + text_of(name_of(effect.evidence)) + (marks.empty() ? "" : ", " + line_of(marks)), Tone::Muted}});
}

}  // namespace

Page file_page(const library::Library& library, const std::string& path, const Progress& progress) {
    auto answer = queries::file_history(library, analysis::PathPattern(path), {}, progress);
    std::vector<analysis::FileTouch>& touches = answer.value.touches;
    std::reverse(touches.begin(), touches.end());
    const std::size_t total = touches.size();
    if (total > kMaxEntries) {
        // Reads give way to changes when there is no room for both.
        std::stable_partition(touches.begin(), touches.end(),
                              [](const auto& touch) { return touch.touch.effect.action != effects::Action::Read; });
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
    DiffReader diffs(library);
    for (std::size_t at = 0; at < touches.size() && progress(at, touches.size()); ++at) {
        add_touch(page, touches[at], path);
        add_origin(page, library, touches[at].origin);
        diffs.add_to(page, touches[at]);
    }
    if (answer.value.unknown_commands > 0) {
        page.add(Style::Entry, {{text_of(report::unknown_commands_text(answer.value.unknown_commands)), Tone::Muted}});
    }
    add_problems(page, answer.problems);
    return page;
}

Page secret_page(const library::Library& library, const std::string& fingerprint, const Progress& progress) {
    const auto answer = queries::secret_flows(library, {}, progress);
    const auto flow = std::find_if(answer.value.begin(), answer.value.end(),
                                   [&](const analysis::SecretFlow& each) { return each.fingerprint == fingerprint; });
    Page page;
    if (flow == answer.value.end()) {
        page.title("Unknown secret");
        page.note("No record lists this fingerprint. The marker may have been in the text before it was recorded.");
        return page;
    }
    page.title(line_of(flow->names.empty() ? flow->kind : flow->names.front()));
    page.note(line_of(flow->kind + " · " + flow->fingerprint));
    page.heading("Its path across all sessions");
    for (std::size_t at = 0; at < std::min(flow->steps.size(), kMaxEntries); ++at) {
        const Cell step = flow_step_cell(flow->steps[at]);
        page.add(Style::Entry, {{QString("%1. ").arg(at + 1) + step.text, step.tone, false, true}});
        add_origin(page, library, flow->steps[at].origin);
    }
    page.note_rest(flow->steps.size(), kMaxEntries, "sighting");
    page.heading("What to do");
    page.recorded(Style::Text, report::secret_advice(*flow));
    add_problems(page, answer.problems);
    return page;
}

}  // namespace aftertrace::viewer
