#pragma once

#include <string>

#include "base/environment.h"
#include "clients/hook_checks.h"
#include "clients/layered_settings.h"

// Codex's settings: each config.toml, and the hooks.json beside it.
namespace aftertrace::clients::codex {

std::string user_settings_path(const Locations& locations);

LayeredSettings load_settings(const Locations& locations, const std::string& project);

/// The sandbox and approval settings and no others, which may hold keys and tokens.
json::Value confinement_of(const LayeredSettings& settings);

/// Those that Codex skips, because the user has not trusted them as they are now, or has turned them off.
std::vector<PlacedHook> skipped_hooks(const LayeredSettings& settings, const std::vector<PlacedHook>& hooks);

}  // namespace aftertrace::clients::codex
