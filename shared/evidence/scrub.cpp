#include "evidence/scrub.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <limits>
#include <mutex>
#include <set>

#include "base/lines.h"
#include "base/parallel.h"
#include "evidence/session_scrub.h"
#include "evidence/signer_client.h"
#include "history/upkeep.h"
#include "record/record.h"
#include "record/scrub.h"
#include "store/sweep.h"
#include "store/writer.h"

namespace aftertrace::evidence {
namespace {

/// For looking at other sessions at a turn's end. One that needs a scrub is then finished, however long it is.
constexpr Millis kSlice = 25;
constexpr Millis kBetweenRetries = 10 * kMinute;
constexpr Millis kNoDeadline = std::numeric_limits<Millis>::max();

/// In a session's folder: what was known, and who signed, when one of its own turns last found it clean. The sweep
/// cannot stand in for this, since it may pass a session just before a record that was redacted earlier arrives.
constexpr const char* kScrubbedFile = "scrubbed";

/// Starts the sweep's name for a file of the history. It sorts after every session's id.
constexpr char kBlobPrefix = '~';

/// The sessions of the store and of the signer, sorted, and then the files of the history.
Result<std::vector<std::string>> names_to_sweep(const Checkpointer& checkpointer) {
    ASSIGN_OR_RETURN(std::vector<std::string> found, checkpointer.store().session_ids());
    if (checkpointer.signer()) {
        ASSIGN_OR_RETURN(const auto copies, SignerClient(*checkpointer.signer(), geteuid()).sessions());
        found.insert(found.end(), copies.begin(), copies.end());
    }
    std::sort(found.begin(), found.end());
    found.erase(std::unique(found.begin(), found.end()), found.end());
    ASSIGN_OR_RETURN(const auto blobs, history::blob_names(checkpointer.store()));
    for (const std::string& blob : blobs) {
        found.push_back(kBlobPrefix + blob);
    }
    return found;
}

Status scrub_blobs_of(const store::Store& store, const std::string& session, redact::Redactor& redactor) {
    std::set<std::string> blobs;
    ASSIGN_OR_RETURN(const Fd log, store.open_log(session));
    RETURN_IF_ERROR(for_each_line(log.get(), 0, [&blobs](std::string_view line, std::uint64_t) {
        if (record::peek_head(line, "kind") == name_of(record::Kind::Changes)) {
            const auto named = history::blobs_of(record::parse_record(line).value_or(record::Record()).body);
            blobs.insert(named.begin(), named.end());
        }
        return true;
    }));
    for (const std::string& blob : blobs) {
        if (const auto scrubbed = history::scrub_blob(store, redactor, blob);
            !scrubbed && scrubbed.error().code != ENOENT) {
            return Failure(scrubbed.error());
        }
    }
    return {};
}

/// Deletes the files outside the sessions that nothing needs and that hold a secret: the catalog, which also quotes
/// transcript lines that were never in a log, and the request of a held call whose hook was killed.
void remove_tainted_files(const store::Store& store, redact::Redactor& redactor) {
    const auto remove_if_tainted = [&redactor](const Directory& folder, const std::string& name) {
        const auto file = folder.open_file(name, O_RDONLY);
        if (file && record::scrub_text(read_all(file->get()).value_or(""), redactor) &&
            FileLock::acquire(file->get(), 0)) {
            (void)folder.remove(name);
        }
    };
    if (const auto cache = store.root().child(store::kCacheFolder, IfMissing::Fail)) {
        remove_if_tainted(*cache, store::kCatalogFile);
    }
    if (const auto held = store.root().child(store::kHeldFolder, IfMissing::Fail)) {
        for (const std::string& name : held->list().value_or(std::vector<std::string>())) {
            remove_if_tainted(*held, name);
        }
    }
}

/// One turn's share of the scrubbing.
class Slice {
public:
    Slice(const Checkpointer& checkpointer, redact::Redactor& redactor, store::Sweep sweep)
        : checkpointer_(checkpointer), redactor_(redactor), sweep_(std::move(sweep)) {}

