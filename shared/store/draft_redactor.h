#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "call/request.h"
#include "record/entry.h"
#include "redact/provenance.h"
#include "rules/rule_set.h"
#include "store/file_secrets.h"
#include "store/nearby_secrets.h"

namespace aftertrace::store {

/// Redacts a draft by what its call says of it, and keeps track of where its secrets came from. It cannot move.
class DraftRedactor {
public:
    /// `store` and `redactor` must outlive it.
    DraftRedactor(const Directory& store, redact::Redactor& redactor, Locations locations);
    DraftRedactor(const DraftRedactor&) = delete;
    DraftRedactor& operator=(const DraftRedactor&) = delete;

    /// Both take the draft's body. See Writer.
    redact::Redacted redact(record::Draft& draft, bool is_scanned);
    bool learn(record::Draft& draft);

    /// Its secrets count as read from that file.
    void learn_file(const std::string& path, std::string_view text);

    bool came_from_file(const std::string& fingerprint) const { return file_secrets_.contains(fingerprint); }

    /// As a record lists it.
    record::SecretUse use_of(const redact::Sighting& sighting) const;

    Status save() { return file_secrets_.save(); }

private:
    /// What the redactor is told of the draft. It refers to `cwd`.
    redact::Provenance get_ready(const record::Draft& draft, const call::Request& request, const std::string& cwd,
                                 bool is_scanned);
    void note_sources(const redact::Redacted& body, const record::Draft& draft, const call::Request& request,
                      const std::string& cwd);
    void learn_nearby(const record::Draft& draft, const call::Request& request, const redact::Provenance& provenance);
    std::string edited_lines(const record::Draft& draft, const call::Request& request, bool has_random_word) const;
    ShownFiles files_shown(const record::Draft& draft, const call::Request& request, std::string cwd) const;
    bool is_sensitive(std::string_view path, std::string_view cwd);

    redact::Redactor& redactor_;
    Locations locations_;
    FileSecrets file_secrets_;
    NearbySecrets nearby_;
    std::set<std::string, std::less<>> folders_learnt_;
    std::optional<rules::RuleSet> rules_;
};

}  // namespace aftertrace::store
