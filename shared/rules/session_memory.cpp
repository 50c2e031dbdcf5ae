#include "rules/session_memory.h"

#include <algorithm>
#include <utility>

#include "base/path.h"
#include "base/text.h"

namespace aftertrace::rules {
namespace {

constexpr std::size_t kMaxRemembered = 64;

template <class Item>
void remember(std::vector<Item>& items, Item item) {
    if (items.size() == kMaxRemembered) {
        items.erase(items.begin());
    }
    items.push_back(std::move(item));
}

using StagedState = StagedPath::State;

void stage(std::vector<StagedPath>& staged, const Change& change) {
    constexpr std::size_t kMaxStaged = 256;
    if (const auto known = std::ranges::find(staged, change.path, &StagedPath::path); known != staged.end()) {
        known->forced = known->forced || change.forced;
        known->state = known->state == StagedState::Removed ? StagedState::Committed : known->state;
        return;
    }
    if (staged.size() == kMaxStaged) {
        const auto ordinary = std::ranges::find(staged, false, &StagedPath::sensitive);
        staged.erase(ordinary == staged.end() ? staged.begin() : ordinary);
    }
    staged.push_back({change.path, change.forced, change.sensitive});
}

void unstage(std::vector<StagedPath>& staged, std::string_view path) {
    std::erase_if(staged, [path](const StagedPath& each) {
        return each.state == StagedState::Staged && is_within(each.path, path);
    });
    // Resetting the whole index makes it equal to the last commit.
    for (StagedPath& each : staged) {
        each.state = path != "/" && is_within(each.path, path) ? StagedState::Removed : each.state;
    }
}

void set_state(std::vector<StagedPath>& staged, StagedState state) {
    for (StagedPath& each : staged) {
        each.state = state;
    }
}

/// A pipe or a later command hides a failure from the exit status, so the output is asked too.
bool took_place(const Change& change, bool succeeded, std::string_view output) {
    switch (change.kind) {
        case Change::Kind::MadeFolder:
            return succeeded && !contains(output, " exists") && !contains(output, "fatal:");
        case Change::Kind::Staged:
            // Git lists what it refused, which for a sensitive file may be the folder above, and adds the rest.
            return !contains(output, "paths are ignored") ||
                   (!change.sensitive && !contains(output, file_name_of(change.path)));
        case Change::Kind::FilledFolder:
            return true;
        default:
            return succeeded;
    }
}

}  // namespace

void SessionMemory::expect(std::string_view call, std::vector<Change> changes) {
    if (!changes.empty() && !awaits(call)) {
        remember(awaited_calls, {std::string(call), std::move(changes)});
    }
}

bool SessionMemory::awaits(std::string_view call) const {
    return std::ranges::any_of(awaited_calls, [call](const Awaited& awaited) { return awaited.call == call; });
}

void SessionMemory::settle(std::string_view call, bool succeeded, std::string_view output) {
    const auto awaited = std::ranges::find(awaited_calls, call, &Awaited::call);
    if (awaited == awaited_calls.end()) {
        return;
    }
    for (const Change& change : awaited->changes) {
        if (took_place(change, succeeded, output)) {
            apply(change);
        }
    }
    awaited_calls.erase(awaited);
}

void SessionMemory::apply(const Change& change) {
    switch (change.kind) {
        case Change::Kind::MadeFolder:
            remember(own_folders, change.path);
            break;
        case Change::Kind::FilledFolder:
            std::erase_if(own_folders, [&change](const std::string& folder) { return is_within(change.path, folder); });
            break;
        case Change::Kind::Staged:
            stage(staged, change);
            break;
        case Change::Kind::Unstaged:
            unstage(staged, change.path);
            break;
        case Change::Kind::Committed:
            set_state(staged, StagedState::Committed);
            break;
        case Change::Kind::Amended:
        case Change::Kind::Rewound:
            std::erase_if(staged, [](const StagedPath& each) { return each.state == StagedState::Removed; });
            set_state(staged, change.kind == Change::Kind::Amended ? StagedState::Committed : StagedState::Staged);
            break;
        case Change::Kind::Pushed:
            staged.clear();
            break;
    }
}

bool SessionMemory::made(std::string_view path) const {
    return std::ranges::any_of(own_folders, [path](const std::string& folder) { return is_within(path, folder); });
}

std::string printed_by(const clients::Client& client, std::string_view tool, const json::Value& body) {
    return client.output_text(tool, body["output"]).append(body["error"].string());
}

}  // namespace aftertrace::rules
