#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "record/record.h"

namespace aftertrace::clients {

/// What the hook has to do for an event, beyond recording it.
struct EventRole {
    bool before_call = false;  ///< the only time at which a call can be refused
    bool checks_settings = false;
    bool ends_turn = false;
};

/// A hook's payload, read.
struct HookEvent {
    std::string name;     ///< the client's own; empty when neither the payload nor the command line says
    std::string session;  ///< as the payload gives it
    std::string cwd;
    std::string transcript;
    std::vector<record::Draft> drafts;
    /// Files that the client is about to show the model with no call, as written. Some may not exist.
    std::vector<std::string> shown_files;
};

/// The text of the first member of this name, in JSON that may be cut or broken. Escapes stay as they are.
std::string_view salvage_field(std::string_view text, std::string_view key);

/// What can be picked out of a payload that cannot be parsed. Its one draft has a tool's name at most.
HookEvent salvage_event(std::string_view text, std::string_view event_hint);

/// The sandbox and permission settings that a session runs under.
struct SettingsInForce {
    json::Value values = json::Object{};  ///< these and no others, which may hold keys and tokens
    json::Array files;                    ///< each with its `scope` and `path`
    json::Array ignored;
    std::string summary;
};

}  // namespace aftertrace::clients
