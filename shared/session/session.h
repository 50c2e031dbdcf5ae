#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/clock.h"
#include "base/rare.h"
#include "base/shared_text.h"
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
    std::uint16_t seq_bits = 0;  ///< the low bits of its number, to find it again once a scrub has moved it

    bool exists() const { return length != 0; }
};

/// Whether a call ever started, whatever its outcome.
enum class Ran : std::uint8_t { Unknown, Yes, No };

/// Who made a call: the model, a person at the client's prompt, or a skill as it loaded.
enum class Initiator : std::uint8_t { Agent, User, Skill };
constexpr auto enum_names(Initiator) {
    return names("agent", "user", "skill");
}

/// What most calls lack.
struct CallExtras {
    Millis released = 0;                  ///< when a hold was answered
    RecordRef requested_input;            ///< what the model asked for, where another hook rewrote it
    std::vector<RecordRef> observations;  ///< the records of what file history saw it change
};

struct Call {
    SharedText id;
    SharedText tool;
    SharedText summary;  ///< the command, path or query, on one terminal-safe line
    Millis started = 0;
    Millis ended = 0;  ///< 0 until there is a result
    RecordRef input;   ///< as it ran
    RecordRef result;
    RecordRef transcript_result;  ///< says who allowed the call, and whether it ran sandboxed
    Rare<CallExtras> extras;
    std::uint64_t input_digest = 0;  ///< equal for equal inputs, whatever the order of their members
    Index agent = kNone;             ///< into Session::agents; kNone for the main agent
    call::ToolKind kind = call::ToolKind::Other;
    Outcome outcome = Outcome::Unknown;
    Ran ran = Ran::Unknown;
    Initiator initiator = Initiator::Agent;
    bool live = false;       ///< a hook saw it
    bool inherited = false;  ///< copied from the session that this one forked from
    bool asked_permission = false;
    bool held = false;           ///< the guard held it for a person
    bool in_background = false;  ///< it ran on after its result
    bool input_unknown = false;  ///< another input ran than the one on record

    /// Whether what it asked for counts as done. A call that is still held has done nothing yet.
    bool may_have_run() const { return ran == Ran::Yes || (ran == Ran::Unknown && (!held || extras->released != 0)); }
};

/// A person's prompt, or the assistant's words or thinking.
struct Message {
    std::string id;
    std::string summary;
    std::string heading;       ///< of a prompt that is a pasted plan
    std::uint64_t digest = 0;  ///< of a prompt's whole text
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
    std::int64_t reported_calls = 0;  ///< how many it made, by the result of the call that started it
    bool has_records = false;         ///< false when only that result names it
    bool relayed = false;             ///< known from its parent's transcript, which lacks its last response
};

enum class MarkKind : std::uint8_t {
    Start,
    End,
    Stop,
    Compaction,
    Gap,
    Settings,
    Hold,
    Decision,
    Other,
    Interrupt,
    Rewind,
    Notification,
    ApiError,
};
constexpr auto enum_names(MarkKind) {
    return names("start", "end", "stop", "compaction", "gap", "settings", "hold", "decision", "other", "interrupt",
                 "rewind", "notification", "api_error");
}

/// Something that happened between calls. A Gap is a place where the record is not whole.
struct Mark {
    MarkKind kind = MarkKind::Other;
    Millis time = 0;
    std::string text;
    RecordRef record;
    Index call = kNone;
};

/// Where a session worked, as its records say. A member is empty when none does.
struct Workspace {
    std::string home;
    std::string project;             ///< the repository's main folder
    std::string tree;                ///< the top of the working tree, which differs for a worktree
    std::string branch;              ///< the latest
    std::vector<std::string> added;  ///< further folders that the person gave the agent
};

struct Session {
    std::string id;
    std::string client;   ///< as the first record to name one does; see clients::client_named()
    std::string cwd;      ///< where it began
    std::string command;  ///< for a session recorded by `run`
    std::string name;     ///< from its owner, or else from its client
    Workspace workspace;
    std::string transcript;
    std::string forked_from;
    std::string problem;         ///< why the log could not be read to its end
    Millis opened = 0;           ///< the time on its transcript's first line
    Millis forked_at = 0;        ///< when a hook saw it begin as a fork
    Millis inherited_until = 0;  ///< the time of the last response that it copied
    Millis started = 0;
    Millis last_activity = 0;
    bool ended = false;
    bool waiting = false;  ///< for its person: a turn is over, or a call needs permission
    bool is_run = false;
    std::uint64_t records = 0;
    std::uint64_t witnessed_records = 0;

    /// In the order in which they were first recorded, so an index stays valid as the session grows.
    SharedVector<Call> calls;
    SharedVector<Message> prompts;
    SharedVector<Message> messages;
    SharedVector<Message> thoughts;
    SharedVector<Mark> marks;
    Mark unreadable_lines;  ///< joins the marks if it still has a text: a later reading may make sense of them
    std::vector<Agent> agents;
    Usage usage;
    ProcessLog processes;

    /// Records that a reader made from transcript lines not yet copied into the store.
    SharedVector<std::string> pending_lines;
    IdIndex call_ids;
};

Index find_call(const Session& session, std::string_view id);

/// The repository's main folder, or else where the session began.
std::string project_of(const Session& session);

/// The last prompt at or before a moment; kNone if there is none. It scans them all, so use story_of for many calls.
Index prompt_before(const Session& session, Millis moment);

/// Indexes into Session::calls, by start time.
std::vector<Index> calls_in_order(const Session& session);

}  // namespace aftertrace::session
