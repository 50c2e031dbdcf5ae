#pragma once

#include <string>

#include "base/environment.h"
#include "clients/layered_settings.h"

// Gemini CLI's settings as it resolves them.
namespace aftertrace::clients::gemini_cli {

std::string trusted_folders_path(const Locations& locations);

/// In any other folder it reads no settings of the project's, and runs no hook at all.
bool is_trusted_folder(const LayeredSettings& settings, const Locations& locations, const std::string& folder);

LayeredSettings load_settings(const Locations& locations, const std::string& project);

/// The sandbox and approval settings and no others, which may hold keys and tokens.
json::Value confinement_of(const LayeredSettings& settings);

bool has_sandbox(const LayeredSettings& settings);

}  // namespace aftertrace::clients::gemini_cli
