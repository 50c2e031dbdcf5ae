#include "queries/call_diffs.h"

#include <algorithm>
#include <set>

#include "history/net_change.h"

namespace aftertrace::queries {
namespace {

/// By the session's spelling of each.
using RealPaths = std::map<std::string, std::string>;

void add_wanted_edits(const history::Observation& seen, const std::set<std::string>& paths, history::FileEdits& files,
                      RealPaths& real_paths) {
    constexpr std::size_t kMaxFilesShown = 200;
    std::set<std::string_view> moved;
    for (const history::Change& change : seen.changes) {
        if (!change.moved_from.empty()) {
            moved.insert({change.moved_from, change.path});
        }
    }
    for (const history::Change& change : seen.changes) {
        const std::string spelt = seen.as_seen(change.path);
        const bool is_wanted = paths.empty() ? files.size() < kMaxFilesShown : paths.contains(spelt);
        if (is_wanted && !moved.contains(change.path) && !same_content(change.before, change.after)) {
            files[change.path].push_back(history::edit_from(change, 0));
            real_paths[spelt] = change.path;
        }
    }
}

}  // namespace

std::vector<call::FileDiff> diffs_of_call(const library::Bodies& bodies, const session::Call& call,
                                          const std::vector<std::string>& paths) {
    const std::set<std::string> wanted(paths.begin(), paths.end());
    history::FileEdits files;
    RealPaths real_paths;
    for (const session::RecordRef& record : call.extras->observations) {
        add_wanted_edits(history::observation_from(bodies.body(record)), wanted, files, real_paths);
    }
    Locations locations = Locations::from_environment();
    locations.store = bodies.store_path();
    std::vector<call::FileDiff> diffs;
    if (auto reader = files.empty() ? Failure(Error{}) : history::Reader::open(locations)) {
        reader->prefetch(files);
        for (const auto& [spelt, path] : real_paths) {
            if (history::NetChange change = history::net_change(files[path], path, *reader); !change.hunks.empty()) {
                diffs.push_back({spelt, std::move(change.hunks), true});
            }
        }
    }
    // The client's report stands in for content that history did not keep, or has dropped.
    for (call::FileDiff& reported : bodies.detail(call).diffs()) {
        if (std::ranges::find(diffs, reported.path, &call::FileDiff::path) == diffs.end()) {
            diffs.push_back(std::move(reported));
        }
    }
    return diffs;
}

}  // namespace aftertrace::queries
