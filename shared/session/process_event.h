#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "record/record.h"

// The stored form of what `aftertrace run` observed; docs/process-recorder.md lists the members.
namespace aftertrace::session {

/// In a run's folder. The recorder holds an flock on it for as long as it lives.
inline constexpr const char* kLiveLockFile = "run.lock";

enum class Op : std::uint8_t {
    Read,
    Write,
    Create,
    Truncate,
    Rename,
    Link,
    Chmod,
    Delete,
    Exec,
    Connect,
    Send,
    Mount,
    Fork,
    Exit,
    Gap,
};
constexpr auto enum_names(Op) {
    return names("read", "write", "create", "truncate", "rename", "link", "chmod", "delete", "exec", "connect", "send",
                 "mount", "fork", "exit", "gap");
}

struct ProcessEvent {
    Op op = Op::Read;
    Millis time = 0;
    std::int32_t pid = 0;
    std::int32_t ppid = 0;      ///< of a Fork
    std::uint64_t process = 0;  ///< counts from 1 within a run, and unlike a pid is never used twice
    std::uint64_t parent = 0;   ///< of a Fork
    std::int32_t status = 0;    ///< of an Exit: 128 + N after signal N
    std::string path;
    std::string to;           ///< the new name, of a Rename, Link or Mount
    std::string via;          ///< the name asked for, when a symlink led from it to `path`
    std::string interpreter;  ///< of an Exec, when the kernel ran another file than `path`
    std::string address;
    std::string mode;  ///< that a Chmod or a Create asked for, in octal
    std::vector<std::string> argv;
    std::string error;      ///< such as ENOENT; for a Gap, its reason
    std::string text;       ///< what is missing here, in words
    std::string sensitive;  ///< what the path holds, by the rules of that day
    std::string call;
    std::string mcp_server;
    bool blocked = false;
    bool directory = false;
    bool symbolic = false;
    bool created = false;      ///< a Write that follows the Create of the same open
    bool truncated = false;    ///< a Write that emptied the file first
    bool replaced = false;     ///< a Rename over an existing file
    bool pending = false;      ///< a Connect whose outcome was not known yet
    bool settles = false;      ///< the outcome of a pending Connect
    bool scaffolding = false;  ///< part of putting up a sandbox
    bool proxied = false;
    bool joined = false;

    bool failed() const { return !error.empty(); }
    const std::string& target() const { return address.empty() ? path : address; }
};

/// Without the time, and without members that are empty or false.
json::Value event_json(const ProcessEvent& event);

/// The body of a Process record whose head has the time `start`.
json::Value batch_json(std::string_view run, Millis start, std::span<const ProcessEvent> events);

/// The events of a Process or a Gap record. Those of an unknown op are left out.
std::vector<ProcessEvent> events_of(const record::Head& head, const json::Value& body);

/// Libraries, locales, devices and searches along a path, which views fold away. Never what is sensitive or blocked.
bool is_noise(const ProcessEvent& event);

/// The words as a shell would take them.
std::string command_line(std::span<const std::string> argv);

}  // namespace aftertrace::session
