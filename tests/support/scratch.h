#pragma once

#include <string>
#include <string_view>

#include "base/environment.h"

namespace aftertrace::test {

/// A temporary HOME. While it lives, this process and its children see no real settings, store or agent.
class ScratchHome {
public:
    ScratchHome();
    ScratchHome(const ScratchHome&) = delete;
    ScratchHome& operator=(const ScratchHome&) = delete;
    ~ScratchHome();

    const Locations& locations() const { return locations_; }
    std::string path(std::string_view relative) const;

    /// Makes the folders on the way, and returns the file's path.
    std::string write(std::string_view relative, std::string_view content) const;
    void append(std::string_view relative, std::string_view content) const;

private:
    Locations locations_;
};

}  // namespace aftertrace::test
