#include "models/call_rows.h"

#include "base/text.h"
#include "models/session_rows.h"
#include "queries/activity.h"
#include "queries/search.h"
#include "report/text/units.h"

namespace aftertrace::viewer {
namespace {

using Kind = Focus::Kind;

Millis time_of(const session::Session& session, Kind kind, Index index) {
    switch (kind) {
        case Kind::Prompt:
            return session.prompts[index].time;
        case Kind::Message:
            return session.messages[index].time;
        case Kind::Mark:
            return session.marks[index].time;
        default:
            return session.calls[index].started;
    }
}

Millis sort_key(const session::Call& call, std::uint32_t owner, CallColumn order) {
    switch (order) {
        case kTookColumn:
            return call.ended == 0 ? -1 : call.ended - call.started;
        case kOutcomeColumn:
            // No two outcomes start with the same letter.
            return name_of(call.outcome).front();
        case kAgentColumn:
            // By session, then the main agent before its subagents.
            return (Millis{owner} << 32) + (call.agent == kNone ? 0 : Millis{call.agent} + 1);
        default:
            return call.started;
    }
}

}  // namespace

Cell call_outcome_cell(const session::Session& session, const session::Call& call) {
    if (call.initiator != session::Initiator::Agent && call.outcome == record::Outcome::Unknown) {
        return muted("by " + text_of(name_of(call.initiator)));
    }
    if (!queries::is_running(session, call, now())) {
        return outcome_cell(call.outcome);
    }
    if (queries::is_held(call)) {
        return {"held", Tone::Warning, Glyph::Pause};
    }
    const Millis so_far = std::max<Millis>(0, now() - std::max(call.started, call.extras->released)) / kSecond;
    const std::string took = so_far < 60 ? fmt::format("{} s", so_far) : fmt::format("{} min", so_far / 60);
    return {"running " + text_of(took), Tone::Accent, Glyph::Dot};
}

Cell call_summary_cell(const session::Session& session, Index index, const rules::Finding* open) {
    const session::Call& call = session.calls[index];
    Cell cell = code(summary_text(call.summary, session.cwd), call.inherited ? Tone::Muted : Tone::Normal);
    cell.is_path =
        call.kind == call::ToolKind::Read || call.kind == call::ToolKind::Edit || call.kind == call::ToolKind::Write;
    if (open != nullptr) {
        cell.glyph = Glyph::Warning;
        cell.glyph_tone = tone_of(open->severity);
    }
    return cell;
}

QString finding_line(const rules::Finding& finding) {
    return capitalised(name_of(finding.severity)) + ": " + line_of(finding.title);
}

QString summary_text(std::string_view summary, const std::string& project) {
    const bool inside = project.size() > 1 && summary.starts_with(project + "/");
    return line_of(inside ? summary.substr(project.size() + 1) : summary);
}

Columns CallRows::columns() {
    return {{"Time", "00:00:00"},
            {"Tool", "WebSearch00"},
            {"Call", nullptr},
            {"Agent", "general-purpose", false, true},
            {"Took", "00 min 00 s", true, true},
            {"Outcome", "running 00 s00"}};
}

CallRows::CallRows(OpenSessionsPtr sessions, const CallOptions& options, const Progress& progress)
    : sessions_(std::move(sessions)) {
    Millis first = INT64_MAX;
    Millis last = 0;
    for (const analysis::AnalyzedPtr& analyzed : sessions_->loaded) {
        titles_.push_back(sessions_->loaded.size() > 1 ? title_of(analyzed->session) : QString());
        calls_in_all_ += analyzed->session.calls.size();
        several_agents_ = several_agents_ || sessions_->loaded.size() > 1 || !analyzed->session.agents.empty();
        first = std::min(first, analyzed->session.started);
        last = std::max(last, analyzed->session.last_activity);
    }
    spans_days_ = last > 0 && start_of_local_day(first) != start_of_local_day(last);
    if (trim(options.filter).empty()) {
        for (std::uint32_t owner = 0; owner < sessions_->loaded.size(); ++owner) {
            add_all(owner, options);
        }
    } else if (const Status added = add_matching(options, progress); !added) {
        problem_ = added.error().message;
    }
    sort(options);
}

void CallRows::add(std::uint32_t owner, Kind kind, Index index, const CallOptions& options) {
    const session::Session& session = sessions_->loaded[owner]->session;
    const Millis time = time_of(session, kind, index);
    if (!options.range.includes(time)) {
        return;
    }
    if (kind == Kind::Call) {
        ++calls_shown_;
        items_.push_back({sort_key(session.calls[index], owner, options.order), index, owner, kind});
    } else if (options.order == kTimeColumn) {
        messages_shown_ += options.filter.empty() ? 0U : 1U;
        items_.push_back({time, index, owner, kind});
    }
}

void CallRows::add_all(std::uint32_t owner, const CallOptions& options) {
    const session::Session& session = sessions_->loaded[owner]->session;
    if (sessions_->loaded.size() == 1 && !options.range.is_set()) {
        items_.reserve(session.calls.size() + session.prompts.size() + session.marks.size());
    }
    for (Index index = 0; index < session.prompts.size(); ++index) {
        add(owner, Kind::Prompt, index, options);
    }
    for (Index index = 0; index < session.marks.size(); ++index) {
        if (mark_cell(session.marks[index].kind).glyph != Glyph::None) {
            add(owner, Kind::Mark, index, options);
        }
    }
    for (Index index = 0; index < session.calls.size(); ++index) {
        add(owner, Kind::Call, index, options);
    }
}

Status CallRows::add_matching(const CallOptions& options, const Progress& progress) {
    ASSIGN_OR_RETURN(const auto query, queries::Query::parse(options.filter));
    if (sessions_->loaded.empty()) {
        return {};
    }

    for (std::uint32_t owner = 0; owner < sessions_->loaded.size(); ++owner) {
        ASSIGN_OR_RETURN(const auto matches, queries::match_session(*sessions_->snapshot->store(),
                                                                    *sessions_->loaded[owner], query, progress));
        if (matches.cancelled) {
            break;
        }
        for (const auto& [kind, indexes] : {std::pair(Kind::Prompt, &matches.prompts),
                                            {Kind::Message, &matches.messages},
                                            {Kind::Call, &matches.calls}}) {
            for (const Index index : *indexes) {
                add(owner, kind, index, options);
            }
        }
    }
    return {};
}

void CallRows::sort(const CallOptions& options) {
    if (options.order == kToolColumn || options.order == kSummaryColumn) {
        const auto text = options.order == kToolColumn ? &session::Call::tool : &session::Call::summary;
        const auto text_at = [&](const CallItem& each) -> std::string_view {
            return sessions_->loaded[each.owner]->session.calls[each.index].*text;
        };
        std::stable_sort(items_.begin(), items_.end(),
                         [&](const CallItem& a, const CallItem& b) { return text_at(a) < text_at(b); });
    } else {
        const auto by_key = [](const CallItem& a, const CallItem& b) { return a.key < b.key; };
        // The calls come last, and are nearly always in order of time already.
        const auto ordered = std::is_sorted_until(items_.rbegin(), items_.rend(), [&](const auto& a, const auto& b) {
                                 return by_key(b, a);
                             }).base();
        std::stable_sort(items_.begin(), ordered, by_key);
        std::inplace_merge(items_.begin(), ordered, items_.end(), by_key);
    }
    if (options.descending) {
        std::reverse(items_.begin(), items_.end());
    }
}

int CallRows::find(const Focus& target) const {
    const analysis::AnalyzedPtr analyzed = sessions_->find(target.session);
    if (!analyzed) {
        return -1;
    }
    const Index index = target.kind == Kind::Call ? session::find_call(analyzed->session, target.key) : target.index;
    return first_where([&](const CallItem& each) {
        return each.index == index && each.kind == target.kind && sessions_->loaded[each.owner] == analyzed;
    });
}

Cell CallRows::time_cell(Millis moment) const {
    return muted(text_of(format_local(moment, spans_days_ ? "%b %d %H:%M:%S" : "%H:%M:%S")));
}

Row CallRows::describe_call(const CallItem& item) const {
    const analysis::AnalyzedSession& analyzed = *sessions_->loaded[item.owner];
    const Index index = item.index;
    const session::Call& call = analyzed.session.calls[index];
    const rules::Finding* open = sessions_->open_finding_of(analyzed.session.id, index);
    Cell summary = call_summary_cell(analyzed.session, index, open);
    if (call.agent != kNone && summary.glyph == Glyph::None) {
        // The agent's column is dropped when the table is narrow.
        summary.glyph = Glyph::Branch;
        summary.glyph_tone = Tone::Agent;
    }
    QString tooltip = line_of(call.tool) + ": " + line_of(call.summary);
    if (open != nullptr) {
        tooltip += '\n' + finding_line(*open);
    }
    const QString agent = call.agent == kNone ? titles_[item.owner] : agent_name(analyzed.session.agents[call.agent]);
    const Cell outcome = sessions_->tests_failed_in(analyzed.session.id, index)
                             ? failed_tests_cell()
                             : call_outcome_cell(analyzed.session, call);
    const QString took = call.ended == 0 ? "" : text_of(report::duration(call.ended - call.started));
    return {.cells = {time_cell(call.started), tool_cell(analyzed.session.client, call.tool), summary, muted(agent),
                      muted(took), call.inherited ? muted("inherited") : outcome},
            .target = Focus::call(analyzed.session.id, call.id),
            .tooltip = tooltip};
}

Row CallRows::describe(const CallItem& item) const {
    Row row = item.kind == Kind::Call ? describe_call(item) : describe_between(item);
    row.cells[kSummaryColumn].badge = sessions_->number_of(row.target.session);
    return row;
}

Row CallRows::describe_between(const CallItem& item) const {
    const session::Session& session = sessions_->loaded[item.owner]->session;
    Row row{.cells = {time_cell(time_of(session, item.kind, item.index))},
            .target = {item.kind, session.id, {}, item.index}};
    if (item.kind == Kind::Mark) {
        const session::Mark& mark = session.marks[item.index];
        row.cells.insert(row.cells.end(), {mark_cell(mark.kind), muted(line_of(mark.text))});
    } else if (item.kind == Kind::Prompt) {
        row.cells.insert(row.cells.end(), {{"Prompt", Tone::Accent, Glyph::Prompt},
                                           {.text = line_of(session.prompts[item.index].summary), .strong = true}});
    } else {
        row.cells.insert(row.cells.end(),
                         {{"Reply", Tone::Muted, Glyph::Prompt}, {line_of(session.messages[item.index].summary)}});
    }
    return row;
}

}  // namespace aftertrace::viewer
