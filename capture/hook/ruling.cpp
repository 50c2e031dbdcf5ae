#include "hook/ruling.h"

#include <unistd.h>

#include <algorithm>

#include "approvals/channel.h"
#include "base/path.h"
#include "base/repository.h"
#include "hook/file_history.h"
#include "hook/recall.h"
#include "hook/shown_files.h"
#include "redact/limits.h"
#include "rules/catalog.h"
#include "rules/sent_secrets.h"

namespace aftertrace::hook {
namespace {

using approvals::SecretAndHost;

template <class T>
bool has(const std::vector<T>& items, const T& item) {
    return std::find(items.begin(), items.end(), item) != items.end();
}

std::vector<std::string> file_secrets_in(const record::Entry& entry) {
    std::vector<std::string> fingerprints;
    for (const record::SecretUse& use : entry.secrets()) {
        if (use.from_file && !has(fingerprints, use.sighting.fingerprint)) {
            fingerprints.push_back(use.sighting.fingerprint);
        }
    }
    return fingerprints;
}

/// If they cannot be read, nothing counts as allowed and the call is held.
std::vector<SecretAndHost> allowed_pairs(const Event& event) {
    std::vector<SecretAndHost> pairs;
    const auto signer = evidence::signer_settings(event.config.root);
    if (!signer) {
        return pairs;
    }
    const auto allowances = approvals::open_channel(event.locations.store, *signer)->allowances();
    for (const approvals::Allowance& allowance : allowances.value_or(std::vector<approvals::Allowance>{})) {
        if (allowance.user == geteuid()) {
            pairs.push_back(allowance.pair);
        }
    }
    return pairs;
}

Ruling ruling_from(std::vector<rules::Finding> findings) {
    Ruling ruling;
    for (const rules::Finding& finding : findings) {
        ruling.decision = std::max(ruling.decision, finding.decision);
    }
    std::erase_if(findings, [&ruling](const rules::Finding& finding) { return finding.decision != ruling.decision; });
    ruling.findings = std::move(findings);
    return ruling;
}

/// Judges again without the secrets that a person has allowed for every one of the hosts.
Ruling reconsider(const Event& event, const rules::RuleSet& rule_set, const effects::ToolCall& call,
                  const rules::CallHistory& history, const std::vector<std::string>& hosts) {
    const std::vector<SecretAndHost> allowed = allowed_pairs(event);
    const bool hosts_known = !has(hosts, std::string(effects::kUnknownHost));
    rules::CallHistory remaining = history;
    remaining.file_secrets.clear();
    std::vector<SecretAndHost> wanted;
    for (const std::string& fingerprint : history.file_secrets) {
        const std::size_t wanted_before = wanted.size();
        for (const std::string& host : hosts) {
            if (SecretAndHost pair{fingerprint, host}; !hosts_known || !has(allowed, pair)) {
                wanted.push_back(std::move(pair));
            }
        }
        if (wanted.size() > wanted_before) {
            remaining.file_secrets.push_back(fingerprint);
        }
    }
    Ruling ruling = ruling_from(rule_set.judge(call, remaining).findings);
    if (hosts_known) {
        ruling.pairs = std::move(wanted);
    }
    return ruling;
}

/// The project is the whole repository, wherever in it the session began.
effects::Roots roots_for(const Event& event) {
    const std::string start = event.project.empty() ? "" : resolve_path("/", event.project);
    const Repository repository = repository_at(start);
    // A home that keeps its dotfiles in git is still no project.
    if (repository.tree.empty() || is_within(event.locations.home, repository.tree)) {
        return effects::roots_of(event.locations, start);
    }
    effects::Roots roots = effects::roots_of(event.locations, repository.tree);
    roots.added = {start, repository.main};
    return roots;
}

rules::CallHistory history_for(const Event& event) {
    rules::CallHistory history{file_secrets_in(event.entries.front())};
    history.branches_at = [](const std::string& folder) {
        Repository repository = repository_at(folder);
        return rules::Branches{std::move(repository.branch), std::move(repository.default_branch)};
    };
    history.exists = [](const std::string& path) { return stamp_of(path).exists(); };
    return history;
}

/// Reading the log back takes time, so it is done only where an earlier call could change the ruling.
bool turns_on_earlier_calls(const rules::Judgement& judgement) {
    const auto pushes = [](const rules::Change& change) { return change.kind == rules::Change::Kind::Pushed; };
    const auto stops_deletion = [](const rules::Finding& finding) {
        return finding.decision != rules::Decision::Allow && finding.rule.starts_with("delete-");
    };
    return std::ranges::any_of(judgement.changes, pushes) || std::ranges::any_of(judgement.findings, stops_deletion);
}

/// Adds the secrets in the ordinary files that the call sends; a sensitive file has a rule of its own. Returns whether
/// there were any.
bool add_uploaded_secrets(Event& event, const rules::RuleSet& rule_set, const effects::ToolCall& call,
                          const rules::Judgement& judgement, std::vector<std::string>& secrets) {
    std::vector<std::string> paths;
    for (rules::SentFile& file : rules::sent_by(call, judgement.pushed).files) {
        if (!file.is_folder && rule_set.sensitive_kind(file.path, call.roots).empty()) {
            paths.push_back(std::move(file.path));
        }
    }
    const std::size_t before = secrets.size();
    for (std::string& fingerprint : secrets_in_files(event, paths)) {
        if (secrets.size() < redact::kMaxSightings && !has(secrets, fingerprint)) {
            secrets.push_back(std::move(fingerprint));
        }
    }
    return secrets.size() > before;
}

Ruling with_foreseen_loss(Event& event, const rules::RuleSet& rule_set, Ruling ruling) {
    const std::string loss = ruling.decision == rules::Decision::Deny ? "" : foreseen_loss(event);
    const auto finding = loss.empty() ? std::nullopt : rule_set.raise("unrecoverable-loss", loss);
    if (!finding || finding->decision == rules::Decision::Allow) {
        return ruling;
    }
    ruling.findings.push_back(*finding);
    return ruling_from(std::move(ruling.findings));
}

Status check_judgeable(const Event& event) {
    RETURN_IF_ERROR(event.recorded);
    if (!event.config.problems.empty()) {
        return Failure(event.config.problems.front());
    }
    if (event.call->head.tool.empty() || !event.call->body["input"].is_object() || event.entries.empty()) {
        return fail("the payload names no tool and arguments");
    }
    return {};
}

}  // namespace

Result<Ruling> rule_on(Event& event) {
    RETURN_IF_ERROR(check_judgeable(event));
    ASSIGN_OR_RETURN(const rules::RuleSet rule_set, rules::RuleSet::load(event.locations.config));

    const effects::Roots roots = roots_for(event);
    const call::Request request = event.client.request(event.call->head.tool, event.call->body);
    const effects::ToolCall call{request, roots};
    rules::CallHistory history = history_for(event);

    rules::Judgement judgement = rule_set.judge(call, history);
    rules::SessionMemory memory;
    if (turns_on_earlier_calls(judgement)) {
        memory = recall_session(event, rule_set, roots);
        history.memory = &memory;
        judgement = rule_set.judge(call, history);
    }
    if (event.entries.front().secrets().size() >= redact::kMaxSightings && !judgement.effects.hosts.empty()) {
        return fail("the call reaches a host, and holds too many secrets to tell where each came from");
    }
    if (!judgement.effects.hosts.empty()) {
        RETURN_IF_ERROR(event.writer->check_memory());
        if (add_uploaded_secrets(event, rule_set, call, judgement, history.file_secrets)) {
            judgement = rule_set.judge(call, history);
        }
    }
    Ruling ruling = ruling_from(std::move(judgement.findings));
    if (ruling.decision == rules::Decision::Hold && !history.file_secrets.empty() && !judgement.effects.hosts.empty()) {
        ruling = reconsider(event, rule_set, call, history, judgement.effects.hosts);
    }
    return with_foreseen_loss(event, rule_set, std::move(ruling));
}

}  // namespace aftertrace::hook
