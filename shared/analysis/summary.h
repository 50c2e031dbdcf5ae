#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "analysis/analyzed_session.h"
#include "analysis/cost.h"

namespace aftertrace::analysis {

/// A session's own calls, by outcome. Only the agent's count.
struct Tally {
    std::uint64_t calls = 0;
    std::uint64_t ok = 0;
    std::uint64_t failed = 0;
    std::uint64_t denied = 0;
    std::uint64_t cancelled = 0;
    std::uint64_t live = 0;  ///< seen by a hook

    void add(const session::Call& call);
    Tally& operator+=(const Tally& other);

    /// In percent, of the calls that ran to an end.
    double fail_rate() const;
    int health() const;
};

inline constexpr int kHealthLostPerFailure = 3;

struct Summary {
    std::string id;
    std::string client;  ///< see clients::client_named()
    std::string cwd;
    std::string project;  ///< the repository's main folder, or else `cwd`
    std::string branch;
    std::string title;  ///< see title_of()
    std::string forked_from;
    std::string within_run;  ///< the run that observed this agent's session
    Millis started = 0;
    Millis last_activity = 0;
    bool ended = false;
    bool waiting = false;  ///< for its person
    bool is_run = false;
    bool imported = false;  ///< no record of it was witnessed
    Tally tally;
    std::uint64_t inherited_calls = 0;
    std::uint64_t prompts = 0;
    std::uint64_t pending_records = 0;  ///< read from the transcript, and not in the log yet
    std::uint64_t gaps = 0;
    std::uint64_t damaged_lines = 0;
    std::uint64_t findings = 0;  ///< the open ones
    std::uint64_t reviewed_findings = 0;
    std::uint64_t secret_sightings = 0;
    std::uint64_t unknown_commands = 0;
    rules::Finding worst;  ///< of the open ones; its severity is None when there is none
    bool worst_was_denied = false;
    Cost cost;
    std::string problem;  ///< why the log could not be read to its end, such as a newer format

    /// Not ended, and active in the last few minutes.
    bool is_live(Millis now) const;
    /// By more than clocks differ.
    bool is_dated_after(Millis now) const;
    /// Opened, but never put to work.
    bool is_empty() const;
};

Summary summary_of(const AnalyzedSession& analyzed, const Prices& prices);

/// The --since, --until and --project of the commands that span sessions.
struct Scope {
    Millis since = 0;
    Millis until = INT64_MAX;  ///< exclusive
    std::string project;       ///< an absolute folder, or the last components of one
    std::string client;        ///< as clients::shown_id() gives it; empty for all

    bool includes(Millis moment) const { return since <= moment && moment < until; }
    /// Whether the session belongs to the project and the client, and was active at some time in the range.
    bool includes(const Summary& summary) const;
};

}  // namespace aftertrace::analysis
