#include "queries/gate.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "config/guard.h"
#include "config/main_file.h"
#include "evidence/settings.h"
#include "history/settings.h"
#include "redact/check_config.h"

namespace aftertrace::queries {
namespace {

using analysis::GateRange;
using analysis::Summary;

bool is_readable(const Summary& summary) {
    return summary.problem.empty() && summary.damaged_lines == 0;
}

/// A session that was only opened does not hide the one that did the work. One that is dated in the future may or may
/// not be the latest, so it is taken as well, until another has been written after it.
std::vector<Summary> latest_sessions(const library::Snapshot& snapshot, const std::vector<Summary>& candidates) {
    const Millis present = now();
    const auto is_dated_ahead = [present](const Summary& summary) { return summary.is_dated_after(present); };
    auto latest = std::ranges::find_if(
        candidates, [&](const Summary& summary) { return !summary.is_empty() && !is_dated_ahead(summary); });
    if (latest == candidates.end()) {
        latest = std::ranges::find_if_not(candidates, is_dated_ahead);
    }
    const auto written = [&snapshot](const Summary& summary) {
        return snapshot.store()->log_stamp(summary.id).changed_ns;
    };
    std::vector<Summary> chosen;
    for (auto ahead = candidates.begin(); ahead != candidates.end() && is_dated_ahead(*ahead); ++ahead) {
        if (latest == candidates.end() || latest->imported || written(*ahead) >= written(*latest)) {
            chosen.push_back(*ahead);
        }
    }
    if (latest != candidates.end()) {
        chosen.push_back(*latest);
    }
    return chosen;
}

std::vector<Summary> sessions_in_range(const library::Snapshot& snapshot, analysis::Scope scope, GateRange range) {
    if (range == GateRange::Today) {
        scope.since = std::max(scope.since, start_of_local_day(now()));
    }
    std::vector<Summary> chosen = snapshot.summaries_in(scope);
    if (range == GateRange::Latest) {
        chosen = latest_sessions(snapshot, chosen);
    }
    // A log that cannot be read has no time or project, so it might be any of the sessions asked for.
    for (const Summary& summary : snapshot.summaries()) {
        if (!is_readable(summary) && summary.last_activity == 0) {
            chosen.push_back(summary);
        }
    }
    return chosen;
}

/// A run has no calls or cost of its own: they belong to the agent's sessions inside it.
std::vector<Summary> with_sessions_inside(const library::Snapshot& snapshot, const std::vector<Summary>& chosen) {
    std::vector<Summary> sessions;
    std::set<std::string> taken;
    for (const Summary& summary : chosen) {
        std::vector<Summary> group = summary.is_run ? snapshot.sessions_within(summary.id) : std::vector<Summary>();
        group.push_back(summary);
        for (Summary& each : group) {
            if (taken.insert(each.id).second) {
                sessions.push_back(std::move(each));
            }
        }
    }
    return sessions;
}

std::string why_cost_is_open(const analysis::Cost& cost, double most) {
    if (cost.unpriced_models.empty()) {
        return fmt::format(
            "its client did not record all of its usage, and with that it may have cost ${:.2f}; a ceiling above that "
            "passes it",
            most);
    }
    return fmt::format(
        "{} has no price, and at the highest known one it would cost ${:.2f}; add its price to prices.toml",
        join(cost.unpriced_models, ", "), most);
}

SessionVerdict judge_session(const Summary& summary, const analysis::Gate& gate, const analysis::Prices& prices) {
    SessionVerdict judged{summary, analysis::check_gate(summary, gate)};
    if (!is_readable(summary)) {
        judged.verdict = Verdict::Unjudged;
        judged.reason = summary.problem.empty() ? "its log is damaged; `aftertrace verify` says where"
                                                : "its log cannot be read to the end";
    } else if (std::ranges::any_of(judged.checks, &analysis::GateCheck::breached)) {
        judged.verdict = Verdict::Breached;
    } else if (const auto most = analysis::cost_bound_past_ceiling(summary.cost, gate, prices)) {
        judged.verdict = Verdict::Unjudged;
        judged.reason = why_cost_is_open(summary.cost, *most);
    }
    return judged;
}

Verdict overall_verdict(const GateResult& result) {
    const auto is_unreadable = [](const SessionVerdict& judged) { return !is_readable(judged.summary); };
    if (std::ranges::any_of(result.sessions, is_unreadable)) {
        return Verdict::Unjudged;
    }
    if (result.session_missing || result.count(Verdict::Breached) > 0) {
        return Verdict::Breached;
    }
    return result.count(Verdict::Unjudged) > 0 ? Verdict::Unjudged : Verdict::Passed;
}

}  // namespace

std::uint64_t GateResult::count(Verdict wanted) const {
    return static_cast<std::uint64_t>(std::ranges::count(sessions, wanted, &SessionVerdict::verdict));
}

Result<analysis::Gate> load_gate(const Locations& locations) {
    ASSIGN_OR_RETURN(const config::Node root, config::load_main_file(locations));
    RETURN_IF_ERROR(config::hold_time(root));
    RETURN_IF_ERROR(evidence::signer_settings(root));
    RETURN_IF_ERROR(redact::check_config(root));
    RETURN_IF_ERROR(history::Settings::from(root, locations.home).valid);
    return analysis::Gate::load(locations);
}

GateResult check_gate(const library::Snapshot& snapshot, const analysis::Gate& gate, const Selection& selection) {
    std::vector<Summary> chosen;
    for (const std::string& id : selection.sessions) {
        const Summary* listed = snapshot.summary(id);
        chosen.push_back(listed != nullptr ? *listed : Summary{.id = id, .problem = "it has not been read"});
    }
    if (selection.sessions.empty()) {
        chosen = sessions_in_range(snapshot, selection.scope, gate.range);
    }
    GateResult result{.gate = gate};
    for (const Summary& summary : with_sessions_inside(snapshot, chosen)) {
        result.sessions.push_back(judge_session(summary, gate, snapshot.prices()));
    }
    result.session_missing = gate.require_session && std::ranges::all_of(chosen, &Summary::is_empty);
    result.verdict = overall_verdict(result);
    return result;
}

}  // namespace aftertrace::queries
