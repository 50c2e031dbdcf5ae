#include "analysis/secret_tracker.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/path.h"
#include "base/text.h"
#include "redact/file_kind.h"
#include "redact/names.h"

namespace aftertrace::analysis {
namespace {

bool is_among(const rules::SentFile& sent, const std::string& path) {
    if (!sent.is_folder) {
        return path == sent.path;
    }
    return is_within(path, sent.path) &&
           !(sent.skips_ignored && redact::kind_of_file(path) >= redact::FileKind::Secrets);
}

}  // namespace

SecretTracker::SecretTracker(AnalyzedSession& analyzed, const rules::RuleSet& rules, const record::Record& record,
                             Index call)
    : analyzed_(analyzed), rules_(rules), record_(record), call_(call), secrets_(record::secrets_of(record.body)) {}

/// As far as this session tells. A stored record may say `from_file` of a fixture's value too.
bool SecretTracker::is_real(const std::string& fingerprint) const {
    Ranker ranker;
    bool was_seen = false;
    for (const SecretSighting& sighting : analyzed_.secrets) {
        if (sighting.fingerprint == fingerprint) {
            ranker.add(sighting.standing, sighting.look, sighting.hosts);
            was_seen = true;
        }
    }
    return !was_seen || ranker.rank() == Rank::Rotate;
}

std::vector<std::string> SecretTracker::file_secrets() const {
    std::vector<std::string> fingerprints;
    for (const record::SecretUse& use : secrets_) {
        if (use.from_file && use.sighting.field == "input" && is_real(use.sighting.fingerprint)) {
            fingerprints.push_back(use.sighting.fingerprint);
        }
    }
    return fingerprints;
}

std::vector<std::string> SecretTracker::names_of(const std::vector<std::string>& fingerprints) const {
    std::set<std::string> named;
    for (const std::string& fingerprint : fingerprints) {
        std::string_view name;
        for (const SecretSighting& sighting : analyzed_.secrets) {
            name = name.empty() && sighting.fingerprint == fingerprint ? sighting.name : name;
        }
        named.emplace(name.empty() ? fingerprint : name);
    }
    return {named.begin(), named.end()};
}

std::vector<std::string> SecretTracker::files_touched(Role role) const {
    const AnalyzedCall told = call_ == kNone ? AnalyzedCall{} : analyzed_.calls[call_];
    std::vector<std::string> read;
    std::vector<std::string> written;
    for (Index index = told.first_touch; index < told.first_touch + told.touch_count; ++index) {
        const effects::FileEffect& effect = analyzed_.touches[index].effect;
        (effect.action == effects::Action::Read ? read : written).emplace_back(effect.path);
    }
    // An edit's result shows the file too.
    return role == Role::Used || read.empty() ? written : read;
}

Standing SecretTracker::standing_of(const record::SecretUse& use, Role role,
                                    const std::vector<std::string>& files) const {
    const redact::Look look = use.sighting.look;
    if (look == redact::Look::StandIn) {
        return Standing::StandIn;
    }
    const Standing by_files = standing_in(files, look, analyzed_.roots.project);
    const bool is_report = call_ != kNone && analyzed_.session.calls[call_].kind == call::ToolKind::Agent;
    const record::Kind kind = record_.head.kind;
    if (role == Role::Used || is_report || kind == record::Kind::Message || kind == record::Kind::Stop) {
        if (use.from_file || (call_ == kNone && role == Role::Used)) {
            return Standing::Printed;
        }
        return by_files == Standing::Fixture ? Standing::Fixture : Standing::MadeUp;
    }
    if (!files.empty()) {
        // A folder, as in a search whose lines do not name their files, is no better a source than any output.
        const bool is_vague =
            by_files == Standing::Given && redact::kind_of_file(files.front()) == redact::FileKind::Other;
        return is_vague ? Standing::Printed : by_files;
    }
    if (kind == record::Kind::Prompt) {
        return Standing::Given;
    }
    const bool is_variable = !use.sighting.name.empty() && std::ranges::none_of(use.sighting.name, [](char letter) {
        return letter >= 'a' && letter <= 'z';
    });
    return look == redact::Look::Random || use.from_file || is_variable ? Standing::Printed : Standing::Words;
}

void SecretTracker::add(const record::SecretUse& use, Role role, std::vector<std::string> files,
                        const std::vector<std::string>& hosts) {
    const redact::Sighting& seen = use.sighting;
    if (!seen.file.empty() && role == Role::Seen) {
        const std::string_view cwd = record_.body["cwd"].string();
        files = {resolve_path(cwd.empty() ? analyzed_.session.cwd : cwd, seen.file)};
    }
    const Standing standing = standing_of(use, role, files);
    analyzed_.secrets.push_back({.kind = seen.kind,
                                 .fingerprint = seen.fingerprint,
                                 .name = seen.name,
                                 .role = role,
                                 .time = record_.head.time,
                                 .call = call_,
                                 .files = std::move(files),
                                 .hosts = hosts,
                                 .standing = standing,
                                 .look = seen.look});
}

void SecretTracker::add_sightings(std::string_view field, Role role, const std::vector<std::string>& hosts) {
    for (const record::SecretUse& use : secrets_) {
        if (field.empty() || use.sighting.field == field) {
            add(use, role, files_touched(role), hosts);
        }
    }
}

void SecretTracker::add_shown(const std::vector<std::string>& files) {
    for (const record::SecretUse& use : secrets_) {
        add(use, Role::Seen, files, {});
    }
}

/// The latest sighting of each secret that the file still holds, as far as the session's calls tell.
std::vector<SecretSighting> SecretTracker::secrets_in(const rules::SentFile& file) const {
    struct Holding {
        const SecretSighting* latest = nullptr;
        Index typed_in = kNone;  ///< the last call whose input had it
        bool is_there = false;
        bool is_change = false;
    };
    std::map<std::pair<std::string_view, std::string_view>, Holding> holdings;
    for (const SecretSighting& sighting : analyzed_.secrets) {
        if (sighting.fingerprint.empty() || sighting.files.size() != 1 || !sighting.hosts.empty() ||
            !is_among(file, sighting.files[0])) {
            continue;
        }
        Holding& holding = holdings[{sighting.fingerprint, sighting.files[0]}];
        const auto kind = sighting.call == kNone ? call::ToolKind::Other : analyzed_.session.calls[sighting.call].kind;
        if (sighting.role == Role::Used) {
            // An edit that spells out a value which is there already takes it out.
            holding.is_there = kind == call::ToolKind::Write || !holding.is_there;
            holding.is_change = true;
            holding.typed_in = sighting.call;
        } else if (holding.typed_in != sighting.call || sighting.call == kNone) {
            // A write's result also shows what it replaced.
            holding.is_there = kind != call::ToolKind::Write;
        }
        holding.latest = &sighting;
    }
    std::vector<SecretSighting> held;
    for (const auto& [key, holding] : holdings) {
        if (holding.is_there && (holding.is_change || !file.changes_only)) {
            held.push_back(*holding.latest);
        }
    }
    return held;
}

void SecretTracker::add_sent_variable(rules::SentVariable variable) {
    SecretSighting sighting{.kind = std::string(redact::classify_name(variable.name).kind),
                            .name = variable.name,
                            .role = Role::Used,
                            .time = record_.head.time,
                            .call = call_};
    if (variable.file.empty()) {
        // Whoever exported it for the agent meant it to be used. It matters only once its value has shown.
        sighting.standing = Standing::Nothing;
    } else {
        sighting.files = {std::move(variable.file)};
        sighting.standing = standing_in(sighting.files, redact::Look::Random, analyzed_.roots.project);
    }
    sighting.hosts = std::move(variable.hosts);
    analyzed_.secrets.push_back(std::move(sighting));
}

void SecretTracker::add_sent_file(const rules::SentFile& file, std::vector<std::string>& unflagged) {
    const auto is_flagged = [this](const std::string& path) {
        return !rules_.sensitive_kind(path, analyzed_.roots).empty();
    };
    std::vector<SecretSighting> held = secrets_in(file);
    bool was_shown = false;
    for (const SecretSighting& seen : analyzed_.secrets) {
        was_shown |= !seen.fingerprint.empty() && seen.files.size() == 1 && seen.files[0] == file.path;
    }
    // Another session may know what it holds.
    if (!file.is_folder && !was_shown) {
        const bool holds_secrets =
            is_flagged(file.path) || redact::kind_of_file(file.path) >= redact::FileKind::Secrets;
        held.push_back({.kind = std::string(kWholeFileKind), .files = {file.path}});
        held.back().standing =
            holds_secrets ? standing_in(held.back().files, {}, analyzed_.roots.project) : Standing::Nothing;
    }
    for (SecretSighting& sighting : held) {
        if (!sighting.fingerprint.empty()) {
            sighting.standing = Standing::Nothing;
            if (!is_flagged(sighting.files[0]) && is_real(sighting.fingerprint)) {
                unflagged.push_back(sighting.fingerprint);
            }
        }
        sighting.role = Role::Used;
        sighting.time = record_.head.time;
        sighting.call = call_;
        sighting.hosts = file.hosts;
        analyzed_.secrets.push_back(std::move(sighting));
    }
}

std::vector<std::string> SecretTracker::add_sent(const effects::ToolCall& call, const rules::Judgement& judgement) {
    if (judgement.effects.hosts.empty()) {
        return {};
    }
    rules::Sent sent = rules::sent_by(call, judgement.pushed);
    for (rules::SentVariable& variable : sent.variables) {
        add_sent_variable(std::move(variable));
    }
    std::vector<std::string> unflagged;
    for (const rules::SentFile& file : sent.files) {
        add_sent_file(file, unflagged);
    }
    return unflagged;
}

}  // namespace aftertrace::analysis
