#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "library/snapshot.h"

namespace aftertrace::library {

/// For a long refresh. Either may be empty.
struct RefreshWatcher {
    /// Told of the summaries so far, now and then, by one thread at a time.
    std::function<void(std::span<const analysis::Summary>)> on_summaries;
    /// Asked by any thread, also within a long session. False cancels, and the next refresh goes on from there.
    std::function<bool()> keep_going;
};

/// Every reader's view of the store: sessions analysed, reconciled with their transcripts, and priced.
/// It never appends a record. It keeps caches where it may write, and works without them where it may not.
///
/// On the one thread that refreshes it, it reads as its own latest snapshot. Any other thread takes snapshot().
class Library : public Snapshot {
public:
    /// Reads no session yet. A store that is not there is empty; bad prices or rules are an error.
    static Result<Library> open(const Locations& locations);

    Library(Library&&) noexcept;
    Library& operator=(Library&&) noexcept;
    ~Library();

    Snapshot snapshot() const { return static_cast<const Snapshot&>(*this); }

    /// Catches up with every session, reading only what changed. Returns whether there is a new generation.
    Result<bool> refresh(const RefreshWatcher& watcher = {});
    /// The same for the named sessions only, which may be new or gone, and for what `resolve` has changed.
    Result<bool> refresh_only(std::span<const std::string> ids);

    /// Like analyze(), but keeps the session in memory, so the next call or refresh reads only what is new.
    /// It returns the same pointer for as long as nothing has changed. It needs no refresh first, though what depends
    /// on other sessions, such as a fork's inherited part, may show only after one.
    Result<analysis::AnalyzedPtr> follow(const std::string& id, const OnPartial& on_progress = {});
    void unfollow(const std::string& id);

private:
    struct State;
    explicit Library(std::unique_ptr<State> state);

    /// Makes a new snapshot, if anything has changed since the last.
    Result<bool> publish(const Status& refreshed);

    std::unique_ptr<State> state_;
};

}  // namespace aftertrace::library
