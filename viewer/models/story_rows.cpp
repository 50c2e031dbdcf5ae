#include "models/story_rows.h"

#include <QStringList>
#include <algorithm>

#include "base/path.h"
#include "clients/client.h"
#include "models/call_rows.h"
#include "models/session_rows.h"
#include "queries/activity.h"
#include "report/text/units.h"

namespace aftertrace::viewer {
namespace {

using ItemKind = StoryItem::Kind;

constexpr std::size_t kGistColumns = 28;
constexpr std::size_t kRuleColumns = 40;
constexpr std::uint32_t kMaxStoryDepth = 4;

/// In the order of call::ToolKind: one, and several.
constexpr std::pair<const char*, const char*> kCallNouns[] = {
    {"command", "commands"},   {"read", "reads"},         {"edit", "edits"},
    {"write", "writes"},       {"search", "searches"},    {"web request", "web requests"},
    {"subagent", "subagents"}, {"MCP call", "MCP calls"}, {"other call", "other calls"}};
static_assert(std::size(kCallNouns) == kEnumNames<call::ToolKind>.size());

void add_count(QStringList& parts, std::uint32_t count, const char* one, const char* several) {
    if (count > 0) {
        parts << text_of(report::grouped(count)) + ' ' + (count == 1 ? one : several);
    }
}

call::DialogueKind dialogue_kind_of(const session::Session& session, Index call) {
    if (session.calls[call].kind != call::ToolKind::Other) {
        return call::DialogueKind::None;
    }
    return clients::client_named(session.client).dialogue_kind(session.calls[call].tool);
}

ItemKind item_kind_of(const session::Session& session, const session::Step& step) {
    switch (step.kind) {
        case session::Step::Kind::Prompt:
            return ItemKind::Prompt;
        case session::Step::Kind::Message:
            return ItemKind::Reply;
        case session::Step::Kind::Thought:
            return ItemKind::Thinking;
        case session::Step::Kind::Mark:
            return ItemKind::Mark;
        case session::Step::Kind::Call:
            break;
    }
    const call::DialogueKind kind = dialogue_kind_of(session, step.index);
    const bool is_line = kind == call::DialogueKind::None || kind == call::DialogueKind::TodoUpdate;
    if (!is_line) {
        return ItemKind::Dialogue;
    }
    return session.calls[step.index].outcome == record::Outcome::Denied ? ItemKind::Refusal : ItemKind::Call;
}

std::vector<StoryItem> steps_of(const session::Session& session, std::uint32_t owner, const TimeRange& range) {
    const std::vector<session::Step> story = session::story_of(session, session::Thoughts::Include);
    std::vector<StoryItem> items;
    items.reserve(story.size());
    std::uint32_t number = 0;
    for (const session::Step& step : story) {
        const bool is_typed =
            step.kind == session::Step::Kind::Call && session.calls[step.index].initiator == session::Initiator::User;
        const StoryItem item{item_kind_of(session, step),
                             static_cast<std::uint8_t>(std::min(step.depth, kMaxStoryDepth)),
                             is_typed,
                             owner,
                             ++number,
                             step.index};
        const bool is_shown =
            item.kind != ItemKind::Mark || mark_cell(session.marks[step.index].kind).glyph != Glyph::None;
        if (is_shown && range.includes(step.time)) {
            items.push_back(item);
        }
    }
    return items;
}

/// Which steps stand by themselves at a level. The rest are folded into runs.
std::vector<bool> standing_steps(const session::Session& session, std::span<const StoryItem> steps, StoryLevel level) {
    std::vector<bool> stands(steps.size());
    std::size_t last_reply = steps.size();
    bool todos_shown = false;
    for (std::size_t at = 0; at < steps.size(); ++at) {
        const StoryItem& step = steps[at];
        if (step.depth > 0) {
            continue;
        }
        if (step.kind == ItemKind::Prompt) {
            last_reply = steps.size();
            todos_shown = false;
        } else if (step.kind == ItemKind::Reply && level == StoryLevel::Answers) {
            // Only a turn's last reply is its answer.
            if (const std::size_t earlier = std::exchange(last_reply, at); earlier < at) {
                stands[earlier] = false;
            }
        } else if (step.kind == ItemKind::Dialogue &&
                   dialogue_kind_of(session, step.index) == call::DialogueKind::TodoList) {
            // The list is written out again at every step, so once a turn is enough.
            stands[at] = level != StoryLevel::Answers && !std::exchange(todos_shown, true);
            continue;
        }
        // What the person ran at the client's prompt is theirs, like a prompt.
        stands[at] = (step.is_typed && step.kind == ItemKind::Call) ||
                     (step.kind != ItemKind::Call && step.kind != ItemKind::Thinking);
    }
    return stands;
}

/// Enough of a call to tell what a run was about.
QString gist_of(const session::Session& session, Index index) {
    const session::Call& call = session.calls[index];
    const std::string_view summary = call.summary;
    if (call.kind == call::ToolKind::Mcp || call.kind == call::ToolKind::Other) {
        return tool_cell(session.client, call.tool).text;
    }
    if (call.kind != call::ToolKind::Shell) {
        const bool is_path = call.kind == call::ToolKind::Read || call.kind == call::ToolKind::Edit ||
                             call.kind == call::ToolKind::Write;
        return line_of(is_path ? file_name_of(summary) : summary);
    }
    const std::size_t after_cd = summary.starts_with("cd ") ? summary.find("&& ") : std::string::npos;
    return line_of(after_cd == std::string::npos ? summary : summary.substr(after_cd + 3));
}

Focus::Kind focus_kind_of(const StoryItem& item) {
    switch (item.kind) {
        case ItemKind::Session:
            return Focus::Kind::Session;
        case ItemKind::Prompt:
            return Focus::Kind::Prompt;
        case ItemKind::Reply:
            return Focus::Kind::Message;
        case ItemKind::Thinking:
            return Focus::Kind::Thought;
        case ItemKind::Mark:
            return Focus::Kind::Mark;
        case ItemKind::Dialogue:
        case ItemKind::Refusal:
        case ItemKind::Call:
            return Focus::Kind::Call;
        case ItemKind::Run:
            break;
    }
    return Focus::Kind::None;
}

/// Tells the item that a focus means, without making a Focus of every item.
auto matcher_of(const OpenSessions& sessions, const Focus& target) {
    const analysis::AnalyzedPtr analyzed = sessions.find(target.session);
    const bool by_id = analyzed && target.kind == Focus::Kind::Call;
    const Index index = by_id ? session::find_call(analyzed->session, target.key) : target.index;
    return [&sessions, analyzed, index, kind = target.kind](const StoryItem& item) {
        return item.index == index && focus_kind_of(item) == kind && sessions.loaded[item.owner] == analyzed;
    };
}

Millis time_of_item(const session::Session& session, const StoryItem& item) {
    if (item.is_call()) {
        return session.calls[item.index].started;
    }
    if (item.kind == ItemKind::Mark) {
        return session.marks[item.index].time;
    }
    return message_of(session, item).time;
}

}  // namespace

const session::Message& message_of(const session::Session& session, const StoryItem& item) {
    if (item.kind == ItemKind::Thinking) {
        return session.thoughts[item.index];
    }
    return (item.kind == ItemKind::Prompt ? session.prompts : session.messages)[item.index];
}

void StoryRows::Run::count(const session::Session& session, const StoryItem& item, bool stays_in_view) {
    replies += item.kind == ItemKind::Reply ? 1 : 0;
    thoughts += item.kind == ItemKind::Thinking ? 1 : 0;
    if (!item.is_call()) {
        return;
    }
    const session::Call& call = session.calls[item.index];
    const call::DialogueKind dialogue = dialogue_kind_of(session, item.index);
    const bool is_todo = dialogue == call::DialogueKind::TodoList || dialogue == call::DialogueKind::TodoUpdate;
    ++(is_todo ? todos : calls[static_cast<std::size_t>(call.kind)]);
    if (!is_todo && !stays_in_view && !others.is_full()) {
        others.add(item.index);
    }
    failed += call.outcome == record::Outcome::Failed ? 1 : 0;
    denied += call.outcome == record::Outcome::Denied ? 1 : 0;
    const bool changes = call.kind == call::ToolKind::Edit || call.kind == call::ToolKind::Write;
    if (changes && call.outcome == record::Outcome::Ok && !edits.is_full() &&
        std::ranges::none_of(edits.all(), [&](Index edit) { return session.calls[edit].summary == call.summary; })) {
        edits.add(item.index);
    }
}

StoryRows::StoryRows(OpenSessionsPtr sessions, const StoryOptions& options) : sessions_(std::move(sessions)) {
    for (std::uint32_t owner = 0; owner < sessions_->loaded.size(); ++owner) {
        if (sessions_->loaded.size() > 1) {
            items_.push_back({.kind = ItemKind::Session, .owner = owner});
        }
        add_session(owner, options);
    }
}

void StoryRows::add_session(std::uint32_t owner, const StoryOptions& options) {
    const analysis::AnalyzedSession& analyzed = *sessions_->loaded[owner];
    const std::vector<StoryItem> steps = steps_of(analyzed.session, owner, options.range);
    const std::vector<bool> stands = standing_steps(analyzed.session, steps, options.level);
    const std::size_t calls = analyzed.session.calls.size();
    Flags flags{std::vector<bool>(calls), std::vector<bool>(calls)};
    if (const auto own = sessions_->marks.find(analyzed.session.id); own != sessions_->marks.end()) {
        for (const auto& [call, findings] : own->second.worst_open) {
            flags.has_finding[call] = true;
        }
        for (const Index call : own->second.failed_tests) {
            flags.failed_tests[call] = true;
        }
    }
    const auto is_trouble = [&](Index call) {
        const record::Outcome outcome = analyzed.session.calls[call].outcome;
        return outcome == record::Outcome::Failed || outcome == record::Outcome::Denied || flags.has_finding[call] ||
               flags.failed_tests[call];
    };
    std::size_t run_start = 0;
    for (std::size_t at = 0; at < steps.size(); ++at) {
        if (steps[at].is_call() && is_trouble(steps[at].index)) {
            troubles_.push_back(steps[at]);
        }
        if (stands[at]) {
            add_run(std::span(steps).subspan(run_start, at - run_start), flags, options);
            items_.push_back(steps[at]);
            run_start = at + 1;
        }
    }
    add_run(std::span(steps).subspan(run_start), flags, options);
}

std::string StoryRows::fold_key_of(const StoryItem& first) const {
    return fmt::format("{}:{}:{}", owner_of(first).session.id, static_cast<int>(first.kind), first.index);
}

void StoryRows::add_run(std::span<const StoryItem> steps, const Flags& flags, const StoryOptions& options) {
    if (steps.empty() || (steps.size() == 1 && steps.front().kind == ItemKind::Call)) {
        items_.insert(items_.end(), steps.begin(), steps.end());
        return;
    }
    const StoryItem& first = steps.front();
    const analysis::AnalyzedSession& analyzed = owner_of(first);
    Run run{.first = first, .fold = options.folds.state(fold_key_of(first), options.level == StoryLevel::Everything)};
    if (options.reveal && run.fold == Fold::Closed &&
        std::ranges::any_of(steps, matcher_of(*sessions_, options.reveal))) {
        run.fold = Fold::Open;
        revealed_fold_ = fold_key_of(first);
    }
    items_.push_back({ItemKind::Run, 0, false, first.owner, first.step, static_cast<Index>(runs_.size())});
    const Millis present = now();
    for (StoryItem step : steps) {
        const bool stays_in_view =
            step.is_call() && (step.kind == ItemKind::Refusal || flags.has_finding[step.index] ||
                               queries::is_running(analyzed.session, analyzed.session.calls[step.index], present));
        run.count(analyzed.session, step, stays_in_view);
        run.failed_tests += step.is_call() && flags.failed_tests[step.index] ? 1U : 0U;
        if (run.fold == Fold::Open || stays_in_view) {
            ++step.depth;
            items_.push_back(step);
        }
    }
    runs_.push_back(run);
}

int StoryRows::find(const Focus& target) const {
    return target ? first_where(matcher_of(*sessions_, target)) : -1;
}

int StoryRows::row_near(const StoryItem& item) const {
    auto row = std::ranges::lower_bound(items_, item.position(), {}, &StoryItem::position);
    // A run has the position of its first step.
    if (row != items_.end() && row->kind == ItemKind::Run && item.kind != ItemKind::Run && row + 1 != items_.end() &&
        (row + 1)->position() == item.position()) {
        ++row;
    }
    return std::min(static_cast<int>(row - items_.begin()), size() - 1);
}

int StoryRows::prompt_from(int row, bool backwards) const {
    const int step = backwards ? -1 : 1;
    for (row += step; row >= 0 && row < size(); row += step) {
        if (item(row).kind == ItemKind::Prompt && item(row).depth == 0) {
            return row;
        }
    }
    return -1;
}

Focus StoryRows::trouble_after(int row) const {
    const auto next = std::ranges::find_if(troubles_, [&](const StoryItem& trouble) {
        return row < 0 || trouble.position() > item(row).position() ||
               (trouble.position() == item(row).position() && item(row).kind == ItemKind::Run);
    });
    return next == troubles_.end() ? Focus() : focus_of(*next);
}

Focus StoryRows::focus_of(const StoryItem& item) const {
    const session::Session& session = owner_of(item).session;
    if (item.is_call()) {
        return Focus::call(session.id, session.calls[item.index].id);
    }
    return item.kind == ItemKind::Run ? Focus() : Focus{focus_kind_of(item), session.id, {}, item.index};
}

Row StoryRows::describe_call(const StoryItem& item) const {
    const analysis::AnalyzedSession& analyzed = owner_of(item);
    const session::Call& call = analyzed.session.calls[item.index];
    const rules::Finding* open = sessions_->open_finding_of(analyzed.session.id, item.index);
    Cell summary = call_summary_cell(analyzed.session, item.index, open);
    Cell remark;
    if (call.outcome != record::Outcome::Ok) {
        remark = call_outcome_cell(analyzed.session, call);
    } else if (sessions_->tests_failed_in(analyzed.session.id, item.index)) {
        remark = failed_tests_cell();
    } else if (open != nullptr) {
        remark = severity_cell(open->severity);
        QStringList names;
        for (const rules::Finding* each : sessions_->open_findings_of(analyzed.session.id, item.index)) {
            names << line_of(each->rule);
        }
        remark.text += " · " + shortened(names.join(", "), kRuleColumns);
        summary.glyph = Glyph::None;
    }
    return {.cells = {tool_cell(analyzed.session.client, call.tool), summary, remark}};
}

Row StoryRows::describe_run(const StoryItem& item) const {
    const Run& run = runs_[item.index];
    QStringList parts;
    for (std::size_t kind = 0; kind < kToolKinds; ++kind) {
        add_count(parts, run.calls[kind], kCallNouns[kind].first, kCallNouns[kind].second);
    }
    add_count(parts, run.todos, "todo update", "todo updates");
    add_count(parts, run.replies, "reply", "replies");
    if (run.thoughts > 0) {
        parts << "thinking";
    }
    QStringList troubles;
    add_count(troubles, run.failed, "failed", "failed");
    add_count(troubles, run.failed_tests, "failed test run", "failed test runs");
    add_count(troubles, run.denied, "denied", "denied");
    // What it changed, or failing that what it began with.
    const bool has_edits = run.edits.count > 0;
    const std::span<const Index> named = (has_edits ? run.edits : run.others).all();
    QStringList gists;
    for (const Index index : named) {
        const QString gist = gist_of(owner_of(item).session, index);
        gists << (named.size() > 1 && !has_edits ? shortened(gist, kGistColumns) : gist);
    }
    gists.removeDuplicates();
    const Cell subject = has_edits ? code(gists.join(", "), Tone::Edit) : code(gists.join(" · "), Tone::Muted);
    return {.cells = {muted(parts.isEmpty() ? "other steps" : parts.join(", ")),
                      subject,
                      {troubles.join(", "), run.failed + run.failed_tests > 0 ? Tone::Danger : Tone::Warning},
                      muted(text_of(format_local(time_of_item(owner_of(item).session, run.first), "%H:%M")))},
            .fold = run.fold,
            .fold_key = fold_key_of(run.first)};
}

Row StoryRows::describe(const StoryItem& item) const {
    const session::Session& session = owner_of(item).session;
    if (item.kind == ItemKind::Run) {
        return describe_run(item);
    }
    Row row;
    if (item.kind == ItemKind::Session) {
        const Cell title{.text = title_of(session), .strong = true, .badge = sessions_->number_of(session.id)};
        return {.cells = {{}, title, {}, muted(when_text(session.started))}, .target = focus_of(item)};
    }
    if (item.is_call()) {
        row = describe_call(item);
    } else if (item.kind == ItemKind::Mark) {
        row.cells = {mark_cell(session.marks[item.index].kind), muted(line_of(session.marks[item.index].text)), {}};
    } else {
        row.cells = {{}, {line_of(message_of(session, item).summary)}, {}};
    }
    const Millis time = time_of_item(session, item);
    row.cells.push_back(
        muted(item.kind == ItemKind::Prompt ? day_and_time(time) : text_of(format_local(time, "%H:%M"))));
    row.target = focus_of(item);
    row.depth = item.depth;
    return row;
}

}  // namespace aftertrace::viewer
