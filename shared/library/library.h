#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/summary.h"
#include "base/environment.h"
#include "store/store.h"

namespace aftertrace::library {

/// Every reader's view of the store: sessions reviewed, reconciled with their transcripts, and priced.
/// It never appends a record. It keeps caches where it may write, and works without them where it may not.
/// Const members can be called from several threads at once; the others need the library to themselves.
class Library {
public:
    /// Reads no session yet. A store that is not there is empty; bad prices or rules are an error.
    static Result<Library> open(const Locations& locations);

    Library(Library&&) noexcept;
    Library& operator=(Library&&) noexcept;
    ~Library();

    const Locations& locations() const;
    const analysis::Prices& prices() const;
    const rules::RuleSet& rules() const;
    /// Null while there is no store.
    const store::Store* store() const;

    /// Told of the summaries so far while a long refresh goes on. Returns false to cancel.
    using OnSummaries = std::function<bool(std::span<const analysis::Summary>)>;

    /// Catches up with every session, reading only what changed. Returns whether anything had.
    Result<bool> refresh(const OnSummaries& on_progress = {});
    /// The same for the named sessions only, which may be new or gone.
    Result<bool> refresh_only(std::span<const std::string> ids);

    /// As of the last refresh, most recently active first.
    const std::vector<analysis::Summary>& summaries() const;
    std::vector<analysis::Summary> summaries_in(const analysis::Scope& scope) const;

    /// The Claude Code sessions that a run observed, most recently active first.
    std::vector<analysis::Summary> sessions_within(const std::string& run) const;
    /// By id, unique prefix or "latest", which looks through a run to the Claude Code session inside it.
    Result<analysis::Summary> find(std::string_view id) const;

    Result<analysis::AnalyzedPtr> analyze(const std::string& id) const;

    /// Told of a snapshot now and then while a long session loads. Returns false to cancel.
    using OnSnapshot = std::function<bool(analysis::AnalyzedPtr)>;

    /// Like analyze(), but keeps the session in memory, so the next call or refresh reads only what is new.
    /// It returns the same pointer for as long as nothing has changed. It needs no refresh first, though a fork's
    /// inherited part may be marked only after one.
    Result<analysis::AnalyzedPtr> follow(const std::string& id, const OnSnapshot& on_progress = {});
    void unfollow(const std::string& id);

private:
    struct State;
    explicit Library(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

}  // namespace aftertrace::library
