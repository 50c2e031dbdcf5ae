#include "history/project.h"

#include <fcntl.h>

#include <algorithm>

#include "base/environment.h"
#include "base/path.h"
#include "base/real_path.h"
#include "base/text.h"

namespace aftertrace::history {

std::string project_root(const std::string& cwd, const std::string& client_project, const std::string& home) {
    const std::string project = is_within(cwd, client_project) ? client_project : "";
    const auto inner = GitRepository::around(cwd);
    std::vector<std::string> choices;
    if (inner && (inner->is_linked_worktree() || !is_within(inner->tree, project))) {
        choices.push_back(inner->tree);
    } else if (const auto outer = GitRepository::around(project)) {
        choices.push_back(outer->tree);
    }
    choices.insert(choices.end(), {project, inner ? inner->tree : "", cwd});
    const std::string real_home = real_path(home);
    for (const std::string& choice : choices) {
        const std::string real = choice.empty() ? "" : real_path(choice);
        const bool is_too_wide = is_within(real_home, real) || real == real_path(temporary_folder()) ||
                                 is_one_of(real, {"/", "/tmp", "/var", "/var/tmp", "/usr", "/etc", "/opt", "/home"});
        if (!real.empty() && !is_too_wide) {
            return choice;
        }
    }
    return "";
}

std::string snapshot_name(const Blobs& blobs, const std::string& root) {
    return to_hex(blobs.id_of("project " + root));
}

Project::Project(Keeper& keeper, Directory folder, std::string name, Fd lock_file, FileLock lock)
    : keeper_(&keeper),
      folder_(std::move(folder)),
      name_(std::move(name)),
      lock_file_(std::move(lock_file)),
      lock_(std::move(lock)),
      snapshot_(Snapshot::load(folder_, name_, keeper.blobs().key())) {}

Result<Project> Project::lock(Keeper& keeper, Millis deadline) {
    std::string name = snapshot_name(keeper.blobs(), keeper.root());
    ASSIGN_OR_RETURN(Directory folder, keeper.blobs().history_folder().child(kProjectsFolder, IfMissing::Create));
    ASSIGN_OR_RETURN(Fd file, folder.open_file(name + ".lock", O_RDWR | O_CREAT));
    ASSIGN_OR_RETURN(FileLock lock, FileLock::acquire(file.get(), deadline - steady_now()));
    return Project(keeper, std::move(folder), std::move(name), std::move(file), std::move(lock));
}

GitEvents Project::git_events(const GitRepository& repository, TreeLook& look, bool is_wanted, Millis deadline) {
    const std::uint64_t size = repository.reflog_size();
    const std::uint64_t seen = std::exchange(snapshot_.head.reflog_size, size);
    look.must_save = look.must_save || seen != size;
    if (look.is_first || !is_wanted) {
        return {};
    }
    GitEvents events = events_in(repository.reflog_between(seen, size));
    if (!events.moves.empty() && !look.found.empty()) {
        constexpr Millis kShortestWait = 100;
        const Millis timeout = std::max(kShortestWait, deadline - steady_now());
        if (const auto objects = GitObjects::open(keeper_->blobs().history_folder(), repository, timeout)) {
            fold_moves(events.moves, *objects, look.found);
        }
    }
    // They wait in a file until their call ends.
    for (Commit& commit : events.commits) {
        commit.subject = keeper_->redacted(commit.subject);
    }
    for (Move& move : events.moves) {
        move.what = keeper_->redacted(move.what);
    }
    return events;
}

Project::Looked Project::look(const OpenCalls& calls, const TreeLookOptions& options, std::string_view closing) {
    TreeLook look = look_at_tree(snapshot_, *keeper_, options);
    std::vector<OpenCall> open = calls.list();
    std::erase_if(open, [this](const OpenCall& call) { return !call.watches_tree || call.root != keeper_->root(); });
    const auto repository = GitRepository::around(keeper_->root());
    const GitEvents events = repository ? git_events(*repository, look, !open.empty(), options.deadline) : GitEvents{};
    std::vector<CallNews> news = share_out(look.found, events, open, closing, keeper_->blobs().key());
    for (std::size_t index = 0; index < open.size(); ++index) {
        news[index].has_blind_spot = look.is_first;
        calls.tell(open[index], news[index]);
    }
    // Only now: if this process were killed before, the next look would find the same changes again.
    const bool saved = !look.must_save || snapshot_.save(folder_, name_, keeper_->blobs().key()).has_value();
    if (!saved) {
        (void)folder_.remove(name_);
    }
    return {look.complete && saved, repository ? repository->branch : ""};
}

bool Project::covers(std::string_view path) const {
    return path == keeper_->root() ||
           (is_within(path, keeper_->root()) && snapshot_.covers(relative_to(path, keeper_->root())));
}

}  // namespace aftertrace::history
