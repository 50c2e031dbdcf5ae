#include "library/library.h"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <iterator>
#include <map>
#include <mutex>
#include <numeric>
#include <set>

#include "base/parallel.h"
#include "base/resources.h"
#include "base/text.h"
#include "config/main_file.h"
#include "config/toml.h"
#include "library/clobbers.h"
#include "library/forks.h"
#include "library/resolutions_view.h"
#include "library/snapshot_contents.h"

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

bool is_newer(const Summary& a, const Summary& b) {
    return std::tie(b.last_activity, a.id) < std::tie(a.last_activity, b.id);
}

std::uint64_t next_generation() {
    static std::atomic<std::uint64_t> last = 0;
    return ++last;
}

}  // namespace

struct Library::State {
    std::shared_ptr<const Settings> settings;
    std::shared_ptr<const LoadContext> context;
    ResolutionsView resolutions;
    std::vector<CatalogEntry> entries;  ///< by id
    std::map<std::string, SessionLoader> followed;
    std::map<std::string, SessionLoader> interrupted;  ///< in the middle of a log, by a cancelled refresh
    std::set<std::string> new_lineages;                ///< of sessions whose forks have yet to be looked for
    Millis new_trails_since = INT64_MAX;  ///< the earliest start of a session whose changes to files are new
    std::uint64_t known_secrets = 0;      ///< their generation at the last refresh
    bool catalog_read = false;
    bool catalog_unsaved = false;
    bool unpublished = true;
    Millis next_catalog_write = 0;

    /// The store may appear, go, or be replaced while a viewer is open.
    Status attach() {
        const Locations& locations = settings->locations;
        if (context && stamp_of(context->store.root().descriptor()).inode == stamp_of(locations.store).inode) {
            return {};
        }
        unpublished = unpublished || context != nullptr;
        followed.clear();
        interrupted.clear();
        entries.clear();
        context.reset();
        catalog_read = false;
        auto opened = store::Store::open(locations.store, IfMissing::Fail);
        if (!opened) {
            return opened.error().code == ENOENT ? Status() : Failure(opened.error());
        }
        context = std::make_shared<const LoadContext>(*std::move(opened), locations, settings->rules, settings->config,
                                                      cache_key(locations));
        unpublished = true;
        return {};
    }

    void read_resolutions() { unpublished = resolutions.update(context.get()) || unpublished; }

    LoadHints hints_for(const std::string& id) const {
        const CatalogEntry* known = entry_of(id);
        LoadHints hints = known == nullptr ? LoadHints() : known->hints;
        hints.reviewed = resolutions.reviewed_in(id);
        return hints;
    }

    void read_catalog_once() {
        if (context && !std::exchange(catalog_read, true)) {
            entries = context->cache.read_catalog();
            unpublished = true;
        }
    }

    const CatalogEntry* entry_of(std::string_view id) const {
        const auto found =
            std::ranges::partition_point(entries, [id](const CatalogEntry& entry) { return entry.summary.id < id; });
        return found != entries.end() && found->summary.id == id ? &*found : nullptr;
    }

    /// A session that is followed must not be loaded a second time.
    SessionLoader& loader_of(const std::string& id, SessionLoader& otherwise) {
        const auto follower = followed.find(id);
        return follower == followed.end() ? otherwise : follower->second;
    }

    /// Nothing for a session that is gone.
    std::optional<CatalogEntry> make_entry(const std::string& id, const SessionLoader& loader,
                                           const Result<analysis::AnalyzedPtr>& analyzed) const {
        const CatalogEntry* known = entry_of(id);
        LoadHints hints = hints_for(id);
        if (!analyzed && (analyzed.error().code == ENOENT || analyzed.error().code == ENOTDIR)) {
            return std::nullopt;
        }
        if (!analyzed) {
            return CatalogEntry{.summary = {.id = id, .problem = analyzed.error().message},
                                .hints = {.sources = context->sources_of(id, "", ""),
                                          .generation = known_secrets,
                                          .reviewed = hints.reviewed}};
        }
        const session::Session& session = (*analyzed)->session;
        hints.sources = loader.sources();
        hints.generation = loader.generation();
        hints.has_pending_records = !session.pending_lines.empty();
        return CatalogEntry{.summary = summary_of(**analyzed, settings->prices),
                            .transcript = session.transcript,
                            .hints = std::move(hints),
                            .lineage = loader.lineage(),
                            .outline = TouchOutline::of(**analyzed),
                            .trail = trail_of(**analyzed),
                            .suspects = known == nullptr ? std::vector<Suspect>() : known->suspects};
    }

