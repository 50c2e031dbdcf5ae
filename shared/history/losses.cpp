#include "history/losses.h"

#include <fcntl.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/lines.h"
#include "base/path.h"
#include "base/real_path.h"
#include "history/markers.h"
#include "history/skipped.h"
#include "record/chain.h"
#include "record/record.h"
#include "redact/file_kind.h"

namespace aftertrace::history {
namespace {

bool is_work(const Change& change, const LossScope& scope) {
    const Version& before = change.before;
    return before.has_content() && before.size != 0 && before.kept != Keeping::Built && !is_by_product(change.path) &&
           (is_within(change.path, scope.keeper.root()) || is_within(change.path, scope.home));
}

bool is_irreplaceable(const Change& change) {
    // Only with its file do a secret's value and its place both go.
    return !change.before.is_kept() || (change.before.kept == Keeping::Redacted && !change.after.exists());
}

bool is_file_of_secrets(const Change& change) {
    return change.before.kept == Keeping::Redacted && redact::kind_of_file(change.path) >= redact::FileKind::Secrets;
}

/// By path; the empty one is the call's own text.
using Contents = std::map<std::string, std::string>;

std::string content_of(const std::string& path, const LossScope& scope) {
    return content_at(AT_FDCWD, path, S_IFREG, scope.keeper.settings().max_file_bytes).value_or("");
}

/// Whether the file had a secret that is in none of these.
bool drops_secrets(const Change& change, const Contents& successors, const LossScope& scope) {
    SecretSources sources(scope.redactor);
    for (const auto& [path, bytes] : successors) {
        sources.add(path, bytes);
    }
    const std::string earlier = scope.keeper.blobs().read(change.before.id).value_or("");
    return !markers_in(sources.refill(earlier, change.path)).empty();
}

/// Where the content that a call writes may come from.
Contents inputs_of(const call::Request& request, const effects::Effects& effects, const LossScope& scope) {
    constexpr std::size_t kMaxInputs = 16;
    Contents inputs{{"", request.script ? request.script->text : ""}};
    for (const effects::FileEffect& effect : effects.files) {
        if ((effect.action == effects::Action::Read || effect.action == effects::Action::Renamed) &&
            inputs.size() <= kMaxInputs) {
            inputs.emplace(effect.path, content_of(effect.path.str(), scope));
        }
    }
    return inputs;
}

/// The work that is at these paths now.
std::vector<Change> work_at(std::span<const NamedPath> paths, const LossScope& scope, Millis deadline) {
    std::vector<Change> work;
    for (const SeenFile& file :
         keep_named(list_named(paths, scope.keeper, scope.home, deadline), scope.keeper, deadline)) {
        if (Change change{.path = file.path, .before = file.version, .lost = true};
            file.version.kept != Keeping::NotRead && is_work(change, scope)) {
            work.push_back(std::move(change));
        }
    }
    return work;
}

std::vector<Change> lost_by_deleting(effects::Effects effects, const LossScope& scope, Millis deadline) {
    std::erase_if(effects.files,
                  [](const effects::FileEffect& file) { return file.action != effects::Action::Deleted; });
    std::vector<Change> lost = work_at(paths_written(effects, scope.keeper), scope, deadline);
    std::erase_if(lost, [](const Change& change) { return !is_irreplaceable(change); });
    return lost;
}

std::vector<Change> lost_by_replacing(const call::Request& request, const effects::Effects& effects,
                                      const LossScope& scope, Millis deadline) {
    std::vector<NamedPath> replaced;
    for (const NamedPath& named : paths_written(effects, scope.keeper)) {
        if (named.replaced) {
            replaced.push_back({named.path});
        }
    }
    std::vector<Change> lost = work_at(replaced, scope, deadline);
    // A tool writes over only what the agent has read, and so can carry the secrets along.
    std::erase_if(lost, [&request](const Change& change) {
        return change.before.is_kept() && !(request.script && is_file_of_secrets(change));
    });
    const Contents inputs = lost.empty() ? Contents() : inputs_of(request, effects, scope);
    std::erase_if(lost, [&](const Change& change) {
        const auto is_copy = [&](const auto& input) {
            return input.first != change.path && scope.keeper.blobs().id_of(input.second) == change.before.id;
        };
        return change.before.is_kept() ? !drops_secrets(change, inputs, scope) : std::ranges::any_of(inputs, is_copy);
    });
    return lost;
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
        if (!change.doubt.empty() || moved.contains(change.path) || !is_work(change, scope)) {
            continue;
        }
        change.lost = (is_irreplaceable(change) && is_destroyed(change, call)) ||
                      (!call.is_edit && is_file_of_secrets(change) && call.is_said_to_replace(change.path) &&
                       drops_secrets(change, {{change.path, content_of(change.path, scope)}}, scope));
    }
    spare_own_files(changes, scope);
}

std::vector<Change> foreseen_losses(const call::Request& request, const effects::Effects& effects,
                                    const LossScope& scope, Millis deadline) {
    std::vector<Change> lost = lost_by_deleting(effects, scope, deadline);
    for (Change& change : lost_by_replacing(request, effects, scope, deadline)) {
        if (std::ranges::count(lost, change.path, &Change::path) == 0) {
            lost.push_back(std::move(change));
        }
    }
    spare_own_files(lost, scope);
    std::erase_if(lost, [](const Change& change) { return !change.lost; });
    return lost;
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
