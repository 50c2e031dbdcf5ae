#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/gate.h"
#include "analysis/summary.h"
#include "library/snapshot.h"

// What the background threads hand to the window. None of it changes once it is handed over.
namespace aftertrace::viewer {

/// The user's configuration, as last read.
struct Setup {
    Result<analysis::Gate> gate;

    analysis::Billing billing() const { return gate ? gate->billing : analysis::Billing::PerToken; }
};

/// Every session in the store.
struct Catalog {
    std::span<const analysis::Summary> summaries;  ///< most recently active first, once loaded
    /// What `summaries` points into, until it points into the snapshot.
    std::shared_ptr<const std::vector<analysis::Summary>> read_so_far;
    std::vector<std::string> unwritten;  ///< folders that hold no record yet
    analysis::Billing billing = analysis::Billing::PerToken;
    bool loading = true;
    std::string problem;
    std::optional<library::Snapshot> snapshot;  ///< for queries; nothing until it is loaded

    const analysis::Summary* find(const std::string& id) const {
        for (const analysis::Summary& summary : summaries) {
            if (summary.id == id) {
                return &summary;
            }
        }
        return nullptr;
    }
};

/// What marks a session's calls, beyond their outcomes.
struct CallMarks {
    std::vector<session::Index> failed_tests;  ///< see FailedTests
    /// For each call, those of its open findings that share the worst severity. They point into the session.
    std::map<session::Index, std::vector<const rules::Finding*>> worst_open;
};

/// The selected sessions.
struct OpenSessions {
    std::vector<std::string> ids;               ///< as asked for
    std::vector<analysis::AnalyzedPtr> loaded;  ///< those that could be read, oldest first
    std::shared_ptr<const Setup> setup;         ///< never null when a session is loaded
    std::optional<library::Snapshot> snapshot;  ///< unlisted, for prices and the text of records; set likewise
    std::vector<std::string> problems;
    bool loading = false;
    std::map<std::string, CallMarks> marks;  ///< of each session that has loaded whole

    bool tests_failed_in(const std::string& id, session::Index call) const {
        const auto own = marks.find(id);
        return own != marks.end() &&
               std::binary_search(own->second.failed_tests.begin(), own->second.failed_tests.end(), call);
    }

    std::span<const rules::Finding* const> open_findings_of(const std::string& id, session::Index call) const {
        const auto own = marks.find(id);
        if (own == marks.end() || !own->second.worst_open.contains(call)) {
            return {};
        }
        return own->second.worst_open.at(call);
    }

    /// The first of those, or null.
    const rules::Finding* open_finding_of(const std::string& id, session::Index call) const {
        const auto open = open_findings_of(id, call);
        return open.empty() ? nullptr : open.front();
    }

    analysis::AnalyzedPtr find(const std::string& id) const {
        for (const analysis::AnalyzedPtr& analyzed : loaded) {
            if (analyzed->session.id == id) {
                return analyzed;
            }
        }
        return nullptr;
    }

    /// The number that tells a session from the others in every pane, from 1. It is 0 for a lone one.
    int number_of(const std::string& id) const {
        for (std::size_t at = 0; loaded.size() > 1 && at < loaded.size(); ++at) {
            if (loaded[at]->session.id == id) {
                return static_cast<int>(at) + 1;
            }
        }
        return 0;
    }
};

using CatalogPtr = std::shared_ptr<const Catalog>;
using OpenSessionsPtr = std::shared_ptr<const OpenSessions>;

}  // namespace aftertrace::viewer
