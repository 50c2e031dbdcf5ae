#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/clock.h"
#include "base/enum_names.h"
#include "base/result.h"
#include "json/value.h"

// docs/format.md describes each kind's body.
namespace aftertrace::record {

inline constexpr std::int64_t kFormatVersion = 1;

enum class Kind : std::uint8_t {
    Event,  ///< a hook event with no kind of its own; also how an unknown kind reads
    Unparsed,
    Gap,
    SessionStart,
    SessionEnd,
    Prompt,
    Message,
    Stop,
    Call,
    Result,
    PermissionRequest,
    AgentStart,
    AgentStop,
    Compaction,
    Usage,
    UsageTotal,
    Cursor,
    Settings,
    Hold,
    Decision,
    RunStart,
    RunEnd,
    Process,
    Changes,
    CallStart,
    Thinking,
    Mark,
    Context,
    About,
};
constexpr auto enum_names(Kind) {
    return names("event", "unparsed", "gap", "session_start", "session_end", "prompt", "message", "stop", "call",
                 "result", "permission_request", "agent_start", "agent_stop", "compaction", "usage", "usage_total",
                 "cursor", "settings", "hold", "decision", "run_start", "run_end", "process", "changes", "call_start",
                 "thinking", "mark", "context", "about");
}

/// Hook and Run records were witnessed as they happened. The others were copied from files that anyone could edit.
enum class Source : std::uint8_t { Hook, Run, Transcript, Import };
constexpr auto enum_names(Source) {
    return names("hook", "run", "transcript", "import");
}
constexpr bool is_witnessed(Source source) {
    return source == Source::Hook || source == Source::Run;
}

enum class Outcome : std::uint8_t { Unknown, Ok, Failed, Denied, Cancelled };
constexpr auto enum_names(Outcome) {
    return names("unknown", "ok", "failed", "denied", "cancelled");
}

/// The part of a record that a bundle shows even when it withholds the content. Empty members are left out.
struct Head {
    Kind kind = Kind::Event;
    Source source = Source::Hook;
    Millis time = 0;  ///< when it happened, which for a copied record is before it was written
    std::string call;
    std::string tool;
    std::string agent;
    std::optional<Outcome> outcome;
    std::string rule;
    std::string approver;
    std::string client;  ///< empty for the default one, which is all that 1.0.0 recorded
};

/// Begins the ids that were made up for calls imported from llmsnitch, which has none.
inline constexpr std::string_view kMadeUpIdPrefix = "llmsnitch-";

/// The name under which a payload's member is stored: its own, unless that is one of ours in every body.
std::string stored_key(std::string key);

/// A record before redaction. It exists in memory only.
struct Draft {
    Head head;
    json::Value body;
    json::Value call_input;  ///< for a result whose body lacks the input; consulted, never stored
    /// The files whose content the body shows outside any call, by absolute path; consulted, never stored.
    std::vector<std::string> files;
};

/// A record as read back.
struct Record {
    std::uint64_t seq = 0;
    Head head;
    json::Value body;
};

/// The error's code is ENOTSUP for a line of a newer format.
Result<Record> parse_record(std::string_view line);

}  // namespace aftertrace::record
