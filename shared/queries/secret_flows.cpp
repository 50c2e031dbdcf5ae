#include <algorithm>
#include <iterator>
#include <map>
#include <mutex>
#include <set>

#include "queries/questions.h"
#include "queries/session_sweep.h"

namespace aftertrace::queries {

Answer<std::vector<analysis::SecretFlow>> secret_flows(const library::Snapshot& snapshot, const Selection& selection,
                                                       const Progress& progress) {
    std::vector<analysis::SecretFlow> flows;
    std::set<std::string> selected;
    std::map<std::string, std::set<std::string>> transcripts;  // a fork's holds the value too
    std::mutex mutex;
    Sweep swept = sweep(snapshot, {}, progress, [&](const analysis::Summary& summary, std::size_t, auto&) -> Status {
        if (summary.secret_sightings == 0 && summary.inherited_calls == 0) {
            return {};
        }
        ASSIGN_OR_RETURN(const auto analyzed, snapshot.analyze(summary.id));
        std::vector<analysis::SecretFlow> own = unmerged_flows(*analyzed);
        const bool in_selection = is_selected(selection, summary);
        const std::lock_guard lock(mutex);
        std::move(own.begin(), own.end(), std::back_inserter(flows));
        for (const analysis::SecretSighting& sighting : analyzed->secrets) {
            if (in_selection && selection.scope.includes(sighting.time)) {
                selected.insert(analysis::key_of(sighting));
            }
            for (std::string& path : analysis::transcripts_of(*analyzed, sighting)) {
                transcripts[sighting.fingerprint].insert(std::move(path));
            }
        }
        return {};
    });
    flows = analysis::merge_flows(std::move(flows));
    apply_resolutions(flows, snapshot.resolutions());
    std::erase_if(flows, [&](const analysis::SecretFlow& flow) {
        return std::ranges::none_of(flow.steps, [&](const auto& step) { return selected.contains(step.key); });
    });
    for (analysis::SecretFlow& flow : flows) {
        const std::set<std::string>& paths = transcripts[flow.fingerprint];
        std::copy_if(paths.begin(), paths.end(), std::back_inserter(flow.transcripts),
                     [](const std::string& path) { return stamp_of(path).exists(); });
    }
    return swept.answer(std::move(flows));
}

}  // namespace aftertrace::queries
