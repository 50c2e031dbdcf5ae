#include <algorithm>

#include "analysis/cost.h"
#include "base/glob.h"
#include "base/text.h"
#include "queries/query.h"

namespace aftertrace::queries {
namespace {

constexpr std::uint8_t kWanted = 1;
constexpr std::uint8_t kUnwanted = 2;

template <class T, class Fits>
std::uint8_t verdict(const Choice<T>& choice, const Fits& fits) {
    const bool wanted = std::any_of(choice.wanted.begin(), choice.wanted.end(), fits);
    const bool unwanted = std::any_of(choice.unwanted.begin(), choice.unwanted.end(), fits);
    return (wanted ? kWanted : 0) | (unwanted ? kUnwanted : 0);
}

template <class T>
bool accepts(const Choice<T>& choice, std::uint8_t found) {
    return (found & kUnwanted) == 0 && (choice.wanted.empty() || (found & kWanted) != 0);
}

/// For each call, the verdict on all of its touches or all of its risks.
template <class T, class Items, class Fits>
std::vector<std::uint8_t> verdicts_by_call(const analysis::AnalyzedSession& analyzed, const Choice<T>& choice,
                                           const Items& items, const Fits& fits) {
    if (choice.empty()) {
        return {};
    }
    std::vector<std::uint8_t> verdicts(analyzed.session.calls.size());
    for (const auto& item : items) {
        if (item.call != kNone) {
            verdicts[item.call] |= verdict(choice, [&](const T& value) { return fits(value, item); });
        }
    }
    return verdicts;
}

bool fits_risk(const std::string& name, const analysis::SessionFinding& risk) {
    const auto severity = from_name<rules::Severity>(name);
    if (severity && *severity != rules::Severity::None) {
        return risk.finding.severity >= *severity;
    }
    return name == "any" || glob_matches(name, to_lower(risk.finding.rule));
}

bool fits_agent(const std::string& name, const session::Session& session, Index agent) {
    if (agent == kNone) {
        return name == analysis::kMainAgent;
    }
    return name == "sub" || name == to_lower(session.agents[agent].type) ||
           to_lower(session.agents[agent].id).starts_with(name);
}

}  // namespace

CallFilter::CallFilter(const Query& query, const analysis::AnalyzedSession& analyzed)
    : query_(&query),
      analyzed_(&analyzed),
      by_path_(verdicts_by_call(analyzed, query.paths, analyzed.touches,
                                [&analyzed](const analysis::PathPattern& path, const analysis::Touch& touch) {
                                    return path.match(touch.effect, analyzed.session.cwd) != analysis::PathMatch::None;
                                })),
      by_risk_(verdicts_by_call(analyzed, query.risks, analyzed.findings, fits_risk)) {}

bool CallFilter::passes(Index call) const {
    const Query& query = *query_;
    const session::Call& made = analyzed_->session.calls[call];
    const auto fits_tool = [&made](const std::string& name) {
        return has_glob(name) ? glob_matches(name, to_lower(made.tool)) : name == to_lower(made.tool);
    };
    const auto fits_outcome = [&made](session::Outcome outcome) { return outcome == made.outcome; };
    // A call counts for as long as it ran, so that a minute's calls include the build that was under way.
    return made.started < query.until && std::max(made.started, made.ended) >= query.since &&
           (by_path_.empty() || accepts(query.paths, by_path_[call])) &&
           (by_risk_.empty() || accepts(query.risks, by_risk_[call])) &&
           accepts(query.outcomes, verdict(query.outcomes, fits_outcome)) &&
           accepts(query.tools, verdict(query.tools, fits_tool)) && passes_agent(made.agent);
}

bool CallFilter::passes_agent(Index agent) const {
    const auto fits = [&](const std::string& name) { return fits_agent(name, analyzed_->session, agent); };
    return accepts(query_->agents, verdict(query_->agents, fits));
}

}  // namespace aftertrace::queries
