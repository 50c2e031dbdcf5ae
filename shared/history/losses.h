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
    Keeper& keeper;
    redact::Redactor& redactor;
};

/// Sets Change::lost.
void mark_losses(std::vector<Change>& changes, const OpenCall& call, const LossScope& scope);

/// Whether a call with that effect may lose anything, which is quick to tell.
inline bool may_destroy(const effects::FileEffect& effect) {
    return effect.action == effects::Action::Deleted || effect.replaces;
}

/// What a call that has yet to run would lose by deleting files or writing over them. Each has no `after`.
std::vector<Change> foreseen_losses(const call::Request& request, const effects::Effects& effects,
                                    const LossScope& scope, Millis deadline);

/// "big.txt (it is larger than max_file_mb), and 2 more"; empty if none of them is lost.
std::string describe_losses(std::span<const Change> changes, std::string_view root);

}  // namespace aftertrace::history
