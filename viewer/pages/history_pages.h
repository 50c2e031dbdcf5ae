#pragma once

#include "base/parallel.h"
#include "library/library.h"
#include "pages/page.h"

// The detail of something that spans sessions. These ask the whole library, so they run on its worker.
namespace aftertrace::viewer {

/// Who touched a file or a folder, latest first, with diffs.
Page file_page(const library::Library& library, const std::string& path, const Progress& progress);

/// Every sighting of a secret, from where it was read to where it was used.
Page secret_page(const library::Library& library, const std::string& fingerprint, const Progress& progress);

}  // namespace aftertrace::viewer
