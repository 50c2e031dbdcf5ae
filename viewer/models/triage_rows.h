#pragma once

#include <span>

#include "analysis/findings.h"
#include "analysis/secret_flows.h"
#include "live/secret_watch.h"
#include "live/snapshots.h"
#include "models/rows.h"
#include "queries/triage.h"

namespace aftertrace::viewer {

/// A group of findings, one finding in it, or a secret. With neither, the row that folds what is closed.
struct TriageItem {
    std::span<const analysis::FindingRow> findings;
    const analysis::SecretFlow* secret = nullptr;
    int depth = 0;
    Fold fold = Fold::Leaf;

    bool is_subject() const { return secret != nullptr || !findings.empty(); }
    queries::ResolveAs status() const;
    /// What `resolve` takes for it.
    std::vector<std::string> ids() const;
};

/// What is open, worst first, and under one fold all that is closed or unlikely.
class TriageRows : public RowsOf<TriageItem> {
public:
    static Columns columns();

    TriageRows(OpenSessionsPtr sessions, SecretsPtr secrets, const TimeRange& range, const Folds& folds);

    int find(const Focus& target) const override;

private:
    /// Returns how many there were.
    std::size_t add_subjects(bool open, const Folds& folds);
    Row describe(const TriageItem& item) const override;
    Row describe_findings(const TriageItem& item) const;
    Focus target_of(const analysis::FindingRow& row) const;

    OpenSessionsPtr sessions_;
    SecretsPtr secrets_;
    TimeRange range_;
    std::vector<analysis::FindingGroup> groups_;
    std::size_t open_ = 0;
    std::size_t closed_ = 0;
};

}  // namespace aftertrace::viewer
