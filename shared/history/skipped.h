#pragma once

#include <string>
#include <string_view>

#include "history/keeper.h"

// What history leaves alone, because a tool makes it again.
namespace aftertrace::history {

/// Whether a look stays out of a folder. One in which git tracks a file, or which `include` names, is entered.
bool is_skipped_folder(const std::string& path, Keeper& keeper);

/// Git's own files and the store, which are not looked at even when a call names them.
bool is_off_limits(std::string_view path, const Keeper& keeper);

/// Logs, object files and the like: they have a history, but losing one is no finding.
bool is_by_product(std::string_view path);

}  // namespace aftertrace::history
