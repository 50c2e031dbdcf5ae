#pragma once

#include <span>
#include <vector>

#include "history/git_objects.h"
#include "history/tree_look.h"

namespace aftertrace::history {

struct GitEvents {
    std::vector<Commit> commits;
    std::vector<Move> moves;
};

GitEvents events_in(std::span<const ReflogEntry> reflog);

/// Takes out of `found` what the moves explain, and counts it in them. What git cannot confirm stays.
void fold_moves(std::vector<Move>& moves, const GitObjects& objects, std::vector<FoundChange>& found);

}  // namespace aftertrace::history
