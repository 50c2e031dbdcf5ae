#include "hook/hook.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "base/text.h"
#include "claude/transcript_copy.h"
#include "config/main_file.h"
#include "evidence/checkpoint.h"
#include "hook/event.h"
#include "hook/guard.h"
#include "hook/last_resort.h"
#include "hook/recording.h"
#include "hook/settings_watch.h"

namespace aftertrace::hook {
namespace {

struct FolderOption {
    std::string_view name;
    std::string Locations::*folder;
};

constexpr std::array kFolderOptions{FolderOption{"--config", &Locations::config},
                                    FolderOption{"--store", &Locations::store},
                                    FolderOption{"--home", &Locations::home}};

/// Returns whether the guard is on. Nothing here is an error: a usage message's exit status would block the call.
bool apply_arguments(std::span<char* const> arguments, Event& event) {
    bool guarded = false;
    for (std::size_t index = 1; index < arguments.size(); ++index) {
        const std::string_view word = arguments[index];
        const std::size_t equals = word.find('=');
        guarded = guarded || word == "--guard";
        if (!word.starts_with('-')) {
            event.name = word;
        }
        for (const FolderOption& option : kFolderOptions) {
            if (word == option.name && index + 1 < arguments.size()) {
                event.locations.*option.folder = arguments[++index];
            } else if (equals != std::string_view::npos && word.substr(0, equals) == option.name) {
                event.locations.*option.folder = word.substr(equals + 1);
            }
        }
    }
    return guarded;
}

/// Only a call that is about to run can be refused. A payload that names no event may be one.
bool needs_ruling(const Event& event) {
    return event.name == "PreToolUse" || event.name.empty();
}

void end_turn(Event& event) {
    // SessionEnd hooks share 1.5 s. What is left of a long transcript waits for the next turn, or for a reader.
    constexpr Millis kTimeout = 600;
    const store::Store& store = event.writer->store();
    if (const std::string_view transcript = event.payload["transcript_path"].string(); transcript.starts_with('/')) {
        const claude::TranscriptFiles files{event.session, std::string(transcript)};
        (void)claude::TranscriptCopy(store, event.session, files, record::Source::Transcript)
            .write(*event.writer, kTimeout);
    }
    // Records first: after a power cut, a signed head without them would look like a cut tail.
    store.sync(event.session);
    (void)evidence::checkpoint(store, event.config.root, event.session, Durability::Synced);
}

void handle(bool guarded, Event& event) {
    if (guarded && needs_ruling(event)) {
        set_crash_output(denial("the hook failed while it was judging this call"));
    }
    const Input input = read_input(STDIN_FILENO);
    event.config = config::salvage_toml(config::main_file_path(event.locations));
    record_input(input, guarded, event);
    if (guarded) {
        const auto refusal = needs_ruling(event) ? guard(event) : std::nullopt;
        set_crash_output("");
        (void)write_all(STDOUT_FILENO, refusal.value_or(""));
    }
    if (event.writer && is_one_of(event.name, {"SessionStart", "ConfigChange", "UserPromptSubmit", "Stop"})) {
        record_settings(event);
    }
    if (event.writer && is_one_of(event.name, {"Stop", "StopFailure", "SessionEnd"})) {
        end_turn(event);
    }
}

}  // namespace

bool is_hook_invocation(std::span<char* const> arguments) {
    if (arguments.empty()) {
        // After a downgrade, Claude Code ignores a hook's "args" and runs the bare program. Only hooks get this
        // variable.
        return !environment_variable("CLAUDE_PROJECT_DIR").empty() && isatty(STDIN_FILENO) == 0;
    }
    const auto asks_for_help = [](const char* word) { return is_one_of(word, {"--help", "-h"}); };
    // Claude Code gives a hook a pipe. A person who types the command gets an explanation, not a session of junk.
    return std::string_view(arguments[0]) == "hook" &&
           std::none_of(arguments.begin(), arguments.end(), asks_for_help) && isatty(STDIN_FILENO) == 0;
}

void run(std::span<char* const> arguments) {
    exit_quietly_on_faults();
    Event event{.locations = Locations::from_environment()};
    const bool guarded = apply_arguments(arguments, event);
    handle(guarded, event);
    // Freeing memory and running destructors would only keep the agent waiting.
    _exit(0);
}

}  // namespace aftertrace::hook
