#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "effects/effects.h"
#include "history/change.h"
#include "history/keeper.h"

// The files that a call's own text names, which are looked at wherever they lie.
namespace aftertrace::history {

struct NamedPath {
    std::string path;  ///< as the call's effects give it
    bool recursive = false;
    bool glob = false;
    bool in_tree = false;   ///< the look at the whole project sees it
    bool replaced = false;  ///< the call is sure to write over all of it, and has not read or moved it before

    bool reaches(std::string_view file) const;
};

/// What the effects would change. `keeper` leaves out names that hold a secret.
std::vector<NamedPath> paths_written(const effects::Effects& effects, Keeper& keeper);

struct NamedListing {
    std::map<std::string, FileStatus> files;  ///< by real path, those that are not there included
    std::set<std::string> entered;            ///< folders whose files are listed
    std::set<std::string> matched;            ///< what a glob led to
    bool complete = true;
};

/// Follows the paths that are not in the tree to files. It enters no regenerated folder, nor `home` or one above it.
NamedListing list_named(std::span<const NamedPath> paths, Keeper& keeper, std::string_view home, Millis deadline);

struct SeenFile {
    std::string path;
    Version version;
};

std::vector<SeenFile> keep_named(const NamedListing& listing, Keeper& keeper, Millis deadline);

/// What differs now. Without a complete listing from before, a file that was not in it is not called new.
std::vector<Change> named_changes(std::span<const SeenFile> before, bool was_complete, const NamedListing& listing,
                                  Keeper& keeper, Millis deadline);

}  // namespace aftertrace::history
