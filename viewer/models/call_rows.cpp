#include "models/call_rows.h"

#include "base/text.h"
#include "models/session_rows.h"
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

Millis sort_key(const session::Call& call, std::uint32_t analyzed, CallColumn order) {
    switch (order) {
        case kTookColumn:
            return call.ended == 0 ? -1 : call.ended - call.started;
        case kOutcomeColumn:
            // No two outcomes start with the same letter.
            return name_of(call.outcome).front();
        case kAgentColumn:
            // By session, then the main agent before its subagents.
            return (Millis{analyzed} << 32) + (call.agent == kNone ? 0 : Millis{call.agent} + 1);
        default:
            return call.started;
    }
}

}  // namespace

Cell call_outcome_cell(const session::Call& call) {
    if (call.held && call.outcome == record::Outcome::Unknown) {
        return {"held", Tone::Warning, Glyph::Pause};
    }
    return outcome_cell(call.outcome);
}

QString summary_text(std::string_view summary, const std::string& project) {
    const bool inside = project.size() > 1 && summary.starts_with(project + "/");
    return line_of(inside ? summary.substr(project.size() + 1) : summary);
}

Columns CallRows::columns() {
    return {{"Time", "00:00:00"},      {"Tool", "tickets:lookup000"},
            {"Call", nullptr},         {"Agent", "general-purpose", false, true},
            {"Took", "000 ms0", true}, {"Outcome", "cancelled00"}};
}

CallRows::CallRows(OpenedPtr opened, const CallOptions& options, const Progress& progress)
    : opened_(std::move(opened)) {
    Millis first = INT64_MAX;
    Millis last = 0;
    for (const analysis::AnalyzedPtr& analyzed : opened_->loaded) {
        titles_.push_back(opened_->loaded.size() > 1 ? title_of(analyzed->session) : QString());
        calls_in_all_ += analyzed->session.calls.size();
        several_agents_ = several_agents_ || opened_->loaded.size() > 1 || !analyzed->session.agents.empty();
        first = std::min(first, analyzed->session.started);
        last = std::max(last, analyzed->session.last_activity);
    }
    spans_days_ = last > 0 && start_of_local_day(first) != start_of_local_day(last);
    if (trim(options.filter).empty()) {
        for (std::uint32_t analyzed = 0; analyzed < opened_->loaded.size(); ++analyzed) {
            add_all(analyzed, options);
        }
    } else if (const Status added = add_matching(options, progress); !added) {
        problem_ = added.error().message;
    }
    sort(options);
}

void CallRows::add(std::uint32_t analyzed, Kind kind, Index index, const CallOptions& options) {
    const session::Session& session = opened_->loaded[analyzed]->session;
    const Millis time = time_of(session, kind, index);
    if (!options.range.includes(time)) {
        return;
    }
    if (kind == Kind::Call) {
        ++calls_shown_;
        items_.push_back({sort_key(session.calls[index], analyzed, options.order), index, analyzed, kind});
    } else if (options.order == kTimeColumn) {
        items_.push_back({time, index, analyzed, kind});
    }
}

void CallRows::add_all(std::uint32_t analyzed, const CallOptions& options) {
    const session::Session& session = opened_->loaded[analyzed]->session;
    if (opened_->loaded.size() == 1 && !options.range.is_set()) {
        items_.reserve(session.calls.size() + session.prompts.size() + session.marks.size());
    }
    for (Index index = 0; index < session.prompts.size(); ++index) {
        add(analyzed, Kind::Prompt, index, options);
    }
    for (Index index = 0; index < session.marks.size(); ++index) {
        if (mark_cell(session.marks[index].kind).glyph != Glyph::None) {
            add(analyzed, Kind::Mark, index, options);
        }
    }
    for (Index index = 0; index < session.calls.size(); ++index) {
        add(analyzed, Kind::Call, index, options);
    }
}

Status CallRows::add_matching(const CallOptions& options, const Progress& progress) {
    ASSIGN_OR_RETURN(const auto query, queries::Query::parse(options.filter));
    if (opened_->loaded.empty()) {
        return {};
    }
    ASSIGN_OR_RETURN(const auto store, store::Store::open(opened_->setup->locations.store, IfMissing::Fail));
    for (std::uint32_t analyzed = 0; analyzed < opened_->loaded.size(); ++analyzed) {
        ASSIGN_OR_RETURN(const auto matches,
                         queries::match_session(store, *opened_->loaded[analyzed], query, progress));
        if (matches.cancelled) {
            break;
        }
        for (const auto& [kind, indexes] : {std::pair(Kind::Prompt, &matches.prompts),
                                            {Kind::Message, &matches.messages},
                                            {Kind::Call, &matches.calls}}) {
            for (const Index index : *indexes) {
                add(analyzed, kind, index, options);
            }
        }
    }
    return {};
}

void CallRows::sort(const CallOptions& options) {
    if (options.order == kToolColumn || options.order == kSummaryColumn) {
        const auto text = options.order == kToolColumn ? &session::Call::tool : &session::Call::summary;
        const auto text_at = [&](const CallItem& each) -> const std::string& {
            return opened_->loaded[each.analyzed]->session.calls[each.index].*text;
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
    const analysis::AnalyzedPtr analyzed = opened_->find(target.session);
    if (!analyzed) {
        return -1;
    }
    const Index index = target.kind == Kind::Call ? session::find_call(analyzed->session, target.key) : target.index;
    return first_where([&](const CallItem& each) {
        return each.index == index && each.kind == target.kind && opened_->loaded[each.analyzed] == analyzed;
    });
}

Cell CallRows::time_cell(Millis moment) const {
    return muted(text_of(format_local(moment, spans_days_ ? "%b %d %H:%M:%S" : "%H:%M:%S")));
}

Row CallRows::describe_call(const CallItem& item) const {
    const analysis::AnalyzedSession& analyzed = *opened_->loaded[item.analyzed];
    const Index index = item.index;
    const session::Call& call = analyzed.session.calls[index];
    const rules::Severity worst = index < analyzed.calls.size() ? analyzed.calls[index].worst : rules::Severity::None;
    Cell summary = code(summary_text(call.summary, analyzed.session.cwd), call.inherited ? Tone::Muted : Tone::Normal);
    QString tooltip = line_of(call.tool) + ": " + line_of(call.summary);
    if (worst != rules::Severity::None) {
        summary.glyph = Glyph::Warning;
        summary.glyph_tone = tone_of(worst);
        tooltip += "\nHas a finding: " + text_of(name_of(worst));
    }
    const QString agent =
        call.agent == kNone ? titles_[item.analyzed] : agent_name(analyzed.session.agents[call.agent]);
    const QString took = call.ended == 0 ? "" : text_of(report::duration(call.ended - call.started));
    return {.cells = {time_cell(call.started), tool_cell(analyzed.session.client, call.tool), summary, muted(agent),
                      muted(took), call.inherited ? muted("inherited") : call_outcome_cell(call)},
            .target = Focus::call(analyzed.session.id, call.id),
            .tooltip = tooltip};
}

Row CallRows::describe(const CallItem& item) const {
    Row row = item.kind == Kind::Call ? describe_call(item) : describe_between(item);
    row.cells[kSummaryColumn].badge = opened_->number_of(row.target.session);
    return row;
}

Row CallRows::describe_between(const CallItem& item) const {
    const session::Session& session = opened_->loaded[item.analyzed]->session;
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
