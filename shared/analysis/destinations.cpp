#include "analysis/destinations.h"

#include <algorithm>
#include <map>

namespace aftertrace::analysis {

std::vector<Destination> destinations_of(const session::ProcessLog& log) {
    std::map<std::string_view, std::size_t> positions;
    std::vector<Destination> destinations;
    for (const session::Activity& activity : log.activities) {
        if (activity.noise || (activity.op != session::Op::Connect && activity.op != session::Op::Send)) {
            continue;
        }
        const auto [position, is_new] = positions.emplace(activity.target, destinations.size());
        if (is_new) {
            destinations.push_back({.address = activity.target, .first = activity.time});
        }
        Destination& destination = destinations[position->second];
        destination.attempts += activity.count;
        destination.blocked += activity.blocked ? activity.count : 0;
        destination.failed += activity.failed && !activity.blocked ? activity.count : 0;
        if (activity.process != session::kNone) {
            const std::string& program = log.processes[activity.process].executable;
            if (std::count(destination.programs.begin(), destination.programs.end(), program) == 0) {
                destination.programs.push_back(program);
            }
        }
    }
    return destinations;
}

}  // namespace aftertrace::analysis
