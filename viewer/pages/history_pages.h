#pragma once

#include "base/parallel.h"
#include "library/snapshot.h"
#include "pages/page.h"

// The detail of something that spans sessions. These read every log, so they run on the worker for queries.
namespace aftertrace::viewer {

/// Who touched a file or a folder, latest first, with diffs.
Page file_page(const library::Snapshot& snapshot, const std::string& path, const Progress& progress);

/// Every sighting of a secret, from where it was read to where it was used.
Page secret_page(const library::Snapshot& snapshot, const std::string& key, const Progress& progress);

}  // namespace aftertrace::viewer
