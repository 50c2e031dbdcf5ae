#include "library/library.h"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <map>
#include <mutex>
#include <set>

#include "base/parallel.h"
#include "base/resources.h"
#include "base/text.h"
#include "config/main_file.h"
#include "config/toml.h"
#include "library/forks.h"
#include "library/session_loader.h"

namespace aftertrace::library {
namespace {

using analysis::Summary;

constexpr Millis kBeforeFirstReport = 30;
constexpr Millis kBetweenProgressReports = 150;
constexpr Millis kBetweenCatalogWrites = kMinute;

std::string cache_key(const Locations& locations) {
    const auto user_file = [&](const char* name) { return read_file(locations.config + name).value_or("") + '\0'; };
    return to_hex(crypto::hash({source_digest(), user_file("/rules.toml"), user_file("/prices.toml"), locations.home,
                                locations.store, locations.config, join(clients::client_folders(locations), "\n")}));
}

/// For what was typed where a session belongs.
std::string_view advice_on(std::string_view typed, const store::Store& store) {
    if (store::is_plain_session_id(typed) && store.was_pruned(std::string(typed))) {
        return "that session was pruned";
    }
    const auto is_call_id = [typed](const clients::Client* client) {
        return typed.starts_with(client->profile().call_id_prefix);
    };
    if (std::ranges::any_of(clients::all_clients(), is_call_id)) {
        return "`aftertrace search` finds the session of a call's whole id";
    }
    return typed.find_first_of("/.") == std::string_view::npos ? "`aftertrace list` shows them"
                                                               : "for a path, use `aftertrace file`";
}

void sort_newest_first(std::vector<Summary>& summaries) {
    std::sort(summaries.begin(), summaries.end(), [](const Summary& a, const Summary& b) {
        return std::tie(b.last_activity, a.id) < std::tie(a.last_activity, b.id);
    });
}

}  // namespace

struct Library::State {
    Locations locations;
    analysis::Prices prices;
    rules::RuleSet rules;
    config::Node config;
    std::optional<store::Store> store;
    std::optional<LoadContext> context;
    std::vector<CatalogEntry> entries;  ///< by id
    std::vector<Summary> summaries;
    std::map<std::string, SessionLoader> followed;
    std::set<std::string> new_lineages;  ///< of sessions whose forks have yet to be looked for
    bool catalog_read = false;
    bool catalog_unsaved = false;
    Millis next_catalog_write = 0;

    /// The store may appear, go, or be replaced while a viewer is open.
    Status attach() {
        if (store && stamp_of(store->root().descriptor()).inode == stamp_of(locations.store).inode) {
            return {};
        }
        followed.clear();
        entries.clear();
        context.reset();
        store.reset();
        catalog_read = false;
        auto opened = store::Store::open(locations.store, IfMissing::Fail);
        if (!opened) {
            return opened.error().code == ENOENT ? Status() : Failure(opened.error());
        }
        store = *std::move(opened);
        context.emplace(LoadContext{locations, *store, rules, config, Cache(*store, cache_key(locations))});
        return {};
    }

    void read_catalog_once() {
        if (context && !std::exchange(catalog_read, true)) {
            entries = context->cache.read_catalog();
        }
    }

    std::vector<CatalogEntry>::const_iterator place_of(std::string_view id) const {
        return std::partition_point(entries.begin(), entries.end(),
                                    [id](const auto& entry) { return entry.summary.id < id; });
    }

    const CatalogEntry* entry_of(std::string_view id) const {
        const auto found = place_of(id);
        return found != entries.end() && found->summary.id == id ? &*found : nullptr;
    }

    /// Nothing for a session that is gone.
    std::optional<CatalogEntry> make_entry(const std::string& id) {
        const CatalogEntry* known = entry_of(id);
        SessionLoader once(*context, id);
        const auto follower = followed.find(id);
        SessionLoader& loader = follower == followed.end() ? once : follower->second;
        const auto analyzed = loader.update(known);
        if (!analyzed && (analyzed.error().code == ENOENT || analyzed.error().code == ENOTDIR)) {
            return std::nullopt;
        }
        if (!analyzed) {
            return CatalogEntry{.summary = {.id = id, .problem = analyzed.error().message},
                                .sources = context->sources_of(id, "")};
        }
        return CatalogEntry{summary_of(**analyzed, prices), (*analyzed)->session.transcript, loader.sources(),
                            loader.lineage(), known == nullptr ? std::vector<std::string>() : known->ancestors};
    }

