#include "history/git_events.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/path.h"
#include "base/text.h"

namespace aftertrace::history {
namespace {

bool makes_commit(std::string_view message) {
    return is_one_of(message.substr(0, message.find_first_of(" :")), {"commit", "cherry-pick", "revert", "am"});
}

void add_folders_above(std::string_view path, std::set<std::string, std::less<>>& folders) {
    for (path = parent_of(path); path.size() > 1 && folders.emplace(path).second; path = parent_of(path)) {
    }
}

}  // namespace

GitEvents events_in(std::span<const ReflogEntry> reflog) {
    GitEvents events;
    bool was_moving = false;
    for (const ReflogEntry& entry : reflog) {
        if (entry.from == entry.to) {
            continue;
        }
        const bool is_moving = !makes_commit(entry.message);
        if (!is_moving) {
            if (entry.message.starts_with("commit (amend)")) {
                std::erase_if(events.commits, [&](const Commit& commit) { return commit.hash == entry.from.text(); });
            }
            const std::string_view subject = std::string_view(entry.message).substr(entry.message.find(':') + 1);
            events.commits.push_back({entry.to.text(), std::string(trim(subject))});
        } else if (was_moving) {
            events.moves.back().to = entry.to.text();
        } else {
            events.moves.push_back({entry.from.text(), entry.to.text(), entry.message});
        }
        was_moving = is_moving;
    }
    return events;
}

void fold_moves(std::vector<Move>& moves, const GitObjects& objects, std::vector<FoundChange>& found) {
    std::map<std::string_view, Change*> by_path;
    for (FoundChange& one : found) {
        by_path.emplace(one.change.path, &one.change);
    }
    std::set<std::string, std::less<>> explained;
    for (Move& move : moves) {
        const auto changes = objects.changes_between(GitId::from_text(move.from), GitId::from_text(move.to));
        for (const TreeChange& moved : changes.value_or(std::vector<TreeChange>{})) {
            const auto match = by_path.find(moved.path);
            if (match == by_path.end() || !same_content(match->second->before, moved.before)) {
                continue;
            }
            Change& change = *match->second;
            if (same_content(change.after, moved.after)) {
                explained.insert(change.path);
                ++move.files;
            } else if (!move.what.starts_with("reset")) {  // which may have left the file alone
                change.before = moved.after;
                ++move.files;
            }
        }
    }
    std::set<std::string, std::less<>> folders;
    for (const std::string& path : explained) {
        add_folders_above(path, folders);
    }
    std::erase_if(found, [&](const FoundChange& one) {
        const bool is_folder = !one.change.before.has_content() && !one.change.after.has_content();
        return (is_folder ? folders : explained).contains(one.change.path);
    });
}

}  // namespace aftertrace::history
