#include "analysis/cost.h"

#include <algorithm>
#include <functional>
#include <map>
#include <tuple>

#include "clients/client.h"

namespace aftertrace::analysis {
namespace {

using session::Charge;
using session::Session;

constexpr const char* kReportedModel = "(llmsnitch's estimate)";

struct Stretch {
    Millis from = 0;
    Millis until = 0;  ///< exclusive
};

/// The times that the last running total counts. A client carries on from the total that it wrote at its last exit, so
/// a run that crashed is in none.
class Coverage {
public:
    explicit Coverage(const Session& session) {
        std::vector<Millis> prompts;
        for (const session::Message& prompt : session.prompts) {
            prompts.push_back(prompt.time);
        }
        std::ranges::sort(prompts);
        Millis earlier_duration = 0;
        for (const session::RunningTotal& total : session.usage.totals) {
            // A total has no time of its own. It is written before the next prompt, so it counts all until then.
            const auto next_prompt = std::ranges::upper_bound(prompts, total.time);
            // The first total of a fork carries on from its parent's, so it is older than its run.
            const bool is_first_of_fork =
                stretches_.empty() && (session.forked_at != 0 || !session.forked_from.empty());
            stretches_.push_back({is_first_of_fork ? 0 : start_of_run(session.usage, total, earlier_duration),
                                  next_prompt == prompts.end() ? INT64_MAX : *next_prompt});
            earlier_duration = total.duration;
        }
    }

    bool includes(Millis time) const {
        const auto stretch = std::ranges::upper_bound(stretches_, time, {}, &Stretch::until);
        return stretch != stretches_.end() && time >= stretch->from;
    }

    bool ends_after(Millis time) const { return !stretches_.empty() && time < stretches_.back().until; }

private:
    /// No later than the run that wrote the total began.
    static Millis start_of_run(const session::Usage& usage, const session::RunningTotal& total,
                               Millis earlier_duration) {
        Millis start = total.since;
        if (total.duration > earlier_duration) {
            start = std::max(start, total.time - (total.duration - earlier_duration));
        }
        for (const Millis restart : usage.restarts) {
            start = restart <= total.time ? std::max(start, restart) : start;
        }
        return start;
    }

    std::vector<Stretch> stretches_;
};

/// What the last running total holds beyond the responses that are known, model by model.
std::vector<Charge> overhead_of(const Session& session) {
    const session::Usage& usage = session.usage;
    std::map<std::string, session::Tokens> beyond;
    for (const Charge& charge : usage.totals.back().charges) {
        beyond[canonical_model(charge.model)] += charge.tokens;
    }
    const Coverage coverage(session);
    std::map<std::string, session::Tokens> known;
    const auto count = [&known](const std::vector<Charge>& charges) {
        for (const Charge& charge : charges) {
            known[canonical_model(charge.model)] += charge.tokens;
        }
    };
    count(usage.inherited_total.charges);
    for (const session::Response& response : usage.responses) {
        const bool counted = response.inherited && response.time <= usage.inherited_total.time;
        if (!counted && coverage.includes(response.time)) {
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
            const auto usd = prices.usd(response.charges[index], Prices::Scope::OneRequest, response.time);
            visit({response.time, usd.value_or(0), response.agent}, response.charges[index], usd.has_value());
        }
    }
    if (!usage.totals.empty()) {
        for (const Charge& charge : overhead_of(session)) {
            const auto usd = prices.usd(charge, Prices::Scope::ManyRequests, usage.totals.back().time);
            visit({.time = usage.totals.back().time, .usd = usd.value_or(0), .overhead = true}, charge,
                  usd.has_value());
        }
    } else if (usage.responses.empty() && usage.reported_usd > 0) {
        visit({session.last_activity, usage.reported_usd}, {kReportedModel}, true);
    }
}

/// How many times, at least, the model was asked something whose price is in no record.
std::int64_t missing_responses(const Session& session) {
    const session::Usage& usage = session.usage;
    std::int64_t count = usage.known_missing ? 1 : 0;
    for (const session::Agent& agent : session.agents) {
        count += agent.relayed ? 1 : 0;
        count += usage.known_missing && !agent.has_records
                     ? std::clamp<std::int64_t>(agent.reported_calls, 0, INT32_MAX)
                     : 0;
    }
    const Coverage coverage(session);
    for (const session::Response& response : usage.responses) {
        if (!response.inherited && coverage.ends_after(response.time) && !coverage.includes(response.time)) {
            ++count;  // its run crashed, and so wrote no total
            break;
        }
    }
    if (!clients::client_named(session.client).profile().compaction_needs_total) {
        return count;
    }
    for (const session::Mark& mark : session.marks) {
        const bool is_own = mark.time > session.inherited_until;
        count += mark.kind == session::MarkKind::Compaction && is_own && !coverage.includes(mark.time) ? 1 : 0;
    }
    return count;
}

/// Sets `complete` and `unrecorded_usd`. A missing response counts as the session's average one.
void account_for_unrecorded(const Session& session, const Prices& prices, Cost& cost) {
    constexpr std::int64_t kOutputOfUnfinished = 1000;
    const std::int64_t missing = missing_responses(session);
    cost.complete = cost.unpriced_models.empty() && missing == 0;
    double own_responses = 0;
    for (const session::Response& response : session.usage.responses) {
        if (response.inherited) {
            continue;
        }
        ++own_responses;
        cost.complete = cost.complete && !response.unfinished;
        if (response.unfinished && !response.charges.empty()) {
            Charge rest = response.charges.front();
            rest.tokens = {.output = kOutputOfUnfinished};
            cost.unrecorded_usd += prices.usd(rest, Prices::Scope::OneRequest, response.time).value_or(0);
        }
    }
    cost.unrecorded_usd += static_cast<double>(missing) * cost.usd / std::max(own_responses, 1.0);
}

bool model_was_at_work(const Session& session) {
    for (const session::Call& call : session.calls) {
        if (call.initiator == session::Initiator::Agent) {
            return true;
        }
    }
    for (const session::Mark& mark : session.marks) {
        if (mark.kind == session::MarkKind::Stop) {
            return true;
        }
    }
    return !session.messages.empty();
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
    if (cost.known) {
        account_for_unrecorded(session, prices, cost);
    } else {
        cost.complete = !model_was_at_work(session);
    }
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
