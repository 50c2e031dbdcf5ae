#pragma once

#include <string>
#include <vector>

namespace aftertrace::recorder {

/// What the command line asked for.
struct Options {
    std::string own_program;  ///< the path of `aftertrace`
    std::string policy;
    std::string output;
    bool json = false;
    std::vector<std::string> command;
};

}  // namespace aftertrace::recorder