    /// Those whose files changed, most recently written first, so that a first look shows what matters soonest.
    std::vector<std::string> stale_among(std::span<const std::string> ids) const {
        std::vector<std::pair<std::int64_t, const std::string*>> changed(ids.size());
        parallel_for(ids.size(), [&](std::size_t index, std::size_t /*worker*/) {
            const CatalogEntry* known = entry_of(ids[index]);
            const Sources sources = context->sources_of(ids[index], known == nullptr ? "" : known->transcript);
            if (sources != (known == nullptr ? Sources{} : known->sources)) {
                changed[index] = {sources.log.changed_ns, &ids[index]};
            }
        });
        std::erase_if(changed, [](const auto& session) { return session.second == nullptr; });
        std::sort(changed.begin(), changed.end(), std::greater());
        std::vector<std::string> stale;
        stale.reserve(changed.size());
        for (const auto& session : changed) {
            stale.push_back(*session.second);
        }
        return stale;
    }

    /// What was finished before a cancellation is kept, so the next refresh goes on from there.
    Status rebuild(std::vector<std::string> ids, const OnSummaries& on_progress) {
        std::vector<std::optional<CatalogEntry>> made(ids.size());
        std::vector<bool> finished(ids.size());
        std::mutex mutex;
        std::atomic<bool> cancelled = false;
        Millis next_report = steady_now() + kBeforeFirstReport;
        parallel_for(ids.size(), [&](std::size_t index, std::size_t /*worker*/) {
            if (cancelled) {
                return;
            }
            auto entry = make_entry(ids[index]);
            const std::lock_guard lock(mutex);
            made[index] = std::move(entry);
            finished[index] = true;
            if (on_progress && !cancelled && steady_now() >= next_report) {
                cancelled = !on_progress(summaries_with(ids, made));
                next_report = steady_now() + kBetweenProgressReports;
            }
        });
        for (std::size_t index = 0; index < ids.size(); ++index) {
            if (!finished[index]) {
                ids[index].clear();
            }
        }
        merge(ids, std::move(made));
        return cancelled ? Failure(Error{"cancelled", ECANCELED}) : Status();
    }

    std::vector<Summary> summaries_with(const std::vector<std::string>& ids,
                                        const std::vector<std::optional<CatalogEntry>>& made) const {
        std::vector<Summary> all;
        all.reserve(entries.size());
        for (const CatalogEntry& entry : entries) {
            all.push_back(entry.summary);
        }
        for (std::size_t index = 0; index < ids.size(); ++index) {
            if (made[index] && entry_of(ids[index]) == nullptr) {
                all.push_back(made[index]->summary);
            }
        }
        sort_newest_first(all);
        return all;
    }

    /// An empty id stands for a session that was not looked at.
    void merge(const std::vector<std::string>& ids, std::vector<std::optional<CatalogEntry>> made) {
        std::vector<bool> replaced(entries.size());
        for (std::size_t index = 0; index < ids.size(); ++index) {
            if (ids[index].empty()) {
                continue;
            }
            const CatalogEntry* known = entry_of(ids[index]);
            if (known == nullptr || !made[index] || known->lineage != made[index]->lineage) {
                new_lineages.insert(ids[index]);
            }
            if (known != nullptr) {
                replaced[static_cast<std::size_t>(known - entries.data())] = true;
            }
            if (!made[index]) {
                context->cache.forget_log(ids[index]);
            }
        }
        for (std::size_t index = 0; index < entries.size(); ++index) {
            if (!replaced[index]) {
                made.emplace_back(std::move(entries[index]));
            }
        }
        std::erase_if(made, [](const auto& entry) { return !entry; });
        entries.clear();
        for (auto& entry : made) {
            entries.push_back(*std::move(entry));
        }
        std::sort(entries.begin(), entries.end(),
                  [](const auto& a, const auto& b) { return a.summary.id < b.summary.id; });
    }

    /// The forks whose summaries no longer fit their ancestors.
    std::vector<std::string> update_ancestors() {
        const std::set<std::string> changed = std::exchange(new_lineages, {});
        const auto has_changed = [&changed](const std::string& id) { return changed.contains(id); };
        std::vector<std::vector<std::string>> ancestors = find_ancestors(entries);
        std::vector<std::string> forks;
        for (std::size_t index = 0; index < entries.size(); ++index) {
            if (ancestors[index] != entries[index].ancestors ||
                std::any_of(ancestors[index].begin(), ancestors[index].end(), has_changed)) {
                entries[index].ancestors = std::move(ancestors[index]);
                forks.push_back(entries[index].summary.id);
            }
        }
        return forks;
    }

