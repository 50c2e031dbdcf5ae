#pragma once

#include <set>
#include <string>

#include "recorder/observation.h"

namespace aftertrace::recorder {

/// Recognises what it takes to put up a bubblewrap sandbox, as Claude Code does for every command.
///
/// To keep a command from making ~/.bashrc, say, it makes an empty one to mount over and deletes that afterwards.
/// Such events are recorded, but marked, or each command would seem to tamper with a dozen sensitive files.
class Scaffolding {
public:
    void mark(Observation& event);

private:
    void mark_builder(Observation& event);

    std::set<std::uint64_t> builders_;
    std::set<std::string> mount_points_;  ///< that nothing has changed since
};

/// bubblewrap assembles a sandbox from /oldroot in /newroot, and then swaps that in for the root.
std::string without_staging(const std::string& path);

}  // namespace aftertrace::recorder
