#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "clients/client.h"
#include "clients/hook_entries.h"
#include "clients/settings_file.h"
#include "clients/setup.h"

// The steps of `setup` that are the same for every client.
namespace aftertrace::clients {

/// How a client wants its hooks written.
struct HookLayout {
    std::vector<std::string_view> events;
    std::function<json::Value(const HookCommand& command, std::string_view event)> entry_for;
    json::Object other_settings;
    Comments comments = Comments::Refused;
    std::string_view condition;  ///< ends "New sessions are recorded"
};

struct Installation {
    bool guarded = false;
};

/// Whether this user has used the client: it has a folder.
bool is_installed(const Client& client, const Locations& locations);

/// In the file that `setup` writes.
bool has_our_hooks(const Client& client, const Locations& locations);

/// Our part of the file alone.
Result<json::Value> planned_hooks(const Client& client, const SetupRequest& request, const HookLayout& layout);

Result<Installation> install_hooks(const Client& client, const SetupRequest& request, const HookLayout& layout);

/// Returns the settings as they were.
Result<json::Value> remove_hooks(const Client& client, const SetupRequest& request,
                                 Comments comments = Comments::Refused);

}  // namespace aftertrace::clients
