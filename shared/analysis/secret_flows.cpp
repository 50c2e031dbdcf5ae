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
    return step.role == Role::Used && step.origin.outcome != session::Outcome::Denied;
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
    for (const FlowStep& step : flow.steps) {
        if (known_names.insert(step.name).second) {
            flow.names.push_back(step.name);
        }
        for (const std::string& host : step.hosts) {
            if (is_use_that_ran(step) && known_hosts.insert(host).second) {
                flow.hosts.push_back(host);
            }
        }
    }
}

bool is_more_urgent(const SecretFlow& left, const SecretFlow& right) {
    const auto urgency = [](const SecretFlow& flow) {
        return std::tuple(!flow.hosts.empty(), flow.was_used(), flow.steps.back().origin.time);
    };
    return urgency(left) > urgency(right);
}

}  // namespace

bool SecretFlow::was_used() const {
    return std::any_of(steps.begin(), steps.end(), is_use_that_ran);
}

std::vector<std::string> transcripts_of(const AnalyzedSession& analyzed, const SecretSighting& sighting) {
    const session::Session& session = analyzed.session;
    const Index agent = sighting.call == kNone ? kNone : session.calls[sighting.call].agent;
    if (session.transcript.empty()) {
        return {};
    }
    if (agent == kNone) {
        return {session.transcript};
    }
    return clients::client_named(session.client).possible_agent_files(session.transcript, session.agents[agent].id);
}

std::vector<SecretFlow> secret_flows(const AnalyzedSession& analyzed) {
    const std::set<Millis> inherited_words = times_of_inherited_words(analyzed.session);
    // Under `run`, a call's input and its processes' arguments tell of the same use.
    std::set<std::tuple<std::string_view, Index, Role>> told;
    std::vector<SecretFlow> flows;
    for (const SecretSighting& sighting : analyzed.secrets) {
        const bool is_new = sighting.call == kNone
                                ? !inherited_words.contains(sighting.time)
                                : told.emplace(sighting.fingerprint, sighting.call, sighting.role).second;
        if (is_new && !analyzed.is_inherited(sighting.call)) {
            flows.push_back({.kind = sighting.kind,
                             .fingerprint = sighting.fingerprint,
                             .steps = {{origin_of(analyzed, sighting.time, sighting.call), sighting.role, sighting.name,
                                        sighting.files, sighting.hosts}}});
        }
    }
    return merge_flows(std::move(flows));
}

std::vector<SecretFlow> merge_flows(std::vector<SecretFlow> flows) {
    // The earliest sighting names the kind: a later one may know the value only as one seen before.
    std::stable_sort(flows.begin(), flows.end(), [](const SecretFlow& left, const SecretFlow& right) {
        return is_earlier(left.steps[0].origin, right.steps[0].origin);
    });
    std::map<std::string, std::size_t> positions;
    std::vector<SecretFlow> merged;
    for (SecretFlow& flow : flows) {
        const auto [position, is_new] = positions.emplace(flow.fingerprint, merged.size());
        if (is_new) {
            merged.push_back(std::move(flow));
        } else {
            std::move(flow.steps.begin(), flow.steps.end(), std::back_inserter(merged[position->second].steps));
        }
    }
    std::for_each(merged.begin(), merged.end(), complete_flow);
    std::stable_sort(merged.begin(), merged.end(), is_more_urgent);
    return merged;
}

}  // namespace aftertrace::analysis
