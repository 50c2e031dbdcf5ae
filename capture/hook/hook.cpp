#include "hook/hook.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <new>
#include <string_view>

#include "base/text.h"
#include "clients/client.h"
#include "evidence/turn_end.h"
#include "hook/event.h"
#include "hook/file_history.h"
#include "hook/guard.h"
#include "hook/last_resort.h"
#include "hook/recording.h"
#include "hook/settings_watch.h"
#include "ingest/transcript_copy.h"
#include "store/losses.h"

namespace aftertrace::hook {
namespace {

struct FolderOption {
    std::string_view name;
    std::string Locations::*folder;
};

constexpr std::array kFolderOptions{FolderOption{"--config", &Locations::config},
                                    FolderOption{"--store", &Locations::store},
                                    FolderOption{"--home", &Locations::home}};

/// Nothing here is an error: a usage message's exit status would block the call.
Invocation read_arguments(std::span<char* const> arguments) {
    Invocation invocation{.locations = Locations::from_environment()};
    for (std::size_t index = 1; index < arguments.size(); ++index) {
        const std::string_view word = arguments[index];
        const std::size_t equals = word.find('=');
        const std::string_view name = word.substr(0, equals);
        const auto value = [&]() -> std::string_view {
            if (equals != kNowhere) {
                return word.substr(equals + 1);
            }
            return index + 1 < arguments.size() ? arguments[++index] : "";
        };
        if (!word.starts_with('-')) {
            invocation.event_hint = word;
        } else if (word == "--guard") {
            invocation.guarded = true;
        } else if (name == "--client") {
            invocation.client = clients::find_client(value());
        } else if (const auto* option = std::ranges::find(kFolderOptions, name, &FolderOption::name);
                   option != kFolderOptions.end()) {
            if (const std::string_view folder = value(); !folder.empty()) {
                invocation.locations.*option->folder = folder;
            }
        }
    }
    return invocation;
}

void end_turn(Event& event) {
    // The hooks at a session's end may share 1.5 s. What is left of a long transcript waits for the next turn, or for a
    // reader.
    constexpr Millis kTimeout = 600;
    const store::Store& store = event.writer->store();
    if (event.transcript.starts_with('/')) {
        const clients::TranscriptFiles files{&event.client, event.session, event.transcript};
        (void)ingest::TranscriptCopy(store, event.session, files, record::Source::Transcript)
            .write(*event.writer, kTimeout);
    }
    // Records first: after a power cut, a signed head without them would look like a cut tail.
    store.sync(event.session);
    evidence::finish_turn(*event.writer, event.locations, event.config.root, event.session);
}

/// A payload can be within the limit and still not fit in memory once it is parsed. That must leave a gap.
Event record_or_note_loss(const Invocation& invocation, const Input& input) {
    try {
        return record_input(invocation, input);
    } catch (const std::bad_alloc&) {
        const std::string session = clients::salvage_event(input.text, invocation.event_hint).session;
        (void)store::Store::open(invocation.locations.store, IfMissing::Create);
        store::note_loss(invocation.locations.store, store::is_plain_session_id(session) ? session : "unknown");
        throw;
    }
}

[[noreturn]] void handle(const Invocation& invocation) {
    const clients::Client& client = invocation.client == nullptr ? clients::default_client() : *invocation.client;
    if (invocation.guarded && client.role_of(invocation.event_hint).before_call) {
        set_crash_output(denial(client, "the hook failed while it was judging this call"));
    }
    const Input input = read_input(STDIN_FILENO);
    Event event = record_or_note_loss(invocation, input);
    std::optional<std::string> refusal;
    if (invocation.guarded) {
        refusal = event.role.before_call ? guard(event) : std::nullopt;
        set_crash_output("");
        (void)write_all(STDOUT_FILENO, refusal.value_or(""));
    }
    if (!refusal) {
        keep_history(event);
    }
    if (event.writer && event.role.checks_settings) {
        record_settings(event);
    }
    if (event.writer && event.role.ends_turn) {
        end_turn(event);
    }
    // Freeing memory and running destructors would only keep the agent waiting.
    _exit(0);
}

}  // namespace

bool is_hook_invocation(std::span<char* const> arguments) {
    if (arguments.empty()) {
        // After a downgrade, a client may ignore a hook's "args" and runs the bare program. Only hooks get this
        // variable.
        return !environment_variable(clients::default_client().profile().processes.project_variable).empty() &&
               isatty(STDIN_FILENO) == 0;
    }
    const auto asks_for_help = [](const char* word) { return is_one_of(word, {"--help", "-h"}); };
    // A client gives a hook a pipe. A person who types the command gets an explanation, not a session of junk.
    return std::string_view(arguments[0]) == "hook" &&
           std::none_of(arguments.begin(), arguments.end(), asks_for_help) && isatty(STDIN_FILENO) == 0;
}

void run(std::span<char* const> arguments) {
    exit_quietly_on_faults();
    handle(read_arguments(arguments));
}

}  // namespace aftertrace::hook
