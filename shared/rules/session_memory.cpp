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

/// A pipe or a later command hides a failure from the exit status, so the output is asked too.
bool took_place(const Change& change, bool succeeded, std::string_view output) {
    switch (change.kind) {
        case Change::Kind::MadeFolder:
            return succeeded && !contains(output, " exists") && !contains(output, "fatal:");
        case Change::Kind::StagedSecret:
            return !contains(output, "paths are ignored");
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
        case Change::Kind::StagedSecret:
            remember(staged_secrets, change.path);
            break;
        case Change::Kind::Unstaged:
            std::erase_if(staged_secrets, [&change](const std::string& file) { return is_within(file, change.path); });
            break;
        case Change::Kind::Pushed:
            staged_secrets.clear();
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
