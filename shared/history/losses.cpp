#include "history/losses.h"

#include <algorithm>
#include <set>

#include "base/lines.h"
#include "base/path.h"
#include "base/real_path.h"
#include "history/skipped.h"
#include "record/chain.h"
#include "record/record.h"

namespace aftertrace::history {
namespace {

bool is_irreplaceable(const Change& change, const std::string& root, const std::string& home) {
    const Version& before = change.before;
    // Only with its file do a secret's value and its place both go.
    const bool takes_secrets = before.kept == Keeping::Redacted && !change.after.exists();
    return before.has_content() && before.size != 0 && (takes_secrets || !before.is_kept()) &&
           before.kept != Keeping::Built && !is_by_product(change.path) &&
           (is_within(change.path, root) || is_within(change.path, home));
}

/// A program that writes to its database, or adds to a large file, destroys nothing.
bool is_destroyed(const Change& change, const OpenCall& call) {
    if (same_content(change.before, change.after)) {
        return false;
    }
    const bool grew = change.before.kept == Keeping::TooLarge && change.after.size > change.before.size;
    return change.after.size < change.before.size / 2 || !change.after.has_content() ||
           (call.is_said_to_write(change.path) && !grew);
}

/// Clears Change::lost for the files that the session created.
void spare_own_files(std::vector<Change>& changes, const LossScope& scope) {
    constexpr std::uint64_t kMaxLookBack = 16 * kMegabyte;
    const auto log =
        std::ranges::any_of(changes, &Change::lost) ? scope.store.open_log(scope.session) : Failure(Error{});
    if (!log) {
        return;
    }
    std::set<std::string> created;
    const std::uint64_t size = stamp_of(log->get()).size;
    (void)for_each_line_backwards(log->get(), size, [&](std::string_view line, std::uint64_t offset) {
        if (record::peek_head(line, "kind") == name_of(record::Kind::Changes)) {
            const auto parsed = record::parse_record(line);
            for (Change& change : observation_from(parsed ? parsed->body : json::Value()).changes) {
                if (!change.before.exists() && change.moved_from.empty() && change.doubt.empty()) {
                    created.insert(std::move(change.path));
                }
            }
        }
        return size - offset < kMaxLookBack;
    });
    for (Change& change : changes) {
        change.lost = change.lost && !created.contains(change.path);
    }
}

}  // namespace

void mark_losses(std::vector<Change>& changes, const OpenCall& call, const LossScope& scope) {
    std::set<std::string_view> moved;
    for (const Change& change : changes) {
        moved.insert(change.moved_from);
    }
    for (Change& change : changes) {
        change.lost = change.doubt.empty() && !moved.contains(change.path) &&
                      is_irreplaceable(change, call.root, scope.home) && is_destroyed(change, call);
    }
    spare_own_files(changes, scope);
}

std::vector<Change> losses_if_deleted(std::span<const SeenFile> files, const std::string& root,
                                      const LossScope& scope) {
    std::vector<Change> changes;
    for (const SeenFile& file : files) {
        Change change{.path = file.path, .before = file.version, .lost = true};
        if (file.version.kept != Keeping::NotRead && is_irreplaceable(change, root, scope.home)) {
            changes.push_back(std::move(change));
        }
    }
    spare_own_files(changes, scope);
    std::erase_if(changes, [](const Change& change) { return !change.lost; });
    return changes;
}

std::string describe_losses(std::span<const Change> changes, std::string_view root) {
    const auto first = std::ranges::find_if(changes, &Change::lost);
    if (first == changes.end()) {
        return "";
    }
    const std::string_view why =
        first->before.kept == Keeping::Redacted ? "its secrets are not kept" : why_missing(first->before.kept);
    const auto others = std::ranges::count_if(changes, &Change::lost) - 1;
    return fmt::format("{} ({}){}", relative_to(first->path, root), why,
                       others == 0 ? "" : fmt::format(", and {} more", others));
}

}  // namespace aftertrace::history
