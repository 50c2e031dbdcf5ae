#pragma once

#include <string>

namespace aftertrace {

/// A git checkout, as its files describe it now. Git is not run. A member is empty when it is not known.
struct Repository {
    std::string tree;  ///< the top of the working tree
    std::string main;  ///< the repository's main folder, which differs for a linked worktree
    std::string branch;
    std::string default_branch;  ///< of the remote named origin
    std::string own_folder;      ///< holds HEAD and the index
    std::string common;          ///< holds objects and refs; another folder for a linked worktree
};

/// The checkout that holds an absolute folder; all empty when there is none.
Repository repository_at(const std::string& folder);

}  // namespace aftertrace
