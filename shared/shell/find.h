#pragma once

#include <span>
#include <vector>

#include "shell/syntax.h"

namespace aftertrace::shell {

/// A `find` command.
struct Search {
    std::vector<Word> matches;                    ///< patterns for what it finds
    std::vector<std::span<const Word>> commands;  ///< of -exec and its kin
    bool deletes = false;
    bool only_empty = false;  ///< so that deleting loses nothing
};

Search read_search(std::span<const Word> arguments);

}  // namespace aftertrace::shell
