#include "store/writer.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "base/text.h"
#include "store/draft_redactor.h"
#include "store/locked_log.h"
#include "store/log_tail.h"
#include "store/losses.h"
#include "store/resolutions.h"

namespace aftertrace::store {
namespace {

/// Appends take microseconds, so only a stopped process holds the lock this long.
constexpr Millis kLockTimeout = 3 * kSecond;
constexpr std::size_t kRoomForHeadAndHashes = 512;

}  // namespace

struct Writer::State {
    State(Store opened, const Result<crypto::Key>& stored_key, const Locations& locations, const config::Node& config,
          bool may_write)
        : store(std::move(opened)),
          // With no key at all, recording goes on as in a new store: the patterns apply, but sightings do not link.
          key(stored_key ? *stored_key : crypto::random_bytes<sizeof(crypto::Key)>()),
          memory(stored_key ? Status() : Failure(stored_key.error())),
          redactor(key, stored_key ? &store.root() : nullptr, config),
          drafts(store.root(), redactor, locations),
          writable(may_write) {
        redactor.leave_alone([this, config] { return not_secrets(store.root(), config); });
    }

    void add_gap(std::string& lines, record::ChainHead& chain, record::Source source, Millis time, json::Value body) {
        const record::Head head{.kind = record::Kind::Gap, .source = source, .time = time};
        record::Entry(head, redactor.redact(std::move(body)), redactor).append_line(lines, chain);
    }

    Result<record::ChainHead> append(const std::string& session, std::span<const record::Entry> entries,
                                     Durability durability) {
        ASSIGN_OR_RETURN(const record::ChainHead chain, append_locked(session, entries));
        // Outside the lock, so that other writers do not wait for the disk.
        if (durability == Durability::Synced) {
            store.sync(session);
        }
        return chain;
    }

    Result<record::ChainHead> append_locked(const std::string& session, std::span<const record::Entry> entries) {
        std::size_t size = 0;
        for (const record::Entry& entry : entries) {
            size += entry.body().size() + kRoomForHeadAndHashes;
        }
        std::string lines;
        lines.reserve(size);
        const record::Source source = entries.empty() ? record::Source::Hook : entries.front().head().source;

        ASSIGN_OR_RETURN(const LockedLog locked, LockedLog::open(store, session, IfMissing::Create, kLockTimeout));
        const int log = locked.descriptor();
        ASSIGN_OR_RETURN(LogTail tail, read_tail(store, log, session));
        if (tail.lacks_newline) {
            lines += '\n';
        }
        if (tail.torn_bytes > 0) {
            add_gap(lines, tail.chain, source, now(),
                    json::Object{{"reason", "torn_line"}, {"bytes", tail.torn_bytes}});
        }
        const Losses losses = noted_losses(store.root().path(), session);
        if (losses.events > 0) {
            add_gap(lines, tail.chain, source, losses.last,
                    json::Object{{"reason", "lost_events"}, {"events", losses.events}});
        }
        for (const record::Entry& entry : entries) {
            entry.append_line(lines, tail.chain);
        }
        if (const Status written = write_all(log, lines); !written) {
            // If the roll-back fails too, the next writer finds a torn line and records that.
            [[maybe_unused]] const int rolled_back = ftruncate(log, static_cast<off_t>(tail.size));
            errno = written.error().code;
            return fail_errno("append to session", session);
        }
        if (losses.events > 0) {
            clear_losses(store.root().path(), session);
        }
        return tail.chain;
    }

    Store store;
    crypto::Key key;
    Status memory;
    redact::Redactor redactor;
    DraftRedactor drafts;
    bool writable;
};

Writer::Writer(std::unique_ptr<State> state) : state_(std::move(state)) {}
Writer::Writer(Writer&&) noexcept = default;
Writer& Writer::operator=(Writer&&) noexcept = default;
Writer::~Writer() = default;

Result<Writer> Writer::open(const Locations& locations, const config::Node& config) {
    ASSIGN_OR_RETURN(Store store, Store::open(locations.store, IfMissing::Create));
    const auto key = store.fingerprint_key(IfMissing::Create);
    return Writer(std::make_unique<State>(std::move(store), key, locations, config, true));
}

Result<Writer> Writer::open_read_only(const Locations& locations, const config::Node& config) {
    ASSIGN_OR_RETURN(Store store, Store::open(locations.store, IfMissing::Fail));
    const auto key = store.fingerprint_key(IfMissing::Fail);
    return Writer(std::make_unique<State>(std::move(store), key, locations, config, false));
}

const Store& Writer::store() const {
    return state_->store;
}

redact::Redactor& Writer::redactor() {
    return state_->redactor;
}

std::string Writer::session_id_for(std::string_view given) {
    if (given.empty()) {
        return "unknown";
    }
    if (is_plain_session_id(given) && state_->redactor.redact_text(given) == given) {
        return std::string(given);
    }
    const crypto::Digest digest = crypto::keyed_hash(state_->key, {"session ", given});
    return "odd-" + to_hex(std::span(digest).first(8));
}

record::Entry Writer::prepare(record::Draft draft, bool is_scanned) {
    const redact::Redacted body = state_->drafts.redact(draft, is_scanned);
    draft.head.time = draft.head.time == 0 ? now() : draft.head.time;
    return {std::move(draft.head), body, state_->redactor,
            [this](const redact::Sighting& sighting) { return state_->drafts.use_of(sighting); }};
}

std::vector<record::Entry> Writer::prepare(std::vector<record::Draft> drafts) {
    std::vector<record::Entry> entries;
    entries.reserve(drafts.size());
    for (record::Draft& draft : drafts) {
        entries.push_back(prepare(std::move(draft)));
    }
    return entries;
}

bool Writer::learn(record::Draft draft) {
    return state_->drafts.learn(draft);
}

void Writer::learn_file(const std::string& path, std::string_view text) {
    state_->drafts.learn_file(path, text);
}

std::vector<std::string> Writer::file_secrets_in(std::string_view text) {
    std::vector<std::string> fingerprints;
    for (redact::KnownValue& known : state_->redactor.find_known(text)) {
        if (state_->drafts.came_from_file(known.fingerprint)) {
            fingerprints.push_back(std::move(known.fingerprint));
        }
    }
    return fingerprints;
}

Status Writer::check_memory() const {
    return state_->memory;
}

Status Writer::save_learnt() {
    if (!state_->writable) {
        return fail("the store is open for reading only");
    }
    // In this order, so that a file is not marked as read before its secrets are noted.
    Status noted = state_->drafts.save();
    RETURN_IF_ERROR(state_->redactor.save_learnt());
    return noted;
}

Result<record::ChainHead> Writer::append(const std::string& session, std::span<const record::Entry> entries,
                                         Durability durability) {
    if (const Status saved = save_learnt(); !state_->writable) {
        return Failure(saved.error());
    }
    auto chain = state_->append(session, entries, durability);
    // Copied records are not lost: their source is read again next time.
    if (!chain && chain.error().code != ENOTSUP && !entries.empty() && is_witnessed(entries.front().head().source)) {
        note_loss(state_->store.root().path(), session);
    }
    return chain;
}

Result<record::ChainHead> Writer::append(const std::string& session, record::Draft draft, Durability durability) {
    const record::Entry entry = prepare(std::move(draft));
    return append(session, {&entry, 1}, durability);
}

}  // namespace aftertrace::store
