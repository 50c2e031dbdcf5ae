#include "importer/import.h"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <list>
#include <map>
#include <mutex>
#include <thread>

#include "base/path.h"
#include "config/main_file.h"
#include "evidence/checkpoint.h"
#include "evidence/scrub.h"
#include "history/reported_files.h"
#include "history/upkeep.h"
#include "importer/finding.h"
#include "importer/folder_survey.h"
#include "importer/import_index.h"
#include "ingest/llmsnitch/sessions.h"
#include "ingest/transcript_copy.h"
#include "library/library.h"
#include "redact/check_config.h"

namespace aftertrace::importer {
namespace {

using record::Source;

/// Everything found for one session. Transcripts go first, because they know more.
struct Job {
    std::string session;
    std::vector<clients::TranscriptFiles> transcripts;
    std::vector<ingest::LlmsnitchSession> llmsnitch;
    std::list<ingest::TranscriptCopy> copies;
    std::string state;        ///< of the transcripts, before they were read
    std::uint64_t bytes = 0;  ///< of the main files
    bool is_unchanged = false;
    bool is_whole = true;  ///< nothing of them was skipped, or left for next time
};

/// Up to this much is held in memory between the two passes, which is enough for a gigabyte of transcripts. The rest
/// is parsed and scanned twice.
constexpr std::int64_t kMaxReadAhead = 120 * 1024 * 1024;

Result<std::vector<std::string>> places_to_look(const Locations& locations, const std::vector<std::string>& paths,
                                                const clients::Client* only) {
    if (paths.empty()) {
        return usual_places(locations, only);
    }
    std::vector<std::string> places;
    for (const std::string& path : paths) {
        if (!stamp_of(path).exists()) {
            return fail_errno("import", path);
        }
        const std::string place = resolve_path(current_directory(), path);
        if (open_regular_file(place) && transcripts_in(place, only).empty()) {
            return fail("cannot import {}: it is not a {}transcript", path,
                        only == nullptr ? "" : fmt::format("{} ", only->profile().name));
        }
        std::ranges::move(narrowed_to_transcripts(place, locations), std::back_inserter(places));
    }
    std::sort(places.begin(), places.end());
    return places;
}

class Importer {
public:
    Importer(const Locations& locations, config::Node config, const Progress& progress, const clients::Client* only)
        : locations_(locations),
          config_(std::move(config)),
          history_(history::Settings::from(config_, locations.home)),
          reported_(history_),
          progress_(progress),
          only_(only) {}

    Result<ImportReport> run(const std::vector<std::string>& places) && {
        ASSIGN_OR_RETURN(store::Writer writer, store::Writer::open(locations_, config_));
        find_jobs(places, writer);
        ImportIndex index(writer.store());
        drop_unchanged_jobs(index);
        put_largest_first();
        // All secrets are learnt before any record is written, so the order of the files makes no difference.
        RETURN_IF_ERROR(for_each_job([&](Job& job, store::Writer& own) { return learn(job, own, writer.store()); }));
        // Now, because the records to come need no look.
        (void)evidence::scrub_store_if_due(locations_, config_);
        const auto signer = evidence::Checkpointer::open(writer.store(), config_);
        RETURN_IF_ERROR(for_each_job([&](Job& job, store::Writer& own) { return write(job, own, signer); }));
        for (const Job& job : jobs_) {
            if (job.is_whole && !cancelled_) {
                index.note_imported(job.session, job.state);
            }
        }
        index.save();
        if (const auto blobs = history::Blobs::open(writer.store(), IfMissing::Fail)) {
            (void)history::keep_under_cap(*blobs, history_);
        }
        if (signer) {
            signer->sign_interrupted_imports();
        }
        // With the signer down the import still stands, and readers hide what is left.
        for (std::string& problem :
             evidence::scrub_store_if_due(locations_, config_).value_or(evidence::ScrubReport()).problems) {
            report_.problems.push_back(std::move(problem));
        }
        if (report_.sessions_changed > 0) {
            const std::jthread syncing([&writer] { writer.store().sync_everything(); });
            // The logs are still in memory, so now is the cheapest time to build the readers' caches.
            if (auto library = library::Library::open(locations_); library && !cancelled_) {
                (void)library->refresh();
            }
        }
        std::sort(report_.problems.begin(), report_.problems.end());
        report_.cancelled = cancelled_;
        return std::move(report_);
    }

private:
    void find_jobs(std::vector<std::string> places, store::Writer& writer) {
        for (const std::string& place : std::vector(places)) {
            const FolderSurvey survey = survey_folder(place);
            places.insert(places.end(), survey.linked.begin(), survey.linked.end());
            report_.problems.insert(report_.problems.end(), survey.problems.begin(), survey.problems.end());
        }
        std::map<std::string, Job> found;
        for (const std::string& place : places) {
            for (clients::TranscriptFiles& files : transcripts_in(place, only_)) {
                found[writer.session_id_for(files.session)].transcripts.push_back(std::move(files));
            }
            for (ingest::LlmsnitchSession& theirs : ingest::find_llmsnitch_sessions(place)) {
                found[writer.session_id_for(theirs.session)].llmsnitch.push_back(std::move(theirs));
            }
        }
        report_.sessions_found = found.size();
        for (auto& [session, job] : found) {
            job.session = session;
            if (writer.store().was_pruned(session)) {
                ++report_.sessions_pruned;
            } else {
                jobs_.push_back(std::move(job));
            }
        }
    }

