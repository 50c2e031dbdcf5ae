#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analysis/summary.h"
#include "base/clock.h"
#include "base/enum_names.h"
#include "session/index.h"

namespace aftertrace::viewer {

using session::Index;
using session::kNone;

/// The one thing that is selected. A call is held by id, because indexes change when a log is replaced.
struct Focus {
    enum class Kind : std::uint8_t { None, Session, Call, Prompt, Message, Thought, Mark, Process, File, Secret };

    Kind kind = Kind::None;
    std::string session;  ///< empty for a file or a secret, which span sessions
    std::string key;      ///< a call's id, a path or a fingerprint
    Index index = kNone;  ///< of a prompt, message, thought, mark or process

    static Focus call(const std::string& session, std::string_view id) {
        return {Kind::Call, session, std::string(id)};
    }
    static Focus file(const std::string& path) { return {Kind::File, {}, path}; }
    static Focus secret(const std::string& fingerprint) { return {Kind::Secret, {}, fingerprint}; }

    explicit operator bool() const { return kind != Kind::None; }
    bool operator==(const Focus&) const = default;
};

struct TimeRange {
    Millis since = 0;
    Millis until = INT64_MAX;  ///< exclusive

    bool is_set() const { return *this != TimeRange(); }
    analysis::Scope scope() const { return {since, until}; }
    bool includes(Millis moment) const { return since <= moment && moment < until; }
    bool operator==(const TimeRange&) const = default;
};

/// In the order of their tabs. Home has none: it takes the place of them all.
enum class Pane : std::uint8_t { Story, Changes, Triage, Summary, Calls, Files, Secrets, Processes, Home };
constexpr auto enum_names(Pane) {
    return names("story", "changes", "triage", "summary", "calls", "files", "secrets", "processes", "home");
}

/// All that Back and Forward restore.
struct ViewState {
    std::vector<std::string> sessions;  ///< sorted
    TimeRange range;                    ///< of the selected sessions
    Pane pane = Pane::Story;
    std::string filter;
    Focus focus;
    TimeRange dates;  ///< whole days, for all that spans sessions

    bool operator==(const ViewState&) const = default;
};

}  // namespace aftertrace::viewer
