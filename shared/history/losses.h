#pragma once

#include <string>
#include <vector>

#include "history/open_calls.h"

// Uncommitted work that history cannot bring back. What a session made itself, or a tool makes again, is no loss.
namespace aftertrace::history {

struct LossScope {
    const store::Store& store;
    std::string session;
    std::string home;
};

/// Sets Change::lost.
void mark_losses(std::vector<Change>& changes, const OpenCall& call, const LossScope& scope);

/// The files among these that would be lost if they were deleted. Each has no `after`.
std::vector<Change> losses_if_deleted(std::span<const SeenFile> files, const std::string& root, const LossScope& scope);

/// "big.txt (it is larger than max_file_mb), and 2 more"; empty if none of them is lost.
std::string describe_losses(std::span<const Change> changes, std::string_view root);

}  // namespace aftertrace::history
