#include "ingest/workspace.h"

#include "base/path.h"
#include "base/repository.h"

namespace aftertrace::ingest {

json::Value workspace_at(const std::string& folder, const std::string& home) {
    json::Value workspace = json::Object{};
    const Repository repository = folder.starts_with('/') ? repository_at(resolve_path("/", folder)) : Repository();
    // A home that keeps its dotfiles in git is still no project.
    if (repository.tree.empty() || is_within(home, repository.tree)) {
        return workspace;
    }
    workspace.set("project", repository.main.empty() ? repository.tree : repository.main);
    workspace.set("tree", repository.tree);
    if (!repository.branch.empty()) {
        workspace.set("branch", repository.branch);
    }
    return workspace;
}

}  // namespace aftertrace::ingest
