#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "call/request.h"
#include "json/value.h"

// The format of apply_patch.
namespace aftertrace::clients::codex {

struct PatchedFile {
    call::NamedFile file;
    std::string lines;  ///< those under its heading, each with its sign and newline
};

/// Also finds the patch that a command gives to `apply_patch`.
std::vector<PatchedFile> patched_files(std::string_view tool, const json::Value& input);

/// A patch that makes the changes that a rollout reports, for a call whose own text is not there.
std::string patch_from_changes(const json::Value& changes);

}  // namespace aftertrace::clients::codex