    Status scrub_own(const std::string& session) {
        RETURN_IF_ERROR(look_and_scrub(session, 0, kNoDeadline));
        clean_ = session;
        return scrub_blobs_of(checkpointer_.store(), session, redactor_);
    }

    Status sweep_on() {
        if (sweep_.done) {
            retry(steady_now() + kSlice);
        } else {
            ASSIGN_OR_RETURN(const auto all, names_to_sweep(checkpointer_));
            const Millis deadline = steady_now() + kSlice;
            while (step(all, deadline) && steady_now() < deadline) {
            }
        }
        if (sweep_.done) {
            remove_tainted_files(checkpointer_.store(), redactor_);
        }
        return sweep_.write(checkpointer_.store().root());
    }

    /// In the place of sweep_on().
    Status note_hidden() const { return hides_more_ ? sweep_.write(checkpointer_.store().root()) : Status(); }

private:
    /// Returns where it stopped, if time ran out.
    Result<std::optional<std::uint64_t>> look_and_scrub(const std::string& name, std::uint64_t offset,
                                                        Millis deadline) {
        if (name == clean_) {
            return std::nullopt;
        }
        if (name.starts_with(kBlobPrefix)) {
            RETURN_IF_ERROR(history::scrub_blob(checkpointer_.store(), redactor_, name.substr(1)));
            return std::nullopt;
        }
        ASSIGN_OR_RETURN(const Look look, look_for_secrets(checkpointer_, name, redactor_, offset, deadline));
        ScrubbedSession scrubbed;
        if (look.needs_scrub) {
            ASSIGN_OR_RETURN(scrubbed, scrub_session(checkpointer_, name, redactor_));
        }
        if (look.keeps_secrets || scrubbed.keeps_secrets) {
            hides_more_ |= sweep_.hidden.insert(name).second;
        }
        return look.stopped_at;
    }

    /// Returns whether there is more to do.
    bool step(const std::vector<std::string>& all, Millis deadline) {
        const auto name = std::lower_bound(all.begin(), all.end(), sweep_.next);
        if (name == all.end() || (!sweep_.wraps && !sweep_.stop.empty() && *name >= sweep_.stop)) {
            sweep_.done = !std::exchange(sweep_.wraps, false);
            sweep_.next.clear();
            sweep_.offset = 0;
            return !sweep_.done;
        }
        const auto stopped_at = look_and_scrub(*name, *name == sweep_.next ? sweep_.offset : 0, deadline);
        if (!stopped_at) {
            sweep_.left.push_back(*name);
        }
        sweep_.offset = stopped_at.value_or(std::nullopt).value_or(0);
        // No name holds a space, so the second sorts between this name and the next.
        sweep_.next = sweep_.offset > 0 ? *name : *name + " ";
        return true;
    }

    void retry(Millis deadline) {
        std::vector<std::string> failed;
        while (!sweep_.left.empty() && steady_now() < deadline) {
            if (!look_and_scrub(sweep_.left.front(), 0, kNoDeadline)) {
                failed.push_back(sweep_.left.front());
            }
            sweep_.left.erase(sweep_.left.begin());
        }
        sweep_.left.insert(sweep_.left.end(), failed.begin(), failed.end());
        sweep_.retry_at = failed.empty() ? 0 : now() + kBetweenRetries;
    }

