#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>

#include "base/file.h"
#include "library/library.h"
#include "live/failed_tests.h"
#include "live/snapshots.h"

namespace aftertrace::viewer {

/// Keeps a Library in step with one store and turns it into snapshots. It lives on the library's worker;
/// only the mark_ functions may be called from elsewhere.
class Reader {
public:
    /// Returns false to cancel.
    template <class T>
    using Publish = std::function<bool(T)>;

    explicit Reader(Locations locations) : locations_(std::move(locations)) {}

    void mark_changed(const std::vector<std::string>& ids);
    void mark_all_changed();
    /// A long refresh is interrupted until follow() has run.
    void mark_selection_waiting() { selection_waiting_ = true; }

    /// Publishes the catalog while it loads, and at the end if it changed. Returns false if it was interrupted.
    bool refresh(const Publish<Catalog>& publish);
    /// Publishes the sessions while they first load, and at the end.
    void follow(const std::vector<std::string>& ids, const Publish<OpenSessions>& publish);

private:
    /// Opens it again whenever the user's prices, rules or gate have changed.
    Result<library::Library>& library();

    Catalog catalog_of(std::span<const analysis::Summary> summaries) const;
    Catalog finished_catalog();

    Locations locations_;
    std::optional<Result<library::Library>> library_;
    std::shared_ptr<const Setup> setup_;
    std::vector<FileStamp> config_stamps_;
    std::set<std::string> followed_;
    std::map<std::string, FailedTests> failed_tests_;  ///< of those
    std::optional<OpenSessions> latest_;               ///< of the last follow() that ran to its end
    bool listed_ = false;
    std::uint64_t published_generation_ = 0;

    std::mutex mutex_;
    std::set<std::string> changed_;
    bool all_changed_ = true;
    std::atomic<bool> selection_waiting_ = false;
};

}  // namespace aftertrace::viewer
