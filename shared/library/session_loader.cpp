#include "library/session_loader.h"

#include <algorithm>
#include <cerrno>

#include "analysis/findings.h"
#include "library/clobbers.h"
#include "library/forks.h"
#include "library/last_test.h"
#include "store/log_tail.h"
#include "store/sweep.h"

namespace aftertrace::library {
namespace {

using record::Kind;

/// A log this long has a cache that takes a noticeable time to read, so its first rows are shown before that.
constexpr std::uint64_t kLongLog = 64 * 1024 * 1024;
/// A log this short is folded in about a millisecond, which is not worth a file.
constexpr std::uint64_t kShortLog = 128 * 1024;
constexpr Millis kBetweenSnapshots = 250;

/// Whether the draft still adds something, once what the session has from its hooks is taken out.
bool trim_to_new(record::Draft& draft, const session::Session& session) {
    const session::Index known = draft.head.call.empty() ? session::kNone : find_call(session, draft.head.call);
    if (known == session::kNone) {
        return true;
    }
    if (session.calls[known].result.exists()) {
        draft.body.take("output");
    }
    return draft.head.kind != Kind::Call || !session.calls[known].input.exists();
}

/// Whether what was folded still holds for this log and this generation of secrets, which it then takes on.
bool can_go_on(FoldedLog& folded, int log, std::uint64_t generation, SecretMask& mask) {
    if (!continues(folded, log) ||
        (folded.generation != generation && (!folded.session().pending_lines.empty() || !mask.leaves_alone(log)))) {
        return false;
    }
    folded.generation = generation;
    return true;
}

void mark_reviewed(analysis::AnalyzedSession& analyzed, const std::vector<std::string>& reviewed) {
    for (std::size_t index = 0; !reviewed.empty() && index < analyzed.findings.size(); ++index) {
        if (std::ranges::binary_search(reviewed, finding_id(analyzed, analyzed.findings[index]))) {
            analyzed.findings.edit(index).status = analysis::FindingStatus::Reviewed;
        }
    }
}

}  // namespace

Sources LoadContext::sources_of(const std::string& session, std::string_view client,
                                const std::string& transcript) const {
    Sources sources{.log = store.log_stamp(session),
                    .transcript = transcript.empty() ? FileStamp() : stamp_of(transcript),
                    .losses = store::noted_losses(locations.store, session)};
    if (sources.transcript.exists()) {
        for (const std::string& file : clients::client_named(client).agent_files(transcript)) {
            const FileStamp stamp = stamp_of(file);
            sources.agent_transcripts.size += stamp.size;
            sources.agent_transcripts.changed_ns = std::max(sources.agent_transcripts.changed_ns, stamp.changed_ns);
        }
    }
    return sources;
}

Sources SessionLoader::present_sources() const {
    const session::Session& session = folded_->analyzer.analyzed.session;
    return context_->sources_of(id_, session.client, session.transcript);
}

Result<analysis::AnalyzedPtr> SessionLoader::update(const LoadHints& hints, const OnPartial& on_progress) {
    const store::Sweep sweep = store::Sweep::read(context_->store.root());
    if (analyzed_ && hints.means_the_same(hints_) && present_sources() == sources_ &&
        generation() == sweep.generation) {
        return analyzed_;
    }
    analyzed_.reset();
    hints_ = hints;
    const bool found_clean = hints.generation == sweep.generation && !hints.has_pending_records &&
                             hints.sources.log == context_->store.log_stamp(id_);
    SecretMask mask(context_->locations, context_->config, found_clean || sweep.has_cleaned(id_));
    RETURN_IF_ERROR(read_log(sweep.generation, mask, on_progress));
    sources_ = present_sources();
    sources_.log = folded_->stamp;
    const bool nothing_newer = hints.sources == sources_ && !hints.has_pending_records;
    if (!nothing_newer && !folded_->analyzer.analyzed.session.transcript.empty()) {
        read_transcript();
    }
    analyzed_ = present();
    return analyzed_;
}

Status SessionLoader::read_log(std::uint64_t generation, SecretMask& mask, const OnPartial& on_progress) {
    const auto log = context_->store.open_log(id_);
    if (!log && log.error().code == ENOENT && store::noted_losses(context_->locations.store, id_).events > 0) {
        folded_ = start_folding(id_, context_->locations, generation);
        return {};
    }
    RETURN_IF_ERROR(log);
    if (!folded_ || !can_go_on(*folded_, log->get(), generation, mask)) {
        RETURN_IF_ERROR(begin_log(log->get(), generation, mask, on_progress));
    }
    RETURN_IF_ERROR(fold_with_progress(log->get(), mask, on_progress, false));
    RETURN_IF_ERROR(fold_again_if_moved(log->get(), generation, mask, on_progress));
    // Now, before any transcript line is mixed in; and only when it saves more than it costs.
    if (const auto cached = std::exchange(cached_offset_, std::nullopt);
        cached && folded_->offset - *cached > std::max(*cached / 32, kShortLog)) {
        context_->cache.write_log(id_, *folded_);
    }
    return {};
}

Status SessionLoader::begin_log(int log, std::uint64_t generation, SecretMask& mask, const OnPartial& on_progress) {
    transcript_.reset();
    folded_ = start_folding(id_, context_->locations, generation);
    folded_->pruned = store::chain_origin(context_->store, id_).seq;
    if (on_progress && stamp_of(log).size > kLongLog) {
        if (Status begun = fold_with_progress(log, mask, on_progress, true); !begun) {
            folded_.reset();  // or the next update would go on without the cache
            return begun;
        }
    }
    cached_offset_ = 0;
    if (auto cached = context_->cache.read_log(id_); cached && can_go_on(*cached, log, generation, mask)) {
        cached_offset_ = cached->offset;
        folded_ = std::move(cached);
    }
    return {};
}

Status SessionLoader::fold_again_if_moved(int log, std::uint64_t generation, SecretMask& mask,
                                          const OnPartial& on_progress) {
    if (!folded_->analyzer.roots_moved) {
        return {};
    }
    effects::Roots roots = folded_->analyzer.analyzed.roots;
    const std::uint64_t pruned = folded_->pruned;
    transcript_.reset();
    folded_ = start_folding(id_, context_->locations, generation);
    folded_->pruned = pruned;
    folded_->analyzer.reader_roots = std::exchange(folded_->analyzer.analyzed.roots, std::move(roots));
    folded_->analyzer.roots_known = true;
    Status folded = fold_with_progress(log, mask, on_progress, false);
    folded_->analyzer.roots_known = false;
    return folded;
}

Status SessionLoader::fold_with_progress(int log, SecretMask& mask, const OnPartial& on_progress,
                                         bool first_rows_only) {
    Millis next_snapshot = folded_->offset == 0 ? 0 : steady_now() + kBetweenSnapshots;
    bool cancelled = false;
    const auto keep_going = [&] {
        if (on_progress && steady_now() >= next_snapshot) {
            cancelled = !on_progress(std::make_shared<const analysis::AnalyzedSession>(folded_->analyzer.analyzed));
            next_snapshot = steady_now() + kBetweenSnapshots;
        }
        return !cancelled && !first_rows_only;
    };
    RETURN_IF_ERROR(fold_rest(*folded_, log, context_->rules, mask, keep_going));
    return cancelled ? Failure(Error{"cancelled", ECANCELED}) : Status();
}

void SessionLoader::read_transcript() {
    session::Session& session = folded_->session();
    if (!transcript_) {
        transcript_.emplace(context_->store, id_,
                            clients::TranscriptFiles{&clients::client_named(session.client), id_, session.transcript},
                            record::Source::Transcript);
    }
    auto batch = transcript_->next_batch();
    if (!batch) {
        return;
    }
    auto redacting = store::Writer::open_read_only(context_->locations, context_->config);
    for (; batch && redacting; batch = transcript_->next_batch()) {
        if (!batch->empty()) {
            batch->push_back(transcript_->cursor());
        }
        for (record::Draft& draft : *batch) {
            if (!trim_to_new(draft, session)) {
                continue;
            }
            std::string line;
            record::ChainHead unchained;
            redacting->prepare(std::move(draft)).append_line(line, unchained);
            line.pop_back();
            if (const auto record = record::parse_record(line)) {
                analyze_record(folded_->analyzer, context_->rules, *record, keep_in_memory(session, std::move(line)));
            }
        }
    }
}

/// Adds what may not hold next time, so it goes into a copy.
analysis::AnalyzedPtr SessionLoader::present() const {
    analysis::SessionAnalyzer shown = folded_->analyzer;
    session::Session& session = shown.analyzed.session;
    shown.analyzed.damaged_lines += folded_->after_bad_line || folded_->tail_is_damaged ? 1U : 0U;
    if (folded_->torn_tail > 0) {
        add_gap(shown, context_->rules, session.last_activity,
                json::Object{{"reason", "torn_line"}, {"bytes", folded_->torn_tail}});
    }
    if (sources_.losses.events > 0) {
        add_gap(shown, context_->rules, sources_.losses.last,
                json::Object{{"reason", "lost_events"}, {"events", sources_.losses.events}});
    }
    std::vector<analysis::AnalyzedPtr> ancestors;
    for (const std::string& id : hints_.ancestors) {
        if (const auto ancestor = SessionLoader(*context_, id).update({})) {
            ancestors.push_back(*ancestor);
        }
    }
    inherit(session, ancestors);
    finish(session);
    if (const auto bodies = Bodies::open(context_->store, session)) {
        judge_last_test(shown.analyzed, *bodies, context_->rules);
    }
    add_clobbers(shown.analyzed, hints_.clobbers, context_->rules);
    mark_reviewed(shown.analyzed, hints_.reviewed);
    return std::make_shared<const analysis::AnalyzedSession>(std::move(shown.analyzed));
}

Lineage SessionLoader::lineage() const {
    return lineage_of(folded_->session());
}

}  // namespace aftertrace::library
