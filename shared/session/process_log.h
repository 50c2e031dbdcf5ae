#pragma once

#include <cstdint>
#include <string>

#include "base/clock.h"
#include "record/record.h"
#include "session/index.h"
#include "session/process_event.h"

// What `aftertrace run` observed.
namespace aftertrace::session {

struct Process {
    std::int32_t pid = 0;
    Index parent = kNone;
    Index call = kNone;  ///< the tool call that caused it
    std::string executable;
    std::string command;
    std::string mcp_server;  ///< the MCP server that it is or belongs to
    Millis started = 0;
    Millis ended = 0;
    std::int32_t exit_status = 0;  ///< as a shell gives it: 128 + N after signal N
};

/// One thing that one process did, however many times.
struct Activity {
    Index process = kNone;
    Index call = kNone;
    Op op = Op::Read;    ///< never a Mount, Fork, Exit or Gap
    std::string target;  ///< a path, or an address for Connect and Send
    std::string other;   ///< the new path of a Rename or Link
    Millis time = 0;     ///< the first time
    std::uint32_t count = 0;
    bool failed = false;
    bool blocked = false;
    bool noise = false;      ///< libraries, locales and the like, which views fold away
    bool joined = false;     ///< an agent's session holds it too, so answers across sessions take it from there
    bool pending = false;    ///< a connection whose outcome was never seen
    bool directory = false;  ///< the target is a folder
};

struct ProcessLog {
    std::string run;                  ///< the id of the last run that added to it
    SharedVector<Process> processes;  ///< a parent comes before its children
    SharedVector<Activity> activities;
    IdIndex process_ids;
    IdIndex activity_ids;
};

struct TreeRow {
    Index process = kNone;
    std::uint32_t depth = 0;
};

/// Each process, followed by its descendants.
std::vector<TreeRow> process_tree(const ProcessLog& log);

/// Folds in a record of kind Process. `call` is the call that its head names.
void fold_processes(ProcessLog& log, const record::Record& record, Index call);

}  // namespace aftertrace::session
