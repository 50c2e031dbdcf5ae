#pragma once

#include <span>
#include <string_view>

#include "base/clock.h"

// The facts about a client that are plain data. Lists are words separated by spaces.
namespace aftertrace::clients {

/// An option that only this client gives to `setup`, and perhaps to `doctor`.
struct CommandOption {
    const char* name;
    const char* value;  ///< what help calls its value; empty for a flag
    const char* help;
    bool for_doctor = false;
};

/// Arguments of the client's own program that a rule flags, as a pattern of rules/command_rules.cpp.
struct RiskyArguments {
    std::string_view rule;
    std::string_view pattern;
};

/// Where it keeps things. Names are within its folder unless they say otherwise.
struct ClientFiles {
    std::string_view folder;           ///< in the home, and in a project
    const char* folder_variable = "";  ///< moves the one in the home
    bool variable_names_home = false;  ///< it names the folder's parent, not the folder
    std::string_view transcripts;
    std::string_view archive;         ///< where it moves transcripts that were put away
    std::string_view hooks_file;      ///< the one that `setup` writes
    std::string_view settings;        ///< what decides its hooks and permissions
    std::string_view managed_folder;  ///< absolute: an administrator's settings
    std::string_view managed_file;    ///< the same, by name, anywhere
    std::string_view server_file;     ///< lists MCP servers; by name, anywhere
    std::string_view state_file;      ///< beside the folder; lists them too, but the client rewrites it all the time
    std::string_view credentials;     ///< separated by `|`
    std::string_view throwaway_keys;  ///< the folder of keys that it makes for each session
    std::string_view notes;           ///< folders that it tells the agent to write in
    std::string_view project_notes;   ///< the same, in each project's folder of transcripts
};

/// How it shows in a process tree.
struct ClientProcesses {
    std::string_view program;
    std::string_view interpreters;      ///< other names under which it can run
    const char* agent_variable = "";    ///< set for the commands that it runs
    const char* pid_variable = "";      ///< set for hooks, if at all
    const char* project_variable = "";  ///< set for hooks, and for nothing else
    /// For a client that hands its calls to a shared daemon: the arguments with which it does not, the best first.
    std::string_view own_process_words;
    std::string_view shell_wrapper;     ///< the word that it puts before a call's command
    std::string_view temporary_suffix;  ///< it writes to a file's name with this, then renames
    std::string_view server_files;      ///< the names of files in which it finds MCP servers
    std::string_view server_flag;       ///< its option that names more
    std::string_view plugin_prefix;     ///< begins a server's name if a plugin's name follows
};

struct Profile {
    std::string_view id;              ///< in records and on the command line
    std::string_view name;            ///< for people
    std::string_view resume_command;  ///< the session's id follows
    ClientFiles files;
    ClientProcesses processes;

    /// A compaction has no response of its own in the transcript, so only a running total counts its tokens.
    bool compaction_needs_total = false;

    Millis hook_time_unit = kSecond;  ///< of `timeout` in a hook's entry
    std::string_view imitator_keys;   ///< payload members that only other agents send, when they run its hooks
    std::string_view repeat_event;    ///< a hook event that repeats results which other events gave
    std::string_view id_prefixes;     ///< of the ids that it makes, which look random and are no secrets
    std::string_view call_id_prefix;
    std::string_view id_keys;           ///< top-level payload members that hold ids
    std::string_view long_value_keys;   ///< members that hold what the agent wrote, and so are cut last
    std::string_view earlier_file_key;  ///< the member of an edit's output that holds the whole file as it was

    std::string_view settings_rule;  ///< flags a change to its settings
    std::string_view servers_rule;   ///< flags a change to its MCP servers
    std::span<const RiskyArguments> risky_arguments;
    std::span<const CommandOption> options;
};

}  // namespace aftertrace::clients
