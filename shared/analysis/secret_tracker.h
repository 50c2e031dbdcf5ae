#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/analyzed_session.h"
#include "record/entry.h"
#include "rules/sent_secrets.h"

namespace aftertrace::analysis {

/// Turns one record's secrets into sightings.
class SecretTracker {
public:
    /// `call` is the one that the record is about, or kNone.
    SecretTracker(AnalyzedSession& analyzed, const rules::RuleSet& rules, const record::Record& record, Index call);

    /// The real secrets in the call's input that came from a file.
    std::vector<std::string> file_secrets() const;

    /// What the session has called each of them, without repeats; its fingerprint where it has no name.
    std::vector<std::string> names_of(const std::vector<std::string>& fingerprints) const;
    /// Of one field of the body, or of all. The call's touches must be in place.
    void add_sightings(std::string_view field, Role role, const std::vector<std::string>& hosts);

    /// For a value that these files showed outside any call.
    void add_shown(const std::vector<std::string>& files);

    /// Adds the secrets that the call sends in a variable or in a file. Returns the real ones among them that are in
    /// a file which no rule calls sensitive.
    std::vector<std::string> add_sent(const effects::ToolCall& call, const rules::Judgement& judgement);

private:
    void add(const record::SecretUse& use, Role role, std::vector<std::string> files,
             const std::vector<std::string>& hosts);
    Standing standing_of(const record::SecretUse& use, Role role, const std::vector<std::string>& files) const;
    std::vector<std::string> files_touched(Role role) const;
    bool is_real(const std::string& fingerprint) const;
    std::vector<SecretSighting> secrets_in(const rules::SentFile& file) const;
    void add_sent_variable(rules::SentVariable variable);
    void add_sent_file(const rules::SentFile& file, std::vector<std::string>& unflagged);

    AnalyzedSession& analyzed_;
    const rules::RuleSet& rules_;
    const record::Record& record_;
    Index call_;
    std::vector<record::SecretUse> secrets_;
};

}  // namespace aftertrace::analysis