    void drop_unchanged_jobs(const ImportIndex& index) {
        parallel_for(jobs_.size(), [&](std::size_t number, std::size_t /*worker*/) {
            Job& job = jobs_[number];
            job.state = ImportIndex::state_of(job.transcripts);
            job.is_unchanged = job.llmsnitch.empty() && index.is_up_to_date(job.session, job.state);
        });
        std::erase_if(jobs_, [](const Job& job) { return job.is_unchanged; });
    }

    /// So that no core is left to finish a long one alone.
    void put_largest_first() {
        for (Job& job : jobs_) {
            for (const clients::TranscriptFiles& files : job.transcripts) {
                job.bytes += stamp_of(files.main).size;
            }
        }
        std::ranges::stable_sort(jobs_, std::greater(), &Job::bytes);
    }

    Status for_each_job(const std::function<Status(Job&, store::Writer&)>& work) {
        std::vector<store::Writer> writers;
        while (writers.size() < std::min(worker_count(), jobs_.size())) {
            ASSIGN_OR_RETURN(store::Writer writer, store::Writer::open(locations_, config_));
            writers.push_back(std::move(writer));
        }
        parallel_for(jobs_.size(), [&](std::size_t index, std::size_t worker) {
            if (cancelled_) {
                return;
            }
            const Status done = work(jobs_[index], writers[worker]);
            const std::lock_guard lock(mutex_);
            if (!done) {
                jobs_[index].is_whole = false;
                report_.problems.push_back(fmt::format("session {}: {}", jobs_[index].session, done.error().message));
            }
            if (progress_ && !cancelled_) {
                cancelled_ = !progress_(++steps_done_, 2 * jobs_.size());
            }
        });
        for (store::Writer& writer : writers) {
            RETURN_IF_ERROR(writer.save_learnt());
        }
        return {};
    }

    Status learn(Job& job, store::Writer& writer, const store::Store& store) {
        for (const clients::TranscriptFiles& files : job.transcripts) {
            if (const auto main = open_regular_file(files.main); !main && main.error().code != ENOENT) {
                return Failure(main.error());
            }
            job.copies.emplace_back(store, job.session, files, Source::Import).read_ahead(writer, room_);
        }
        for (const ingest::LlmsnitchSession& theirs : job.llmsnitch) {
            ingest::LlmsnitchRecords added = ingest::read_llmsnitch(theirs, store, job.session);
            for (record::Draft& draft : added.drafts) {
                writer.learn(std::move(draft));
            }
        }
        return {};
    }

    Status write(Job& job, store::Writer& writer, const Result<evidence::Checkpointer>& signer) {
        const FileStamp before = writer.store().log_stamp(job.session);
        const auto trim = [&](record::Draft& draft) { reported_.move_to_history(draft, writer); };
        for (ingest::TranscriptCopy& copy : std::exchange(job.copies, {})) {
            ASSIGN_OR_RETURN(const ingest::Copied copied, copy.write(writer, kHour, trim));
            count(copied);
            job.is_whole = job.is_whole && copied.bad_lines == 0 && copied.unreadable_files.empty();
        }
        for (const ingest::LlmsnitchSession& theirs : job.llmsnitch) {
            ingest::LlmsnitchRecords added = ingest::read_llmsnitch(theirs, writer.store(), job.session);
            count({added.drafts.size(), added.bad_lines});
            if (!added.drafts.empty()) {
                RETURN_IF_ERROR(writer.append(job.session, writer.prepare(std::move(added.drafts))));
            }
        }
        if (writer.store().log_stamp(job.session) != before) {
            // With the signer down the import still stands, and `verify` reports the unsigned stretch.
            (void)signer.and_then(
                [&job](const auto& opened) { return opened.sign(job.session, Durability::Buffered); });
            const std::lock_guard lock(mutex_);
            ++report_.sessions_changed;
        }
        return {};
    }

    void count(const ingest::Copied& copied) {
        const std::lock_guard lock(mutex_);
        report_.records += copied.records;
        report_.bad_lines += copied.bad_lines;
        for (const std::string& path : copied.unreadable_files) {
            report_.problems.push_back(fmt::format("{}: none of its lines can be read", path));
        }
    }

    const Locations& locations_;
    config::Node config_;
    history::Settings history_;
    history::ReportedFiles reported_;
    const Progress& progress_;
    const clients::Client* only_;
    std::vector<Job> jobs_;
    std::mutex mutex_;
    std::size_t steps_done_ = 0;
    std::atomic<std::int64_t> room_ = kMaxReadAhead;
    std::atomic<bool> cancelled_ = false;
    ImportReport report_;
};

}  // namespace

std::vector<std::string> usual_places(const Locations& locations, const clients::Client* only) {
    std::vector<std::string> places;
    for (const clients::Client* client : clients::all_clients()) {
        if (only == nullptr || only == client) {
            std::ranges::move(transcript_folders(*client, clients::folder_of(*client, locations)),
                              std::back_inserter(places));
        }
    }
    // llmsnitch recorded only the default client.
    if (only == nullptr || only == &clients::default_client()) {
        places.push_back(locations.home + "/.llmsnitch");
    }
    return places;
}

Result<ImportReport> import_history(const Locations& locations, const std::vector<std::string>& paths,
                                    const Progress& progress, const clients::Client* only) {
    ASSIGN_OR_RETURN(const auto places, places_to_look(locations, paths, only));
    // Unlike the hook, an import can refuse a broken config, and so never runs without the user's own patterns.
    ASSIGN_OR_RETURN(config::Node config, config::load_main_file(locations));
    RETURN_IF_ERROR(redact::check_config(config));
    return Importer(locations, std::move(config), progress, only).run(places);
}

}  // namespace aftertrace::importer
