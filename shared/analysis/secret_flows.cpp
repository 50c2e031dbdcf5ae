#include "analysis/secret_flows.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <tuple>

#include "clients/client.h"

namespace aftertrace::analysis {
namespace {

bool is_use_that_ran(const FlowStep& step) {
    return step.role == Role::Used && step.origin.may_have_run;
}

std::set<Millis> times_of_inherited_words(const session::Session& session) {
    std::set<Millis> times;
    for (const auto* list : {&session.prompts, &session.messages}) {
        for (const session::Message& words : *list) {
            if (words.inherited) {
                times.insert(words.time);
            }
        }
    }
    return times;
}

/// Orders the steps, and works out what follows from them.
void complete_flow(SecretFlow& flow) {
    std::stable_sort(flow.steps.begin(), flow.steps.end(),
                     [](const FlowStep& left, const FlowStep& right) { return is_earlier(left.origin, right.origin); });
    std::set<std::string_view> known_names{""};
    std::set<std::string_view> known_hosts;
    flow.names.clear();
    flow.hosts.clear();
    Ranker ranker;
    for (const FlowStep& step : flow.steps) {
        // What its variable or its file is called says nothing more of a value that was seen.
        if (step.key == flow.key()) {
            ranker.add(step.standing, step.look, step.hosts);
        }
        if (known_names.insert(step.name).second) {
            flow.names.push_back(step.name);
        }
        for (const std::string& host : step.hosts) {
            if (is_use_that_ran(step) && known_hosts.insert(host).second) {
                flow.hosts.push_back(host);
            }
        }
    }
    flow.rank = ranker.rank();
    flow.reason = ranker.reason();
}

/// Where the flows of values that were seen can be found from a variable's name or a file's path.
class ShownValues {
public:
    explicit ShownValues(std::vector<SecretFlow>& flows) {
        for (SecretFlow& flow : flows) {
            for (const FlowStep& step : flow.steps) {
                add(flow, step);
            }
        }
    }

    /// A variable holds the value last seen under its name: in its file, or else anywhere in its project.
    SecretFlow* of_variable(const FlowStep& use) const {
        const std::string in_project = use.name + "\n" + use.origin.project;
        auto found = by_name_.find(use.files.empty() ? in_project : use.name + "@" + use.files[0]);
        if (found == by_name_.end() && !use.files.empty()) {
            found = by_name_.find("printed " + in_project);
        }
        if (found == by_name_.end()) {
            return nullptr;
        }
        const auto later = found->second.upper_bound(use.origin.time);
        return (later == found->second.begin() ? later : std::prev(later))->second;
    }

    std::set<SecretFlow*> of_file(const FlowStep& use) const {
        std::set<SecretFlow*> held;
        for (auto [entry, end] = by_file_.equal_range(use.files[0]); entry != end; ++entry) {
            const auto& [flow, step] = entry->second;
            // A call that typed it into the file, after it was there, may have taken it out.
            if (step->origin.time <= use.origin.time && step->role == Role::Used && held.contains(flow)) {
                held.erase(flow);
            } else if (step->origin.time <= use.origin.time && !follows_own_input(*flow, *step)) {
                held.insert(flow);
            }
        }
        return held;
    }

private:
    static bool follows_own_input(const SecretFlow& flow, const FlowStep& step) {
        const FlowStep* previous = &step == flow.steps.data() ? nullptr : &step - 1;
        return previous != nullptr && !step.origin.call_id.empty() && previous->origin.call_id == step.origin.call_id;
    }

    void add(SecretFlow& flow, const FlowStep& step) {
        for (const std::string& file : step.files) {
            by_name_[step.name + "@" + file].emplace(step.origin.time, &flow);
        }
        if (step.files.size() == 1 && step.hosts.empty()) {
            by_file_.emplace(step.files[0], std::pair(&flow, &step));
        }
        if (flow.rank == Rank::Rotate) {
            const std::string in_project = step.name + "\n" + step.origin.project;
            by_name_[in_project].emplace(step.origin.time, &flow);
            if (step.files.empty()) {
                by_name_["printed " + in_project].emplace(step.origin.time, &flow);
            }
        }
    }