    const Checkpointer& checkpointer_;
    redact::Redactor& redactor_;
    store::Sweep sweep_;
    std::string clean_;
    bool hides_more_ = false;
};

Result<ScrubReport> scrub_all(const store::Store& store, const Locations& locations, const config::Node& config) {
    RETURN_IF_ERROR(store.require_ownership());
    store::Sweep sweep{.generation = store::Sweep::read(store.root()).generation};
    ScrubReport report;
    if (sweep.generation == 0) {
        return report;
    }
    ASSIGN_OR_RETURN(const Checkpointer checkpointer, Checkpointer::open(store, config));
    ASSIGN_OR_RETURN(const auto all, names_to_sweep(checkpointer));
    std::vector<store::Writer> readers;
    while (readers.size() < worker_count()) {
        ASSIGN_OR_RETURN(store::Writer reader, store::Writer::open_read_only(locations, config));
        readers.push_back(std::move(reader));
    }
    const auto note_failure = [&](const std::string& name, const Error& error) {
        sweep.left.push_back(name);
        const std::string_view what = name.starts_with(kBlobPrefix) ? "a file of the history" : std::string_view(name);
        report.problems.push_back(fmt::format("cannot scrub {}: {}", what, error.message));
    };
    const auto blobs = std::lower_bound(all.begin(), all.end(), std::string(1, kBlobPrefix));
    std::mutex mutex;
    parallel_for(static_cast<std::size_t>(blobs - all.begin()), [&](std::size_t index, std::size_t worker) {
        const auto changed = scrub_session(checkpointer, all[index], readers[worker].redactor());
        const std::lock_guard lock(mutex);
        if (!changed) {
            note_failure(all[index], changed.error());
            return;
        }
        report.sessions += changed->records > 0 ? 1U : 0U;
        report.records += changed->records;
        if (changed->keeps_secrets) {
            sweep.hidden.insert(all[index]);
        }
    });
    // One at a time, since a file can be stored as its difference from another.
    for (auto name = blobs; name != all.end(); ++name) {
        const auto changed = history::scrub_blob(store, readers.front().redactor(), name->substr(1));
        if (!changed) {
            note_failure(*name, changed.error());
        } else if (*changed) {
            report.files += 1;
        }
    }
    remove_tainted_files(store, readers.front().redactor());
    report.hidden.assign(sweep.hidden.begin(), sweep.hidden.end());
    std::sort(report.problems.begin(), report.problems.end());
    // If this fails, later turns only look again.
    (void)sweep.write(store.root());
    return report;
}

}  // namespace

Result<ScrubReport> scrub_store(const Locations& locations, const config::Node& config) {
    const auto store = store::Store::open(locations.store, IfMissing::Fail);
    if (!store && store.error().code == ENOENT) {
        return ScrubReport{};
    }
    RETURN_IF_ERROR(store);
    return scrub_all(*store, locations, config);
}

Result<ScrubReport> scrub_store_if_due(const Locations& locations, const config::Node& config) {
    ASSIGN_OR_RETURN(const store::Store store, store::Store::open(locations.store, IfMissing::Fail));
    const store::Sweep sweep = store::Sweep::read(store.root());
    return sweep.done && sweep.left.empty() ? ScrubReport{} : scrub_all(store, locations, config);
}

Status scrub_after_turn(const Checkpointer& checkpointer, const Locations& locations, const config::Node& config,
                        const std::string& session) {
    store::Sweep sweep = store::Sweep::read(checkpointer.store().root());
    if (sweep.generation == 0) {
        return {};
    }
    ASSIGN_OR_RETURN(const Directory folder, checkpointer.store().session_folder(session, IfMissing::Fail));
    const std::string mark =
        fmt::format("{} {}\n", sweep.generation, name_of(checkpointer.signer() ? Mode::System : Mode::Dev));
    const bool own_is_due = folder.read(kScrubbedFile).value_or("") != mark;
    const bool sweep_is_due = !sweep.done || (!sweep.left.empty() && sweep.retry_at <= now());
    if (!own_is_due && !sweep_is_due) {
        return {};
    }
    // Opened after the generation was read, so it knows all that the generation stands for.
    ASSIGN_OR_RETURN(store::Writer reader, store::Writer::open_read_only(locations, config));
    Slice slice(checkpointer, reader.redactor(), std::move(sweep));
    if (own_is_due && slice.scrub_own(session)) {
        (void)folder.replace(kScrubbedFile, mark, Durability::Buffered);
    }
    return sweep_is_due ? slice.sweep_on() : slice.note_hidden();
}

}  // namespace aftertrace::evidence
