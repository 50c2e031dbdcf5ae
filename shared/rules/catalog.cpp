#include "rules/catalog.h"

#include <algorithm>

namespace aftertrace::rules {
namespace {

std::ptrdiff_t rank_of(const Finding& finding) {
    const auto same = [&finding](const Rule& rule) { return rule.id == finding.rule; };
    return std::find_if(std::begin(kRules), std::end(kRules), same) - std::begin(kRules);
}

}  // namespace

Table::Table() {
    std::transform(std::begin(kRules), std::end(kRules), std::begin(settings), [](const Rule& rule) {
        return Setting{rule.severity, rule.decision};
    });
}

bool Findings::has(std::string_view id) const {
    return std::any_of(findings_.begin(), findings_.end(), [id](const Finding& found) { return found.rule == id; });
}

void Findings::add(RuleId rule, std::string_view detail) {
    if (wants(rule)) {
        const Rule& row = kRules[rule.index()];
        const Table::Setting& setting = table_.settings[rule.index()];
        findings_.push_back(
            {std::string(row.id), std::string(row.title), std::string(detail), setting.severity, setting.decision});
    }
}

void Findings::add(const RuleInfo& rule, std::string_view detail) {
    if (rule.enabled && !has(rule.id)) {
        findings_.push_back({rule.id, rule.title, std::string(detail), rule.severity, rule.decision});
    }
}

std::vector<Finding> Findings::take() {
    std::stable_sort(findings_.begin(), findings_.end(), [](const Finding& left, const Finding& right) {
        return left.severity != right.severity ? left.severity > right.severity : rank_of(left) < rank_of(right);
    });
    return std::move(findings_);
}

}  // namespace aftertrace::rules