    std::map<std::string, std::map<Millis, SecretFlow*>> by_name_;
    std::multimap<std::string, std::pair<SecretFlow*, const FlowStep*>> by_file_;
};

/// The earliest sighting that knew it as more than a value seen before names the kind.
std::vector<SecretFlow> joined_by_key(std::vector<SecretFlow> flows) {
    std::stable_sort(flows.begin(), flows.end(), [](const SecretFlow& left, const SecretFlow& right) {
        return is_earlier(left.steps[0].origin, right.steps[0].origin);
    });
    std::map<std::string, std::size_t> positions;
    std::vector<SecretFlow> joined;
    for (SecretFlow& flow : flows) {
        const auto [position, is_new] = positions.emplace(flow.key(), joined.size());
        if (is_new) {
            joined.push_back(std::move(flow));
            continue;
        }
        SecretFlow& same = joined[position->second];
        same.kind = same.kind == "known" ? flow.kind : same.kind;
        std::move(flow.steps.begin(), flow.steps.end(), std::back_inserter(same.steps));
    }
    std::for_each(joined.begin(), joined.end(), complete_flow);
    return joined;
}

/// Gives each use without a value to the flows of the values that it sent. Returns the uses of values never shown.
std::vector<SecretFlow> hand_over(const std::vector<SecretFlow>& unshown, std::vector<SecretFlow>& shown) {
    const ShownValues values(shown);
    std::vector<std::pair<SecretFlow*, FlowStep>> handed;
    std::vector<SecretFlow> left;
    for (const SecretFlow& flow : unshown) {
        for (const FlowStep& step : flow.steps) {
            std::set<SecretFlow*> takers =
                flow.kind == kWholeFileKind ? values.of_file(step) : std::set{values.of_variable(step)};
            takers.erase(nullptr);
            for (SecretFlow* taker : takers) {
                handed.emplace_back(taker, step);
            }
            if (takers.empty() && step.standing != Standing::Nothing && is_use_that_ran(step)) {
                left.push_back({.kind = flow.kind, .steps = {step}});
            }
        }
    }
    for (auto& [taker, step] : handed) {
        taker->steps.push_back(std::move(step));
    }
    return left;
}

bool is_more_urgent(const SecretFlow& left, const SecretFlow& right) {
    const auto urgency = [](const SecretFlow& flow) {
        return std::tuple(flow.rank == Rank::Rotate, !flow.hosts.empty(), flow.was_used(),
                          flow.steps.back().origin.time);
    };
    return urgency(left) > urgency(right);
}

}  // namespace

bool SecretFlow::was_used() const {
    return std::any_of(steps.begin(), steps.end(), is_use_that_ran);
}

std::string key_of(const SecretSighting& sighting) {
    if (!sighting.fingerprint.empty()) {
        return sighting.fingerprint;
    }
    return "name:" + sighting.name + (sighting.files.empty() ? "" : "@" + sighting.files[0]);
}

std::vector<std::string> transcripts_of(const AnalyzedSession& analyzed, const SecretSighting& sighting) {
    const session::Session& session = analyzed.session;
    const Index agent = sighting.call == kNone ? kNone : session.calls[sighting.call].agent;
    if (session.transcript.empty() || sighting.fingerprint.empty() || sighting.standing == Standing::Nothing) {
        return {};
    }
    if (agent == kNone) {
        return {session.transcript};
    }
    return clients::client_named(session.client).possible_agent_files(session.transcript, session.agents[agent].id);
}

std::vector<SecretFlow> unmerged_flows(const AnalyzedSession& analyzed) {
    const std::set<Millis> inherited_words = times_of_inherited_words(analyzed.session);
    // Under `run`, a call's input and its processes' arguments tell of the same use.
    std::set<std::tuple<std::string, Index, Role>> told;
    std::vector<SecretFlow> flows;
    for (const SecretSighting& sighting : analyzed.secrets) {
        std::string key = key_of(sighting);
        const bool is_new = sighting.call == kNone ? !inherited_words.contains(sighting.time)
                                                   : told.emplace(key, sighting.call, sighting.role).second;
        if (is_new && !analyzed.is_inherited(sighting.call)) {
            flows.push_back(
                {.kind = sighting.kind,
                 .fingerprint = sighting.fingerprint,
                 .steps = {{origin_of(analyzed, sighting.time, sighting.call), sighting.role, sighting.name,
                            sighting.files, sighting.hosts, sighting.standing, sighting.look, std::move(key)}}});
        }
    }
    return flows;
}

std::vector<SecretFlow> secret_flows(const AnalyzedSession& analyzed) {
    return merge_flows(unmerged_flows(analyzed));
}

std::vector<SecretFlow> merge_flows(std::vector<SecretFlow> flows) {
    std::vector<SecretFlow> shown;
    std::vector<SecretFlow> unshown;
    for (SecretFlow& flow : flows) {
        (flow.fingerprint.empty() ? unshown : shown).push_back(std::move(flow));
    }
    std::vector<SecretFlow> merged = joined_by_key(std::move(shown));
    if (!unshown.empty()) {
        unshown = joined_by_key(hand_over(unshown, merged));
        std::for_each(merged.begin(), merged.end(), complete_flow);
        std::move(unshown.begin(), unshown.end(), std::back_inserter(merged));
    }
    std::stable_sort(merged.begin(), merged.end(), is_more_urgent);
    return merged;
}

void apply_resolutions(std::span<SecretFlow> flows, const store::Resolutions& resolutions) {
    for (SecretFlow& flow : flows) {
        const store::Resolution* latest = resolutions.latest(store::Subject::Secret, flow.key());
        if (latest == nullptr) {
            continue;
        }
        const auto is_later_use = [latest](const FlowStep& step) {
            return is_use_that_ran(step) && step.origin.time > latest->time;
        };
        if (latest->status != store::ResolutionStatus::Rotated || std::ranges::none_of(flow.steps, is_later_use)) {
            flow.status = latest->status;
        }
    }
}

}  // namespace aftertrace::analysis
