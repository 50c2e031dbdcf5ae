#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/summary.h"
#include "base/environment.h"
#include "library/bodies.h"
#include "store/resolutions.h"
#include "store/store.h"

namespace aftertrace::library {

struct Clobber;
struct SnapshotContents;
struct TouchOutline;

/// Told of what there is so far, now and then while a long session loads. Returns false to cancel.
using OnPartial = std::function<bool(analysis::AnalyzedPtr)>;

/// The store's sessions as of one refresh. It never changes and is cheap to copy, so a query can take one to any thread
/// and keep it for as long as it likes, while the library goes on.
class Snapshot {
public:
    /// Grows whenever the summaries change, and is never used twice in a process, even by another library.
    std::uint64_t generation() const;

    const Locations& locations() const;
    const analysis::Prices& prices() const;
    const rules::RuleSet& rules() const;
    /// Null while there is no store.
    const store::Store* store() const;
    /// What people have closed and reopened.
    const store::Resolutions& resolutions() const;

    /// Most recently active first.
    const std::vector<analysis::Summary>& summaries() const;
    std::vector<analysis::Summary> summaries_in(const analysis::Scope& scope) const;
    /// By its whole id; null if there is none.
    const analysis::Summary* summary(std::string_view id) const;

    /// The agent's sessions that a run observed, most recently active first.
    std::vector<analysis::Summary> sessions_within(const std::string& run) const;
    /// By id, unique prefix or "latest", which looks through a run to the agent's session inside it.
    Result<analysis::Summary> find(std::string_view id) const;

    /// Of one of summaries().
    const TouchOutline& outline(const analysis::Summary& summary) const;
    /// Of one of summaries(): where it wrote over other sessions' work.
    const std::vector<Clobber>& clobbers(const analysis::Summary& summary) const;

    /// These read the log, which may have grown since the refresh.
    Result<analysis::AnalyzedPtr> analyze(const std::string& id) const;
    Result<Bodies> bodies(const session::Session& session) const;

    /// The same, except that analyze() gives these sessions as they are, rather than a second copy of each.
    Snapshot holding(std::vector<analysis::AnalyzedPtr> sessions) const;

    /// The same, but with no summaries, for what is kept long and needs only the settings and the records.
    Snapshot unlisted() const;

protected:
    explicit Snapshot(std::shared_ptr<const SnapshotContents> contents) : contents_(std::move(contents)) {}
    void replace(std::shared_ptr<const SnapshotContents> contents) { contents_ = std::move(contents); }

private:
    std::shared_ptr<const SnapshotContents> contents_;
    std::shared_ptr<const std::vector<analysis::AnalyzedPtr>> held_;
};

}  // namespace aftertrace::library
