#include "analysis/observed.h"

#include <algorithm>

#include "base/path.h"
#include "history/losses.h"

namespace aftertrace::analysis {
namespace {

call::Action action_in(const history::Change& change) {
    if (!change.before.has_content()) {
        return call::Action::Created;
    }
    return change.after.has_content() ? call::Action::Modified : call::Action::Deleted;
}

}  // namespace

ObservedChanges::ObservedChanges(const json::Value& body) {
    const history::Observation seen = history::observation_from(body);
    whole = seen.whole;
    moved_head = !seen.moves.empty();
    loss = history::describe_losses(seen.changes, seen.root);
    root_ = seen.as_seen(seen.root);
    unchanged_.insert(seen.unchanged.begin(), seen.unchanged.end());
    std::set<std::string_view> moved;
    for (const history::Change& change : seen.changes) {
        moved.insert(change.moved_from);
    }
    for (const history::Change& change : seen.changes) {
        if (!change.before.exists() && change.after.is_folder() && change.doubt.empty() &&
            is_within(change.path, seen.root)) {
            new_folders_.push_back(seen.as_seen(change.path));
        }
        if (!change.before.has_content() && !change.after.has_content()) {
            continue;
        }
        effects::FileEffect effect{.path = seen.as_seen(change.path),
                                   .action = action_in(change),
                                   .evidence = effects::TouchSource::Observed,
                                   .conditional = !change.doubt.empty()};
        const bool is_first = changed_.emplace(effect.path).second;
        if (!change.moved_from.empty()) {
            effect.renamed_to = std::exchange(effect.path, seen.as_seen(change.moved_from));
            effect.action = call::Action::Renamed;
        }
        if (is_first && !moved.contains(change.path)) {
            touches.push_back(std::move(effect));
        }
    }
}

void ObservedChanges::join_move(const effects::FileEffect& told) {
    if (told.action != call::Action::Renamed) {
        return;
    }
    const auto from = std::ranges::find(touches, told.path, &effects::FileEffect::path);
    const auto to = std::ranges::find(touches, told.renamed_to, &effects::FileEffect::path);
    if (from != touches.end() && to != touches.end() && from->action == call::Action::Deleted &&
        to->action == call::Action::Created) {
        from->action = call::Action::Renamed;
        from->renamed_to = told.renamed_to;
        touches.erase(to);
    }
}

std::vector<std::string> ObservedChanges::folders_made(std::span<const effects::FileEffect> told) const {
    std::vector<std::string> made;
    const auto takes_away = [](const effects::FileEffect& effect) {
        return effect.action == call::Action::Renamed || effect.action == call::Action::Deleted;
    };
    if (std::ranges::any_of(told, takes_away) || std::ranges::any_of(touches, takes_away)) {
        return made;
    }
    for (const std::string& folder : new_folders_) {
        const auto makes_it = [&folder](const effects::FileEffect& effect) {
            return effect.action == call::Action::Created && is_within(effect.path, folder);
        };
        if (std::ranges::any_of(told, makes_it)) {
            made.push_back(folder);
        }
    }
    return made;
}

bool ObservedChanges::left_alone(std::span<const effects::FileEffect> told) const {
    const auto is_change = [](const effects::FileEffect& effect) { return effect.action != call::Action::Read; };
    // A folder within the project may be a worktree of its own, which the look does not enter.
    const auto is_unseen = [&](const effects::FileEffect& effect) {
        return is_change(effect) && effect.path != root_ && !unchanged_.contains(effect.path);
    };
    return whole && touches.empty() && std::ranges::any_of(told, is_change) && std::ranges::none_of(told, is_unseen);
}

bool ObservedChanges::supersedes(const effects::FileEffect& told, bool succeeded) const {
    if (told.action == call::Action::Read) {
        return false;
    }
    if (told.glob) {
        return whole && is_within(told.path, root_);
    }
    const auto below = changed_.lower_bound(told.path.str() + "/");
    return changed_.contains(told.path) || (below != changed_.end() && is_within(*below, told.path)) ||
           (succeeded && unchanged_.contains(told.path));
}

}  // namespace aftertrace::analysis
