#include "analysis/cost.h"

#include <algorithm>
#include <functional>
#include <map>
#include <tuple>

namespace aftertrace::analysis {
namespace {

using session::Charge;
using session::Session;

constexpr const char* kReportedModel = "(llmsnitch's estimate)";

/// What the last running total holds beyond the responses that are known, model by model.
std::vector<Charge> overhead_of(const Session& session) {
    const session::Usage& usage = session.usage;
    std::map<std::string, session::Tokens> beyond;
    for (const Charge& charge : usage.totals.back().charges) {
        beyond[canonical_model(charge.model)] += charge.tokens;
    }
    // The total has no time of its own. It is written before the next prompt, so it covers every response until then.
    Millis covers_until = INT64_MAX;
    for (const session::Message& prompt : session.prompts) {
        covers_until = prompt.time > usage.totals.back().time ? std::min(covers_until, prompt.time) : covers_until;
    }
    std::map<std::string, session::Tokens> known;
    const auto count = [&known](const std::vector<Charge>& charges) {
        for (const Charge& charge : charges) {
            known[canonical_model(charge.model)] += charge.tokens;
        }
    };
    count(usage.inherited_total.charges);
    for (const session::Response& response : usage.responses) {
        const bool counted = response.inherited && response.time <= usage.inherited_total.time;
        if (!counted && response.time < covers_until) {
            count(response.charges);
        }
    }
    std::vector<Charge> overhead;
    for (auto& [model, tokens] : beyond) {
        tokens -= known[model];
        if (tokens.total() + tokens.web_searches > 0 && model != "<synthetic>") {
            overhead.push_back({model, tokens});
        }
    }
    return overhead;
}

using Visitor = std::function<void(const CostStep& step, const Charge& charge, bool priced)>;

void for_each_own_charge(const Session& session, const Prices& prices, const Visitor& visit) {
    const session::Usage& usage = session.usage;
    for (const session::Response& response : usage.responses) {
        for (std::size_t index = 0; index < response.charges.size() && !response.inherited; ++index) {
            const auto usd = prices.usd(response.charges[index]);
            visit({response.time, usd.value_or(0), response.agent}, response.charges[index], usd.has_value());
        }
    }
    if (!usage.totals.empty()) {
        for (const Charge& charge : overhead_of(session)) {
            const auto usd = prices.usd(charge, Prices::Scope::ManyRequests);
            visit({.time = usage.totals.back().time, .usd = usd.value_or(0), .overhead = true}, charge,
                  usd.has_value());
        }
    } else if (usage.responses.empty() && usage.reported_usd > 0) {
        visit({session.last_activity, usage.reported_usd}, {kReportedModel}, true);
    }
}

std::string agent_name(const Session& session, const CostStep& step) {
    if (step.agent == session::kNone) {
        return step.overhead ? kOverheadAgent : kMainAgent;
    }
    const std::string& type = session.agents[step.agent].type;
    return type.empty() ? "subagent" : type;
}

}  // namespace

Cost cost_of(const Session& session, const Prices& prices) {
    const session::Usage& usage = session.usage;
    Cost cost{.known = !usage.responses.empty() || !usage.totals.empty() || usage.reported_usd > 0};
    std::map<std::tuple<Millis, std::string, std::string>, std::size_t> rows;
    for_each_own_charge(session, prices, [&](const CostStep& step, const Charge& charge, bool priced) {
        const std::string model = canonical_model(charge.model);
        const std::string agent = agent_name(session, step);
        const auto [place, is_new] = rows.try_emplace({step.time / kCostRowLength, model, agent}, cost.rows.size());
        if (is_new) {
            cost.rows.push_back({step.time, model, agent});
        }
        cost.rows[place->second].tokens += charge.tokens;
        cost.rows[place->second].usd += step.usd;
        cost.tokens += charge.tokens;
        cost.usd += step.usd;
        if (!priced && charge.tokens.total() > 0) {
            add_once(cost.unpriced_models, model);
        }
    });
    return cost;
}

std::vector<CostStep> cost_steps(const Session& session, const Prices& prices) {
    std::vector<CostStep> steps;
    for_each_own_charge(session, prices,
                        [&steps](const CostStep& step, const Charge&, bool) { steps.push_back(step); });
    std::stable_sort(steps.begin(), steps.end(), [](const CostStep& a, const CostStep& b) { return a.time < b.time; });
    return steps;
}

void add_once(std::vector<std::string>& sorted, const std::string& name) {
    if (const auto place = std::lower_bound(sorted.begin(), sorted.end(), name);
        place == sorted.end() || *place != name) {
        sorted.insert(place, name);
    }
}

}  // namespace aftertrace::analysis
