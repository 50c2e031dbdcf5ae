#include "library/session_loader.h"

#include <algorithm>
#include <cerrno>

#include "library/forks.h"

namespace aftertrace::library {
namespace {

using record::Kind;

/// A log this long has a cache that takes a noticeable time to read, so its first rows are shown before that.
constexpr std::uint64_t kLongLog = 64 * 1024 * 1024;
/// A log this short is folded in less time than it takes to make a file.
constexpr std::uint64_t kShortLog = 32 * 1024;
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

}  // namespace

Sources LoadContext::sources_of(const std::string& session, const std::string& transcript) const {
    return {store.log_stamp(session), transcript.empty() ? FileStamp{} : stamp_of(transcript),
            store::noted_losses(locations.store, session)};
}

Result<analysis::AnalyzedPtr> SessionLoader::update(const CatalogEntry* known, const Library::OnSnapshot& on_progress) {
    std::vector<std::string> ancestors = known == nullptr ? std::vector<std::string>() : known->ancestors;
    if (analyzed_ && ancestors == ancestors_ && context_->sources_of(id_, analyzed_->session.transcript) == sources_) {
        return analyzed_;
    }
    analyzed_.reset();
    ancestors_ = std::move(ancestors);
    RETURN_IF_ERROR(read_log(on_progress));
    sources_ = context_->sources_of(id_, folded_->session().transcript);
    sources_.log = folded_->stamp;
    const bool nothing_newer = known != nullptr && known->sources == sources_ && known->summary.pending_records == 0;
    if (!nothing_newer && !folded_->session().transcript.empty()) {
        read_transcript();
    }
    analyzed_ = present();
    return analyzed_;
}

Status SessionLoader::read_log(const Library::OnSnapshot& on_progress) {
    const auto log = context_->store.open_log(id_);
    if (!log && log.error().code == ENOENT && store::noted_losses(context_->locations.store, id_).events > 0) {
        folded_ = start_folding(id_, context_->locations);
        return {};
    }
    RETURN_IF_ERROR(log);
    if (folded_ && continues(*folded_, log->get())) {
        return fold_with_progress(log->get(), on_progress, false);
    }
    transcript_.reset();
    folded_ = start_folding(id_, context_->locations);
    if (on_progress && stamp_of(log->get()).size > kLongLog) {
        RETURN_IF_ERROR(fold_with_progress(log->get(), on_progress, true));
    }
    std::uint64_t cached_offset = 0;
    if (auto cached = context_->cache.read_log(id_); cached && continues(*cached, log->get())) {
        cached_offset = cached->offset;
        folded_ = std::move(cached);
    }
    RETURN_IF_ERROR(fold_with_progress(log->get(), on_progress, false));
    // Now, before any transcript line is mixed in; and only when it saves more than it costs.
    if (folded_->offset - cached_offset > std::max(cached_offset / 32, kShortLog)) {
        context_->cache.write_log(id_, *folded_);
    }
    return {};
}

Status SessionLoader::fold_with_progress(int log, const Library::OnSnapshot& on_progress, bool first_rows_only) {
    Millis next_snapshot = folded_->offset == 0 ? 0 : steady_now() + kBetweenSnapshots;
    bool cancelled = false;
    const auto keep_going = [&] {
        if (on_progress && steady_now() >= next_snapshot) {
            cancelled = !on_progress(std::make_shared<const analysis::AnalyzedSession>(folded_->analyzer.analyzed));
            next_snapshot = steady_now() + kBetweenSnapshots;
        }
        return !cancelled && !first_rows_only;
    };
    RETURN_IF_ERROR(fold_rest(*folded_, log, context_->rules, keep_going));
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
                const session::RecordRef where{session.pending_lines.size(), static_cast<std::uint32_t>(line.size()),
                                               true};
                session.pending_lines.push_back(std::move(line));
                analyze_record(folded_->analyzer, context_->rules, *record, where);
            }
        }
    }
}

/// Adds what may not hold next time, so it goes into a copy.
analysis::AnalyzedPtr SessionLoader::present() const {
    analysis::SessionAnalyzer shown = folded_->analyzer;
    session::Session& session = shown.analyzed.session;
    if (folded_->torn_tail > 0) {
        add_gap(shown, context_->rules, session.last_activity,
                json::Object{{"reason", "torn_line"}, {"bytes", folded_->torn_tail}});
    }
    if (sources_.losses.events > 0) {
        add_gap(shown, context_->rules, sources_.losses.last,
                json::Object{{"reason", "lost_events"}, {"events", sources_.losses.events}});
    }
    for (const std::string& id : ancestors_) {
        if (const auto ancestor = SessionLoader(*context_, id).update(nullptr)) {
            inherit(session, (*ancestor)->session);
        }
    }
    mark_inherited(session);
    return std::make_shared<const analysis::AnalyzedSession>(std::move(shown.analyzed));
}

Lineage SessionLoader::lineage() const {
    return lineage_of(folded_->session());
}

}  // namespace aftertrace::library
