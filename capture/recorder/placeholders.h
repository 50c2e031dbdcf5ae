#pragma once

#include <string>
#include <vector>

#include "base/file.h"
#include "recorder/policy.h"

namespace aftertrace::recorder {

/// A mount needs something to cover, so an absent guarded path gets an empty stand-in for the length of the run.
class Placeholders {
public:
    /// Also fills in each path's `resolved`.
    Status hold(std::vector<GuardedPath>& paths);

    /// Removes those that are still empty, unless another run has come to rely on them.
    void remove();

private:
    struct Held {
        std::string path;
        Fd lock;
        bool made = false;
    };

    /// Sets errno on failure.
    bool make(const std::string& path, bool folder);

    std::vector<Held> held_;
};

}  // namespace aftertrace::recorder
