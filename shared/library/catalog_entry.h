#pragma once

#include <string>
#include <vector>

#include "analysis/summary.h"
#include "base/file.h"
#include "store/losses.h"

namespace aftertrace::library {

/// The state of the files that a review was made from.
struct Sources {
    FileStamp log;
    FileStamp transcript;
    store::Losses losses;

    bool operator==(const Sources&) const = default;
};

/// What it takes to tell which sessions are forks of which.
struct Lineage {
    std::string named_parent;  ///< where the transcript says
    Millis began = 0;
    std::string responses;  ///< packed id hashes and times, in time order

    bool operator==(const Lineage&) const = default;
};

struct CatalogEntry {
    analysis::Summary summary;
    std::string transcript;
    Sources sources;
    Lineage lineage;
    std::vector<std::string> ancestors;  ///< the earlier sessions that have some of its responses
};

}  // namespace aftertrace::library
