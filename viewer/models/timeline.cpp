#include "models/timeline.h"

#include "base/path.h"
#include "models/call_rows.h"
#include "models/session_rows.h"
#include "queries/activity.h"
#include "report/text/units.h"

namespace aftertrace::viewer {
namespace {

using Kind = Focus::Kind;
using PinKind = Timeline::PinKind;

constexpr std::size_t kMaxTracks = 3;

Millis end_of(const session::Call& call, const session::Session& session, Millis present) {
    return queries::is_running(session, call, present) ? present : call.ended;
}

TimeAxis axis_of(const OpenSessions& sessions, Millis present) {
    TimeAxis::Builder builder;
    for (const analysis::AnalyzedPtr& analyzed : sessions.loaded) {
        const session::Session& session = analyzed->session;
        for (const session::Call& call : session.calls) {
            builder.add(call.started, end_of(call, session, present));
        }
        for (const session::Message& prompt : session.prompts) {
            builder.add(prompt.time, prompt.time);
        }
        for (const session::Message& reply : session.messages) {
            builder.add(reply.time, reply.time);
        }
        for (const session::Mark& mark : session.marks) {
            builder.add(mark.time, mark.time);
        }
        for (const session::Process& process : session.processes.processes) {
            builder.add(process.started, process.started);
        }
        for (const session::Activity& activity : session.processes.activities) {
            builder.add(activity.time, activity.time);
        }
        builder.add(session.last_activity, session.last_activity);
    }
    return builder.build();
}

/// Until they are stacked, all of a lane's bars wait in one track and `reach` is each one's own end.
void add_bar(Timeline::Lane& lane, const Timeline::Bar& bar) {
    lane.tracks.resize(1);
    lane.tracks.front().push_back(bar);
}

template <class T>
void sort_by(std::vector<T>& items, double T::*position) {
    const auto earlier = [&](const T& a, const T& b) { return a.*position < b.*position; };
    if (!std::is_sorted(items.begin(), items.end(), earlier)) {
        std::stable_sort(items.begin(), items.end(), earlier);
    }
}

void stack_bars(Timeline::Lane& lane) {
    if (lane.tracks.empty()) {
        return;
    }
    // Nearly all stay in the first track, so that is thinned out in place.
    std::vector<Timeline::Bar> first = std::move(lane.tracks.front());
    sort_by(first, &Timeline::Bar::from);
    std::size_t kept = 0;
    for (Timeline::Bar bar : first) {
        if (kept == 0 || first[kept - 1].reach <= bar.from) {
            first[kept++] = bar;
            continue;
        }
        auto track = std::find_if(lane.tracks.begin() + 1, lane.tracks.end(),
                                  [&](const auto& each) { return each.back().reach <= bar.from; });
        if (track == lane.tracks.end() && lane.tracks.size() < kMaxTracks) {
            track = lane.tracks.emplace(track);
        } else if (track == lane.tracks.end()) {
            --track;
            bar.reach = std::max(bar.reach, track->back().reach);
        }
        track->push_back(bar);
    }
    first.resize(kept);
    lane.tracks.front() = std::move(first);
}

/// Parallel calls can begin in the same millisecond, so a position alone does not order bars.
using Rank = std::pair<double, Index>;

Rank rank_of(const Timeline::Bar& bar) {
    return {bar.from, bar.index};
}

auto first_from(const std::vector<Timeline::Bar>& track, const Rank& rank) {
    return std::partition_point(track.begin(), track.end(), [&](const auto& bar) { return rank_of(bar) < rank; });
}

PinKind pin_kind_of(rules::Severity severity) {
    if (severity >= rules::Severity::High) {
        return PinKind::Severe;
    }
    return severity == rules::Severity::Medium ? PinKind::Medium : PinKind::Minor;
}

Millis end_of(const session::Process& process, const session::Session& session) {
    return std::max(process.started, process.ended == 0 ? session.last_activity : process.ended);
}

}  // namespace

Focus Timeline::Lane::focus_of(Kind kind, Index index) const {
    const session::Session& session = analyzed->session;
    return kind == Kind::Call ? Focus::call(session.id, session.calls[index].id) : Focus{kind, session.id, {}, index};
}

std::pair<QString, QString> Timeline::Lane::labels_of(const Bar& bar) const {
    const session::Session& session = analyzed->session;
    if (bar.kind == Kind::Process) {
        const session::Process& process = session.processes.processes[bar.index];
        return {line_of(file_name_of(process.executable)), line_of(process.command)};
    }
    const QString tool = tool_cell(session.client, session.calls[bar.index].tool).text;
    return {tool, tool + "  " + summary_text(session.calls[bar.index].summary, session.cwd)};
}

Timeline::Timeline(OpenSessionsPtr sessions, Millis present)
    : sessions_(std::move(sessions)), present_(present), axis_(axis_of(*sessions_, present)) {
    for (const analysis::AnalyzedPtr& analyzed : sessions_->loaded) {
        add_session(analyzed);
    }
    for (Lane& lane : lanes_) {
        stack_bars(lane);
    }
    for (std::size_t lane = 0; lane < lanes_.size(); ++lane) {
        if (lanes_[lane].session_lane == lane) {
            add_holds(lane);
        }
    }
    for (std::vector<Pin>& pins : pins_) {
        sort_by(pins, &Pin::at);
    }
}

// A session's lanes are its main agent's, then one for each subagent that made a call, then one for its processes.
void Timeline::add_lanes(const analysis::AnalyzedPtr& analyzed) {
    const session::Session& session = analyzed->session;
    const std::size_t main_lane = lanes_.size();
    lanes_.push_back({analyzed, title_of(session), main_lane, sessions_->number_of(session.id)});
    std::vector<std::size_t> agent_lanes(session.agents.size(), main_lane);
    std::size_t own_calls = 0;
    for (const session::Call& call : session.calls) {
        own_calls += call.agent == kNone ? 1 : 0;
        if (call.agent != kNone && agent_lanes[call.agent] == main_lane) {
            const session::Agent& agent = session.agents[call.agent];
            agent_lanes[call.agent] = lanes_.size();
            lanes_.push_back(
                {analyzed, agent.description.empty() ? agent_name(agent) : line_of(agent.description), main_lane});
        }
    }
    if (own_calls > 0) {
        lanes_[main_lane].tracks.emplace_back().reserve(own_calls);
    }
    lanes_[main_lane].agent_lanes = std::move(agent_lanes);
    lanes_[main_lane].process_lane = main_lane;
    // A plain run has no calls, so its processes take its own lane.
    if (!session.processes.processes.empty() && !(session.is_run && session.calls.empty())) {
        lanes_[main_lane].process_lane = lanes_.size();
        lanes_.push_back({analyzed, "Processes", main_lane});
    }
}

void Timeline::add_session(const analysis::AnalyzedPtr& analyzed) {
    const session::Session& session = analyzed->session;
    const std::size_t main_lane = lanes_.size();
    add_lanes(analyzed);
    if (queries::has_running_call(session, present_)) {
        now_position_ = position_of(present_);
    }
    for (Index index = 0; index < session.prompts.size(); ++index) {
        pin(PinKind::Prompt, {position_of(session.prompts[index].time), main_lane, index, Kind::Prompt});
    }
    for (Index index = 0; index < session.marks.size(); ++index) {
        const session::Mark& mark = session.marks[index];
        if (mark_cell(mark.kind).glyph != Glyph::None) {
            pin(mark.kind == session::MarkKind::Gap ? PinKind::Gap : PinKind::Compaction,
                {position_of(mark.time), main_lane, index, Kind::Mark});
        }
    }
    add_calls(main_lane);
    add_processes(main_lane);
    add_findings(main_lane);
}

std::size_t Timeline::lane_of_call(std::size_t main_lane, Index call) const {
    const Index agent = lanes_[main_lane].analyzed->session.calls[call].agent;
    return agent == kNone ? main_lane : lanes_[main_lane].agent_lanes[agent];
}

void Timeline::add_holds(std::size_t main_lane) {
    const session::Session& session = lanes_[main_lane].analyzed->session;
    for (Index index = 0; index < session.calls.size(); ++index) {
        if (const session::Call& call = session.calls[index]; call.held) {
            const Millis until = call.extras->released != 0 ? call.extras->released : end_of(call, session, present_);
            holds_.push_back(spot_of_bar(lane_of_call(main_lane, index), index, call.started, until));
        }
    }
}

void Timeline::add_calls(std::size_t main_lane) {
    const session::Session& session = lanes_[main_lane].analyzed->session;
    for (Index index = 0; index < session.calls.size(); ++index) {
        const session::Call& call = session.calls[index];
        const std::size_t lane = lane_of_call(main_lane, index);
        const double from = position_of(call.started);
        add_bar(lanes_[lane], {from, std::max(from, position_of(end_of(call, session, present_))), index,
                               call.inherited ? Tone::Muted : tone_of(call.kind)});
        if (call.outcome == record::Outcome::Failed || call.outcome == record::Outcome::Denied) {
            pin(call.outcome == record::Outcome::Failed ? PinKind::Failure : PinKind::Denial, {from, lane, index});
        }
    }
}

void Timeline::add_findings(std::size_t main_lane) {
    const analysis::AnalyzedSession& analyzed = *lanes_[main_lane].analyzed;
    for (const analysis::SessionFinding& found : analyzed.findings) {
        if (found.status != analysis::FindingStatus::Open) {
            continue;
        }
        const PinKind kind = pin_kind_of(found.finding.severity);
        if (found.call != kNone) {
            pin(kind, {position_of(analyzed.session.calls[found.call].started), lane_of_call(main_lane, found.call),
                       found.call});
        } else if (found.activity != kNone) {
            pin(kind, {position_of(found.time), lane_of_processes(main_lane),
                       analyzed.session.processes.activities[found.activity].process, Kind::Process});
        }
    }
}

void Timeline::add_processes(std::size_t main_lane) {
    const session::Session& session = lanes_[main_lane].analyzed->session;
    const std::size_t lane = lane_of_processes(main_lane);
    for (Index index = 0; index < session.processes.processes.size(); ++index) {
        const session::Process& process = session.processes.processes[index];
        add_bar(lanes_[lane], {position_of(process.started), position_of(end_of(process, session)), index, Tone::Shell,
                               Kind::Process});
    }
    for (const session::Activity& activity : session.processes.activities) {
        if (activity.blocked) {
            pin(PinKind::Denial, {position_of(activity.time), lane, activity.process, Kind::Process});
        }
    }
}

Timeline::Spot Timeline::spot_of_bar(std::size_t lane, Index index, Millis from, Millis to) const {
    Spot spot{lane, position_of(from), position_of(std::max(from, to)), 0, index};
    const std::vector<std::vector<Bar>>& tracks = lanes_[lane].tracks;
    for (std::size_t track = 0; track < tracks.size(); ++track) {
        const auto bar = first_from(tracks[track], {spot.from, index});
        if (bar != tracks[track].end() && bar->index == index) {
            spot.track = track;
        }
    }
    return spot;
}

std::optional<Timeline::Spot> Timeline::locate(const Focus& target) const {
    const auto main = std::find_if(lanes_.begin(), lanes_.end(),
                                   [&](const Lane& lane) { return lane.analyzed->session.id == target.session; });
    if (main == lanes_.end()) {
        return std::nullopt;
    }
    const std::size_t lane = main->session_lane;
    const session::Session& session = main->analyzed->session;
    const auto instant = [&](Millis time) { return Spot{lane, position_of(time), position_of(time)}; };
    if (const Index call = session::find_call(session, target.key); target.kind == Kind::Call && call != kNone) {
        return spot_of_bar(lane_of_call(lane, call), call, session.calls[call].started,
                           end_of(session.calls[call], session, present_));
    }
    if (target.kind == Kind::Prompt && target.index < session.prompts.size()) {
        return instant(session.prompts[target.index].time);
    }
    if (target.kind == Kind::Message && target.index < session.messages.size()) {
        return instant(session.messages[target.index].time);
    }
    if (target.kind == Kind::Mark && target.index < session.marks.size()) {
        return instant(session.marks[target.index].time);
    }
    if (target.kind == Kind::Process && target.index < session.processes.processes.size()) {
        const session::Process& process = session.processes.processes[target.index];
        return spot_of_bar(lane_of_processes(lane), target.index, process.started, end_of(process, session));
    }
    return std::nullopt;
}

QString Timeline::describe(const Focus& target) const {
    if (!locate(target)) {
        return {};
    }
    const analysis::AnalyzedSession& analyzed = *sessions_->find(target.session);
    const session::Session& session = analyzed.session;
    if (target.kind == Kind::Prompt) {
        return "Prompt: " + line_of(session.prompts[target.index].summary);
    }
    if (target.kind == Kind::Message) {
        return "Reply: " + line_of(session.messages[target.index].summary);
    }
    if (target.kind == Kind::Mark) {
        return mark_cell(session.marks[target.index].kind).text + ": " + line_of(session.marks[target.index].text);
    }
    if (target.kind == Kind::Process) {
        return line_of(session.processes.processes[target.index].command);
    }
    const Index index = session::find_call(session, target.key);
    const session::Call& call = session.calls[index];
    QString text = line_of(call.tool) + ": " + summary_text(call.summary, session.cwd) + '\n' +
                   text_of(report::time_of_day(call.started)) + ", " + call_outcome_cell(session, call).text;
    if (call.ended != 0) {
        text += " after " + text_of(report::duration(call.ended - call.started));
    }
    if (call.agent != kNone) {
        text += ", by " + agent_name(session.agents[call.agent]);
    }
    if (const rules::Finding* open = sessions_->open_finding_of(session.id, index)) {
        text += '\n' + finding_line(*open);
    }
    return text;
}

Focus Timeline::step(const Spot& from, bool backwards) const {
    const Rank here{from.from, from.bar};
    const Bar* best = nullptr;
    for (const std::vector<Bar>& track : lanes_[from.lane].tracks) {
        auto next = first_from(track, here);
        if (!backwards && next != track.end() && rank_of(*next) == here) {
            ++next;
        }
        if (next == (backwards ? track.begin() : track.end())) {
            continue;
        }
        const Bar& bar = backwards ? *std::prev(next) : *next;
        if (best == nullptr || (rank_of(bar) < rank_of(*best)) != backwards) {
            best = &bar;
        }
    }
    return best == nullptr ? Focus() : lanes_[from.lane].focus_of(best->kind, best->index);
}

}  // namespace aftertrace::viewer
