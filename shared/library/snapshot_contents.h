#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "library/session_loader.h"
#include "store/resolutions.h"

namespace aftertrace::library {

/// The user's files, as they were when the library was opened.
struct Settings {
    Locations locations;
    analysis::Prices prices;
    rules::RuleSet rules;
    config::Node config;
};

/// What a Snapshot holds. Only the library makes one.
struct SnapshotContents {
    struct Listed {
        std::size_t summary = 0;  ///< into `summaries`
        LoadHints hints;
        TouchOutline outline;
    };

    std::uint64_t generation = 0;
    std::shared_ptr<const Settings> settings;
    std::shared_ptr<const LoadContext> context;  ///< null while there is no store
    std::shared_ptr<const store::Resolutions> resolutions;
    std::vector<analysis::Summary> summaries;
    std::vector<Listed> by_id;
};

}  // namespace aftertrace::library
