#include "library/snapshot.h"

#include <algorithm>
#include <cerrno>
#include <iterator>

#include "base/text.h"
#include "clients/client.h"
#include "library/snapshot_contents.h"

namespace aftertrace::library {
namespace {

using analysis::Summary;

/// For what was typed where a session belongs.
std::string_view advice_on(std::string_view typed, const store::Store& store) {
    if (store::is_plain_session_id(typed) && store.was_pruned(std::string(typed))) {
        return "that session was pruned";
    }
    const auto makes_such_ids = [typed](const clients::Client* client) {
        const std::string_view prefix = client->profile().call_id_prefix;
        return !prefix.empty() && typed.starts_with(prefix);
    };
    if (std::ranges::any_of(clients::all_clients(), makes_such_ids)) {
        return "for a call, use `aftertrace show --call`";
    }
    return typed.find_first_of("/.") == std::string_view::npos ? "`aftertrace list` shows them"
                                                               : "for a path, use `aftertrace file`";
}

/// The sessions from the first whose id is not before `id`.
std::span<const SnapshotContents::Listed> listed_from(const SnapshotContents& contents, std::string_view id) {
    const auto is_before = [&](const auto& listed) { return contents.summaries[listed.summary].id < id; };
    return {std::ranges::partition_point(contents.by_id, is_before), contents.by_id.end()};
}

const SnapshotContents::Listed* listed_as(const SnapshotContents& contents, std::string_view id) {
    const auto from = listed_from(contents, id);
    return !from.empty() && contents.summaries[from.front().summary].id == id ? &from.front() : nullptr;
}

Failure no_store() {
    return Failure(Error{"there is no store", ENOENT});
}

}  // namespace

std::uint64_t Snapshot::generation() const {
    return contents_->generation;
}

const Locations& Snapshot::locations() const {
    return contents_->settings->locations;
}

const analysis::Prices& Snapshot::prices() const {
    return contents_->settings->prices;
}

const rules::RuleSet& Snapshot::rules() const {
    return contents_->settings->rules;
}

const store::Store* Snapshot::store() const {
    return contents_->context ? &contents_->context->store : nullptr;
}

const store::Resolutions& Snapshot::resolutions() const {
    return *contents_->resolutions;
}

const std::vector<Summary>& Snapshot::summaries() const {
    return contents_->summaries;
}

std::vector<Summary> Snapshot::summaries_in(const analysis::Scope& scope) const {
    std::vector<Summary> chosen;
    std::copy_if(summaries().begin(), summaries().end(), std::back_inserter(chosen),
                 [&scope](const Summary& each) { return scope.includes(each); });
    return chosen;
}

const Summary* Snapshot::summary(std::string_view id) const {
    const SnapshotContents::Listed* listed = listed_as(*contents_, id);
    return listed == nullptr ? nullptr : &summaries()[listed->summary];
}

std::vector<Summary> Snapshot::sessions_within(const std::string& run) const {
    std::vector<Summary> inside;
    std::copy_if(summaries().begin(), summaries().end(), std::back_inserter(inside),
                 [&run](const Summary& each) { return each.within_run == run; });
    return inside;
}

Result<Summary> Snapshot::find(std::string_view id) const {
    if (summaries().empty()) {
        return fail(
            "no sessions in {} yet; `aftertrace setup --write` starts recording, and `aftertrace import` brings in "
            "past ones",
            locations().store);
    }
    if (const Summary* exact = summary(id)) {
        return *exact;
    }
    if (id == "latest") {
        const auto in_the_past = std::ranges::find_if(
            summaries(), [present = now()](const Summary& each) { return !each.is_dated_after(present); });
        const Summary& latest = in_the_past == summaries().end() ? summaries().front() : *in_the_past;
        const std::vector<Summary> inside = sessions_within(latest.id);
        return inside.empty() ? latest : inside.front();
    }
    constexpr std::size_t kMaxNamed = 5;
    std::vector<std::string> matches;
    for (const SnapshotContents::Listed& listed : listed_from(*contents_, id)) {
        const std::string& whole = summaries()[listed.summary].id;
        if (id.empty() || !whole.starts_with(id) || matches.size() == kMaxNamed) {
            break;
        }
        matches.push_back(whole);
    }
    if (matches.size() == 1) {
        return *summary(matches[0]);
    }
    return matches.empty() ? fail("no session's id begins with \"{}\"; {}", id, advice_on(id, *store()))
                           : fail("more than one session's id begins with \"{}\": {}", id, join(matches, ", "));
}

const TouchOutline& Snapshot::outline(const Summary& summary) const {
    return listed_from(*contents_, summary.id).front().outline;
}

const std::vector<Clobber>& Snapshot::clobbers(const Summary& summary) const {
    return listed_from(*contents_, summary.id).front().hints.clobbers;
}

Snapshot Snapshot::holding(std::vector<analysis::AnalyzedPtr> sessions) const {
    Snapshot copy(contents_);
    copy.held_ = std::make_shared<const std::vector<analysis::AnalyzedPtr>>(std::move(sessions));
    return copy;
}

Snapshot Snapshot::unlisted() const {
    return Snapshot(std::make_shared<const SnapshotContents>(
        SnapshotContents{contents_->generation, contents_->settings, contents_->context, contents_->resolutions}));
}

Result<analysis::AnalyzedPtr> Snapshot::analyze(const std::string& id) const {
    if (held_) {
        const auto held = std::ranges::find_if(*held_, [&](const auto& each) { return each->session.id == id; });
        if (held != held_->end()) {
            return *held;
        }
    }
    if (!contents_->context) {
        return no_store();
    }
    const SnapshotContents::Listed* listed = listed_as(*contents_, id);
    return SessionLoader(*contents_->context, id).update(listed == nullptr ? LoadHints() : listed->hints);
}

Result<Bodies> Snapshot::bodies(const session::Session& session) const {
    return store() == nullptr ? no_store() : Bodies::open(*store(), session);
}

}  // namespace aftertrace::library
