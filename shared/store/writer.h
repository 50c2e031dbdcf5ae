#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "base/environment.h"
#include "config/node.h"
#include "record/entry.h"
#include "store/store.h"

namespace aftertrace::store {

/// The way into the store: it redacts drafts and appends them to a session's chain. For one thread at a time.
class Writer {
public:
    /// Creates the store if need be. `config` is the root of config.toml.
    static Result<Writer> open(const Locations& locations, const config::Node& config);

    /// Redacts as a real writer would, but changes nothing on disk and refuses to append.
    static Result<Writer> open_read_only(const Locations& locations, const config::Node& config);

    Writer(Writer&&) noexcept;
    Writer& operator=(Writer&&) noexcept;
    ~Writer();

    const Store& store() const;
    redact::Redactor& redactor();

    /// The id under which a session is stored: its own, unless that is no safe name or holds a secret.
    std::string session_id_for(std::string_view given);

    /// `is_scanned` if learn() found nothing in this very draft. Only the known secrets are then looked for.
    record::Entry prepare(record::Draft draft, bool is_scanned = false);
    std::vector<record::Entry> prepare(std::vector<record::Draft> drafts);

    /// Learns the secrets that a draft gives away, and where they were read, without making a record. Returns whether
    /// there were any.
    bool learn(record::Draft draft);

    /// The same for a file's text, whose secrets then count as read from it.
    void learn_file(const std::string& path, std::string_view text);

    /// The fingerprints of the text's known secrets that came from a file. It learns nothing.
    std::vector<std::string> file_secrets_in(std::string_view text);

    /// An error if secrets seen before cannot be recognised, because the store has no usable key.
    Status check_memory() const;

    /// Shares what was learnt with other writers. append() does this too.
    Status save_learnt();

    /// Appends all of the entries or none. A failure is noted where possible, and becomes a gap record later.
    Result<record::ChainHead> append(const std::string& session, std::span<const record::Entry> entries,
                                     Durability durability = Durability::Buffered);

    Result<record::ChainHead> append(const std::string& session, record::Draft draft,
                                     Durability durability = Durability::Buffered);

private:
    struct State;
    explicit Writer(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

}  // namespace aftertrace::store
