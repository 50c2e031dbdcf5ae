#include "base/repository.h"

#include <string_view>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

namespace aftertrace {
namespace {

/// What follows the prefix in one of git's one-line files; empty if the file does not start so.
std::string git_file_value(const std::string& path, std::string_view prefix) {
    constexpr std::size_t kMaxLineLength = 4096;
    const std::string text = read_start(path, kMaxLineLength);
    return text.starts_with(prefix) ? std::string(trim(std::string_view(text).substr(prefix.size()))) : "";
}

Repository describe_checkout(const std::string& tree) {
    const std::string dot_git = resolve_path(tree, ".git");
    const std::string link = git_file_value(dot_git, "gitdir:");
    const std::string own = link.empty() ? dot_git : resolve_path(tree, link);
    const std::string common = resolve_path(own, git_file_value(own + "/commondir", ""));
    return {.tree = tree,
            .main = file_name_of(common) == ".git" ? std::string(parent_of(common)) : tree,
            .branch = git_file_value(own + "/HEAD", "ref: refs/heads/"),
            .default_branch = git_file_value(common + "/refs/remotes/origin/HEAD", "ref: refs/remotes/origin/"),
            .own_folder = own,
            .common = common};
}

}  // namespace

Repository repository_at(const std::string& folder) {
    const std::string start = resolve_path("/", folder);
    for (std::string_view tree = start; folder.starts_with('/') && tree.size() > 1; tree = parent_of(tree)) {
        if (stamp_of(std::string(tree) + "/.git").exists()) {
            return describe_checkout(std::string(tree));
        }
    }
    return {};
}

}  // namespace aftertrace