    Result<bool> refresh(std::vector<std::string> ids, const OnSummaries& on_progress) {
        std::sort(ids.begin(), ids.end());
        ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
        const std::vector<std::string> stale = context ? stale_among(ids) : std::vector<std::string>();
        if (stale.empty() && new_lineages.empty() && summaries.size() == entries.size()) {
            return false;
        }
        if (!stale.empty()) {
            catalog_unsaved = true;
            RETURN_IF_ERROR(rebuild(stale, on_progress));
        }
        if (!new_lineages.empty()) {
            RETURN_IF_ERROR(rebuild(update_ancestors(), {}));
        }
        summaries = summaries_with({}, {});
        return true;
    }
};

Library::Library(std::unique_ptr<State> state) : state_(std::move(state)) {}
Library::Library(Library&&) noexcept = default;
Library& Library::operator=(Library&&) noexcept = default;
Library::~Library() = default;

Result<Library> Library::open(const Locations& locations) {
    ASSIGN_OR_RETURN(analysis::Prices prices, analysis::Prices::load(locations.config));
    ASSIGN_OR_RETURN(rules::RuleSet rules, rules::RuleSet::load(locations.config));
    auto state = std::make_unique<State>(State{locations, std::move(prices), std::move(rules),
                                               config::salvage_toml(config::main_file_path(locations)).root});
    RETURN_IF_ERROR(state->attach());
    return Library(std::move(state));
}

const Locations& Library::locations() const {
    return state_->locations;
}

const analysis::Prices& Library::prices() const {
    return state_->prices;
}

const rules::RuleSet& Library::rules() const {
    return state_->rules;
}

const store::Store* Library::store() const {
    return state_->store ? &*state_->store : nullptr;
}

const std::vector<Summary>& Library::summaries() const {
    return state_->summaries;
}

Result<bool> Library::refresh(const OnSummaries& on_progress) {
    State& state = *state_;
    RETURN_IF_ERROR(state.attach());
    state.read_catalog_once();
    std::vector<std::string> ids;
    if (state.store) {
        ASSIGN_OR_RETURN(ids, state.store->session_ids());
    }
    for (const CatalogEntry& entry : state.entries) {
        ids.push_back(entry.summary.id);
    }
    auto changed = state.refresh(std::move(ids), on_progress);
    if (changed && state.context && state.catalog_unsaved && steady_now() >= state.next_catalog_write) {
        state.context->cache.write_catalog(state.entries);
        state.catalog_unsaved = false;
        state.next_catalog_write = steady_now() + kBetweenCatalogWrites;
    }
    return changed;
}

Result<bool> Library::refresh_only(std::span<const std::string> ids) {
    RETURN_IF_ERROR(state_->attach());
    state_->read_catalog_once();
    std::vector<std::string> plain(ids.begin(), ids.end());
    std::erase_if(plain, [](const std::string& id) { return !store::is_plain_session_id(id); });
    return state_->refresh(std::move(plain), {});
}

std::vector<Summary> Library::summaries_in(const analysis::Scope& scope) const {
    std::vector<Summary> chosen;
    std::copy_if(summaries().begin(), summaries().end(), std::back_inserter(chosen),
                 [&scope](const Summary& summary) { return scope.includes(summary); });
    return chosen;
}

std::vector<Summary> Library::sessions_within(const std::string& run) const {
    std::vector<Summary> inside;
    std::copy_if(summaries().begin(), summaries().end(), std::back_inserter(inside),
                 [&run](const Summary& summary) { return summary.within_run == run; });
    return inside;
}

Result<Summary> Library::find(std::string_view id) const {
    if (summaries().empty()) {
        return fail(
            "no sessions in {} yet; `aftertrace setup --write` starts recording, and `aftertrace import` brings in "
            "past ones",
            locations().store);
    }
    if (const CatalogEntry* exact = state_->entry_of(id)) {
        return exact->summary;
    }
    if (id == "latest") {
        const std::vector<Summary> inside = sessions_within(summaries().front().id);
        return inside.empty() ? summaries().front() : inside.front();
    }
    constexpr std::size_t kMaxNamed = 5;
    std::vector<std::string> matches;
    for (auto entry = state_->place_of(id); !id.empty() && entry != state_->entries.end() &&
                                            entry->summary.id.starts_with(id) && matches.size() < kMaxNamed;
         ++entry) {
        matches.push_back(entry->summary.id);
    }
    if (matches.size() == 1) {
        return state_->entry_of(matches[0])->summary;
    }
    return matches.empty() ? fail("no session's id begins with \"{}\"; {}", id, advice_on(id, *state_->store))
                           : fail("more than one session's id begins with \"{}\": {}", id, join(matches, ", "));
}

Result<analysis::AnalyzedPtr> Library::analyze(const std::string& id) const {
    if (!state_->context) {
        return Failure(Error{"there is no store", ENOENT});
    }
    return SessionLoader(*state_->context, id).update(state_->entry_of(id));
}

Result<analysis::AnalyzedPtr> Library::follow(const std::string& id, const OnSnapshot& on_progress) {
    RETURN_IF_ERROR(state_->attach());
    if (!state_->context) {
        return analyze(id);
    }
    return state_->followed.try_emplace(id, *state_->context, id)
        .first->second.update(state_->entry_of(id), on_progress);
}

void Library::unfollow(const std::string& id) {
    state_->followed.erase(id);
}

}  // namespace aftertrace::library
