#pragma once

#include <set>
#include <string>
#include <vector>

#include "store/store.h"

// These go by a run's lock file and not by a snapshot, so they know of a run before it has recorded anything of note.
namespace aftertrace::queries {

/// Whether `aftertrace run` made the session.
bool is_run(const store::Store& store, const std::string& id);

/// Whether its recorder is still there.
bool is_live_run(const store::Store& store, const std::string& id);

/// The runs that are not among `seen`, which they then join; newest first.
std::vector<std::string> unseen_runs(const store::Store& store, std::set<std::string>& seen);

}  // namespace aftertrace::queries
