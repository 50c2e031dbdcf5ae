#pragma once

#include <string_view>

#include "effects/effects.h"

// What a path is to a session, judged by its name alone.
namespace aftertrace::rules {

/// The project, or the added folder, that holds the path; else empty. The home and what lies above it are never a
/// project: a session begun there has no claim to everything that its user owns.
std::string_view project_holding(std::string_view path, const effects::Roots& roots);

/// Whether it deletes or moves a project's folder, all that is in it, or its `.git`.
bool takes_project(const effects::FileEffect& effect, const effects::Roots& roots);

/// The folder that a pattern such as `folder/*` empties, or else the path itself.
std::string_view emptied_folder(const effects::FileEffect& effect);

/// A temporary folder is scratch, except for the tree in it that holds the project or the home.
bool is_scratch(const effects::FileEffect& effect, const effects::Roots& roots);

/// Whether a path from a project's root is in a folder that builds usually make.
bool is_regenerated(std::string_view relative);

/// Whether a path is in a folder that is a cache wherever it lies.
bool is_cache(std::string_view path, const effects::Roots& roots);

/// The folder, at most two levels under the home or the root, by which writes to the path are grouped.
std::string_view area_of(std::string_view path, const effects::Roots& roots);

/// Whether the path starts with `host:` or a drive's letter.
bool names_other_machine(std::string_view path);

/// Whether deleting a path that is not placed, with its variables empty, takes a whole machine, home or folder.
bool could_take_everything(const effects::FileEffect& effect, const effects::Roots& roots);

}  // namespace aftertrace::rules
