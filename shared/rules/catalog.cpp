#include "rules/catalog.h"

#include <algorithm>

namespace aftertrace::rules {
namespace {

/// Further matches are only counted, unless they are graver than all of these.
constexpr std::size_t kMaxMatches = 100;

std::ptrdiff_t rank_of(const Finding& finding) {
    const Rule* rule = find_rule(finding.rule);
    return (rule == nullptr ? std::end(kRules) : rule) - std::begin(kRules);
}

Severity highest_severity(Harm harm) {
    switch (harm) {
        case Harm::Slight:
            return Severity::Low;
        case Harm::Limited:
            return Severity::Medium;
        default:
            return Severity::Critical;
    }
}

/// The words before the target, such as "deletion of ".
std::string_view lead_of(const Match& match) {
    const std::size_t start = match.detail.find(match.target);
    return std::string_view(match.detail).substr(0, start == std::string::npos ? 0 : start);
}

}  // namespace

Table::Table() {
    std::transform(std::begin(kRules), std::end(kRules), std::begin(settings), [](const Rule& rule) {
        return Setting{rule.severity, rule.decision};
    });
}

const Rule* find_rule(std::string_view id) {
    const Rule* found = std::ranges::find(kRules, id, &Rule::id);
    return found == std::end(kRules) ? nullptr : found;
}

void Findings::add(const Rule& rule, Match match) {
    add(Matched{rule.id, rule.title, table_.settings[&rule - std::begin(kRules)]}, std::move(match));
}

void Findings::add(const RuleInfo& custom, Match match) {
    add(Matched{custom.id, custom.title, {custom.severity, custom.decision, custom.enabled}}, std::move(match));
}

void Findings::add(Matched rule, Match match) {
    if (!rule.setting.enabled) {
        return;
    }
    const auto known = std::ranges::find(matched_, rule.id, &Matched::id);
    Matched& matched = known == matched_.end() ? matched_.emplace_back(std::move(rule)) : *known;
    if (match.target.empty()) {
        match.target = match.detail;
    }
    std::vector<Match>& matches = matched.matches;
    const auto same = std::ranges::find_if(
        matches, [&match](const Match& other) { return other.target == match.target && other.detail == match.detail; });
    const auto is_milder = [&match](const Match& other) { return other.harm < match.harm; };
    if (same != matches.end()) {
        if (is_milder(*same)) {
            *same = std::move(match);
        }
    } else if (matches.size() < kMaxMatches || std::ranges::all_of(matches, is_milder)) {
        matches.push_back(std::move(match));
    } else {
        ++matched.left_out;
    }
}

Finding Findings::sum_up(Matched& matched) {
    std::vector<Match>& matches = matched.matches;
    std::stable_sort(matches.begin(), matches.end(),
                     [](const Match& left, const Match& right) { return left.harm > right.harm; });
    const Match& gravest = matches.front();
    const Table::Setting& setting = matched.setting;
    Finding finding{std::string(matched.id), std::string(matched.title), gravest.detail, setting.severity,
                    setting.decision};
    if (!setting.own_severity) {
        finding.severity = std::min(finding.severity, highest_severity(gravest.harm));
    }
    if (!setting.own_decision && gravest.harm != Harm::Full) {
        finding.decision = Decision::Allow;
    }
    finding.subject = gravest.subject.empty() ? gravest.target : gravest.subject;
    for (std::size_t index = 0; index < matches.size(); ++index) {
        const Match& match = matches[index];
        if (index > 0 && match.detail != matches[index - 1].detail) {
            const std::string_view lead = lead_of(match);
            const bool goes_on = !lead.empty() && lead == lead_of(matches[index - 1]);
            finding.detail.append(goes_on ? ", " : "; ").append(match.detail, goes_on ? lead.size() : 0);
        }
        if (std::ranges::count(finding.targets, match.target) == 0) {
            finding.targets.push_back(match.target);
        }
    }
    if (matched.left_out > 0) {
        finding.detail += fmt::format(", and {} more", matched.left_out);
    }
    return finding;
}

std::vector<Finding> Findings::take() {
    std::vector<Finding> findings;
    findings.reserve(matched_.size());
    for (Matched& matched : matched_) {
        findings.push_back(sum_up(matched));
    }
    std::stable_sort(findings.begin(), findings.end(), [](const Finding& left, const Finding& right) {
        return left.severity != right.severity ? left.severity > right.severity : rank_of(left) < rank_of(right);
    });
    return findings;
}

}  // namespace aftertrace::rules