    /// By something other than its own files.
    bool is_outdated(const CatalogEntry& entry) const {
        return entry.hints.reviewed != resolutions.reviewed_in(entry.summary.id) ||
               entry.hints.generation != known_secrets;
    }

    bool is_stale(const std::string& id, const Sources& present) const {
        const CatalogEntry* known = entry_of(id);
        return known == nullptr ? present != Sources() : present != known->hints.sources || is_outdated(*known);
    }

    /// Those whose files changed, most recently written first, so that a first look shows what matters soonest.
    std::vector<std::string> stale_among(std::span<const std::string> ids) const {
        std::vector<std::pair<std::int64_t, const std::string*>> changed(ids.size());
        parallel_for(ids.size(), [&](std::size_t index, std::size_t /*worker*/) {
            const CatalogEntry* known = entry_of(ids[index]);
            const Sources sources = known == nullptr
                                        ? context->sources_of(ids[index], "", "")
                                        : context->sources_of(ids[index], known->summary.client, known->transcript);
            if (is_stale(ids[index], sources)) {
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

    SessionLoader take_loader(const std::string& id) {
        auto begun = interrupted.extract(id);
        return begun ? std::move(begun.mapped()) : SessionLoader(*context, id);
    }

    /// What was read before a cancellation is kept, so the next refresh goes on from there.
    Status rebuild(std::vector<std::string> ids, const RefreshWatcher& watcher) {
        std::vector<std::optional<CatalogEntry>> made(ids.size());
        std::vector<bool> finished(ids.size());
        std::mutex mutex;
        std::atomic<bool> cancelled = false;
        Millis next_report = steady_now() + kBeforeFirstReport;
        const auto keep_going = [&](const analysis::AnalyzedPtr& /*so_far*/) {
            if (watcher.keep_going && !watcher.keep_going()) {
                cancelled = true;
            }
            return !cancelled;
        };
        parallel_for(ids.size(), [&](std::size_t index, std::size_t /*worker*/) {
            if (!keep_going(nullptr)) {
                return;
            }
            const std::string& id = ids[index];
            std::unique_lock lock(mutex);
            SessionLoader once = take_loader(id);
            lock.unlock();
            SessionLoader& loader = loader_of(id, once);
            const auto analyzed =
                loader.update(hints_for(id), watcher.keep_going && &loader == &once ? OnPartial(keep_going) : nullptr);
            if (!analyzed && analyzed.error().code == ECANCELED) {
                lock.lock();
                interrupted.emplace(id, std::move(once));
                return;
            }
            auto entry = make_entry(id, loader, analyzed);
            lock.lock();
            made[index] = std::move(entry);
            finished[index] = true;
            if (watcher.on_summaries && steady_now() >= next_report) {
                watcher.on_summaries(summaries_with(ids, made));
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
        std::sort(all.begin(), all.end(), is_newer);
        return all;
    }

    /// Either entry is null where the session was not there.
    void note_what_is_new(const std::string& id, const CatalogEntry* before, const CatalogEntry* after) {
        const bool in_both = before != nullptr && after != nullptr;
        if (!in_both || before->lineage != after->lineage) {
            new_lineages.insert(id);
        }
        for (const CatalogEntry* entry : {before, after}) {
            if (entry != nullptr && !entry->trail.empty() && (!in_both || before->trail != after->trail)) {
                new_trails_since = std::min(new_trails_since, entry->summary.started);
            }
        }
        unpublished = catalog_unsaved = true;
    }

    /// An empty id stands for a session that was not looked at.
    void merge(const std::vector<std::string>& ids, std::vector<std::optional<CatalogEntry>> made) {
        std::vector<bool> replaced(entries.size());
        for (std::size_t index = 0; index < ids.size(); ++index) {
            if (ids[index].empty()) {
                continue;
            }
            const CatalogEntry* known = entry_of(ids[index]);
            note_what_is_new(ids[index], known, made[index] ? &*made[index] : nullptr);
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
            if (ancestors[index] != entries[index].hints.ancestors ||
                std::any_of(ancestors[index].begin(), ancestors[index].end(), has_changed)) {
                entries[index].hints.ancestors = std::move(ancestors[index]);
                forks.push_back(entries[index].summary.id);
            }
        }
        return forks;
    }

    Status refresh(std::vector<std::string> ids, const RefreshWatcher& watcher) {
        read_resolutions();
        if (context) {
            const store::Sweep sweep = store::Sweep::read(context->store.root());
            known_secrets = sweep.generation;
            if (carry_over_clean(entries, *context, sweep)) {
                unpublished = catalog_unsaved = true;
            }
        }
        for (const CatalogEntry& entry : entries) {
            if (is_outdated(entry)) {
                ids.push_back(entry.summary.id);
            }
        }
        std::sort(ids.begin(), ids.end());
        ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
        if (const auto stale = context ? stale_among(ids) : std::vector<std::string>(); !stale.empty()) {
            RETURN_IF_ERROR(rebuild(stale, watcher));
        }
        if (!new_lineages.empty()) {
            RETURN_IF_ERROR(rebuild(update_ancestors(), {}));
        }
        if (const Millis since = std::exchange(new_trails_since, INT64_MAX); since != INT64_MAX && context) {
            const auto load = [this](const std::string& id) {
                SessionLoader once(*context, id);
                return loader_of(id, once).update(hints_for(id)).value_or(nullptr);
            };
            RETURN_IF_ERROR(rebuild(update_clobbers(entries, since, context->store, load), {}));
        }
        return {};
    }

    std::shared_ptr<const SnapshotContents> take_contents() {
        unpublished = false;
        std::vector<std::size_t> newest_first(entries.size());
        std::iota(newest_first.begin(), newest_first.end(), 0);
        std::sort(newest_first.begin(), newest_first.end(),
                  [this](std::size_t a, std::size_t b) { return is_newer(entries[a].summary, entries[b].summary); });
        SnapshotContents contents{next_generation(), settings, context, resolutions.all()};
        contents.summaries.reserve(entries.size());
        contents.by_id.resize(entries.size());
        for (const std::size_t index : newest_first) {
            contents.by_id[index] = {contents.summaries.size(), entries[index].hints, entries[index].outline};
            contents.summaries.push_back(entries[index].summary);
        }
        return std::make_shared<const SnapshotContents>(std::move(contents));
    }
};

Library::Library(std::unique_ptr<State> state) : Snapshot(state->take_contents()), state_(std::move(state)) {}
Library::Library(Library&&) noexcept = default;
Library& Library::operator=(Library&&) noexcept = default;
Library::~Library() = default;

Result<Library> Library::open(const Locations& locations) {
    ASSIGN_OR_RETURN(analysis::Prices prices, analysis::Prices::load(locations.config));
    ASSIGN_OR_RETURN(rules::RuleSet rules, rules::RuleSet::load(locations.config));
    auto state = std::make_unique<State>();
    state->settings = std::make_shared<const Settings>(Settings{
        locations, std::move(prices), std::move(rules), config::salvage_toml(config::main_file_path(locations)).root});
    RETURN_IF_ERROR(state->attach());
    return Library(std::move(state));
}

Result<bool> Library::publish(const Status& refreshed) {
    RETURN_IF_ERROR(refreshed);
    if (!state_->unpublished) {
        return false;
    }
    replace(state_->take_contents());
    return true;
}

Result<bool> Library::refresh(const RefreshWatcher& watcher) {
    State& state = *state_;
    RETURN_IF_ERROR(state.attach());
    state.read_catalog_once();
    std::vector<std::string> ids;
    if (state.context) {
        ASSIGN_OR_RETURN(ids, state.context->store.session_ids());
        std::ranges::copy(store::sessions_with_losses(locations().store), std::back_inserter(ids));
    }
    for (const CatalogEntry& entry : state.entries) {
        ids.push_back(entry.summary.id);
    }
    auto changed = publish(state.refresh(std::move(ids), watcher));
    if (changed) {
        state.interrupted.clear();  // of sessions that have gone since
    }
    if (changed && state.context && state.catalog_unsaved && steady_now() >= state.next_catalog_write) {
        state.context->cache.write_catalog(state.entries, state.known_secrets);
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
    return publish(state_->refresh(std::move(plain), {}));
}

Result<analysis::AnalyzedPtr> Library::follow(const std::string& id, const OnPartial& on_progress) {
    RETURN_IF_ERROR(state_->attach());
    if (!state_->context) {
        return Failure(Error{"there is no store", ENOENT});
    }
    state_->read_resolutions();
    SessionLoader& loader = state_->followed.try_emplace(id, state_->take_loader(id)).first->second;
    return loader.update(state_->hints_for(id), on_progress);
}

void Library::unfollow(const std::string& id) {
    state_->followed.erase(id);
}

}  // namespace aftertrace::library
