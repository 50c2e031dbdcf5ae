#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/clock.h"
#include "base/shared_vector.h"
#include "call/request.h"
#include "record/record.h"
#include "session/index.h"
#include "session/process_log.h"
#include "session/usage.h"

// A session as its records tell it, small enough to hold for a million events: bodies stay in the log.
// Everything here is a plain aggregate, which is what lets the cache store it without a list of fields.
namespace aftertrace::session {

using record::Outcome;

/// Where a record's line is: in the log, or in Session::pending_lines.
struct RecordRef {
    std::uint64_t offset = 0;
    std::uint32_t length = 0;
    bool pending = false;

    bool exists() const { return length != 0; }
};

/// How firm the evidence for an outcome is, weakest first. Firmer evidence replaces it.
enum class Certainty : std::uint8_t { NoResult, Repeat, Hook, Transcript, Guard };

struct Call {
    std::string id;
    std::string tool;
    call::ToolKind kind = call::ToolKind::Other;
    std::string summary;  ///< the command, path or query, on one terminal-safe line
    Millis started = 0;
    Millis ended = 0;  ///< 0 until there is a result
    RecordRef input;
    RecordRef result;
    RecordRef transcript_result;  ///< says who allowed the call, and whether it ran sandboxed
    Index agent = kNone;          ///< into Session::agents; kNone for the main agent
    Outcome outcome = Outcome::Unknown;
    Certainty certainty = Certainty::NoResult;
    bool live = false;       ///< a hook saw it
    bool inherited = false;  ///< copied from the session that this one forked from
    bool asked_permission = false;
    bool held = false;  ///< the guard held it for a person
};

/// A person's prompt, or the assistant's words.
struct Message {
    std::string id;
    std::string summary;
    Millis time = 0;
    RecordRef record;
    Index agent = kNone;
    bool live = false;
    bool inherited = false;
};

struct Agent {
    std::string id;
    std::string type;
    std::string description;
    std::string parent_call;  ///< the id of the call that started it, when known
    Millis started = 0;
    Millis ended = 0;
};

enum class MarkKind : std::uint8_t { Start, End, Stop, Compaction, Gap, Settings, Hold, Decision, Other };
constexpr auto enum_names(MarkKind) {
    return names("start", "end", "stop", "compaction", "gap", "settings", "hold", "decision", "other");
}

/// Something that happened between calls. A Gap is a place where the record is not whole.
struct Mark {
    MarkKind kind = MarkKind::Other;
    Millis time = 0;
    std::string text;
    RecordRef record;
    Index call = kNone;
};

struct Session {
    std::string id;
    std::string client;   ///< as the first record to name one does; see clients::client_named()
    std::string cwd;      ///< where it began
    std::string command;  ///< for a session recorded by `run`
    std::string transcript;
    std::string forked_from;
    std::string problem;         ///< why the log could not be read to its end
    Millis opened = 0;           ///< the time on its transcript's first line
    Millis forked_at = 0;        ///< when a hook saw it begin as a fork
    Millis inherited_until = 0;  ///< the time of the last response that it copied
    Millis started = 0;
    Millis last_activity = 0;
    bool ended = false;
    bool is_run = false;
    std::uint64_t records = 0;
    std::uint64_t witnessed_records = 0;

    /// In the order in which they were first recorded, so an index stays valid as the session grows.
    SharedVector<Call> calls;
    SharedVector<Message> prompts;
    SharedVector<Message> messages;
    SharedVector<Mark> marks;
    std::vector<Agent> agents;
    Usage usage;
    ProcessLog processes;

    /// Records that a reader made from transcript lines not yet copied into the store.
    SharedVector<std::string> pending_lines;
    IdIndex call_ids;
};

Index find_call(const Session& session, std::string_view id);

/// The last prompt at or before a moment; kNone if there is none. It scans them all, so use story_of for many calls.
Index prompt_before(const Session& session, Millis moment);

/// Indexes into Session::calls, by start time.
std::vector<Index> calls_in_order(const Session& session);

}  // namespace aftertrace::session
