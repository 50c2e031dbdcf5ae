#include "queries/triage.h"

#include <algorithm>
#include <map>
#include <set>

#include "approvals/resolve.h"
#include "base/text.h"
#include "queries/findings.h"

namespace aftertrace::queries {
namespace {

using analysis::FindingRow;
using analysis::FindingStatus;
using analysis::SecretFlow;
using store::Resolution;

bool is_for_secrets(ResolveAs as) {
    return as != ResolveAs::Reviewed;
}

bool is_for_findings(ResolveAs as) {
    return as == ResolveAs::Reviewed || as == ResolveAs::Open;
}

std::string key_and_source(const SecretFlow* flow) {
    const analysis::FlowStep& first = flow->steps.front();
    return fmt::format("{}  first seen {} in {}", flow->key(), format_local(first.origin.time, "%Y-%m-%d %H:%M"),
                       first.files.empty() ? first.origin.project : first.files.front());
}

/// Turns what was typed into the findings and secrets that it stands for.
class Subjects {
public:
    Subjects(const library::Snapshot& snapshot, ResolveAs as)
        : snapshot_(snapshot),
          as_(as),
          rows_(findings(snapshot, {}).value.rows),
          flows_(secret_flows(snapshot, {}).value) {
        for (const FindingRow& row : rows_) {
            rows_by_id_.emplace(row.id, &row);
            rows_by_id_.emplace(row.group, &row);
        }
    }

    Status add(const std::string& what) {
        if (rows_by_id_.contains(what)) {
            return add_findings(what);
        }
        if (snapshot_.summary(what) == nullptr) {
            if (const std::vector<const SecretFlow*> named = secrets_named(what); !named.empty()) {
                return add_secret(what, named);
            }
        }
        const auto session = snapshot_.find(what);
        if (!session) {
            return fail("\"{}\" is no finding, group or secret that `risks` or `secrets` lists, and {}", what,
                        session.error().message);
        }
        add_session(session->id);
        // `check` judges a run with the sessions inside it.
        for (const analysis::Summary& inside : snapshot_.sessions_within(session->id)) {
            add_session(inside.id);
        }
        return {};
    }

    /// A call that sent nothing but what is no secret did no wrong.
    void add_findings_about_the_secrets() {
        std::map<std::pair<std::string_view, std::string_view>, bool> sent_only_these;
        for (const SecretFlow& flow : flows_) {
            const bool harmless = secrets.contains(&flow) || flow.status == ResolveAs::NotSecret;
            for (const analysis::FlowStep& step : flow.steps) {
                if (step.role == analysis::Role::Used && step.origin.call != session::kNone) {
                    sent_only_these.try_emplace({step.origin.session, step.origin.call_id}, true).first->second &=
                        harmless;
                }
            }
        }
        for (const FindingRow& row : rows_) {
            const auto call = sent_only_these.find({row.origin.session, row.origin.call_id});
            if (is_one_of(row.finding.rule, {"secret-sent", "secret-variable-sent"}) && call != sent_only_these.end() &&
                call->second) {
                chosen_findings.insert(&row);
            }
        }
    }

    // These point into the lists below, so they keep their order.
    std::set<const FindingRow*> chosen_findings;
    std::set<const SecretFlow*> secrets;

private:
    Status add_findings(const std::string& id) {
        if (!is_for_findings(as_)) {
            return fail("{} is a finding, so it can be reviewed or open, and not {}", id, name_of(as_));
        }
        const auto [first, last] = rows_by_id_.equal_range(id);
        std::for_each(first, last, [this](const auto& entry) { chosen_findings.insert(entry.second); });
        return {};
    }

    std::vector<const SecretFlow*> secrets_named(const std::string& what) const {
        std::vector<const SecretFlow*> named;
        for (const SecretFlow& flow : flows_) {
            if (flow.key() == what || std::ranges::count(flow.names, what) > 0) {
                named.push_back(&flow);
            }
        }
        return named;
    }

    /// One name, such as API_TOKEN, can stand for different keys in different projects. Only one was dealt with.
    Status add_secret(const std::string& what, std::vector<const SecretFlow*> named) {
        if (!is_for_secrets(as_)) {
            return fail("{} is a secret, so it can be rotated, not-secret or open, and not reviewed", what);
        }
        const SecretFlow* first = named.front();
        std::erase_if(named, [this](const SecretFlow* flow) { return flow->status == as_; });
        if (named.size() > 1) {
            std::vector<std::string> keys(named.size());
            std::ranges::transform(named, keys.begin(), key_and_source);
            return fail("{} secrets are named {}; give those that you mean:\n  {}", keys.size(), what,
                        join(keys, "\n  "));
        }
        secrets.insert(named.empty() ? first : named.front());
        return {};
    }

    void add_session(const std::string& id) {
        for (const FindingRow& row : rows_) {
            if (is_for_findings(as_) && row.origin.session == id) {
                chosen_findings.insert(&row);
            }
        }
        const auto is_in_session = [&id](const analysis::FlowStep& step) { return step.origin.session == id; };
        for (const SecretFlow& flow : flows_) {
            if (is_for_secrets(as_) && std::ranges::any_of(flow.steps, is_in_session)) {
                secrets.insert(&flow);
            }
        }
    }

    const library::Snapshot& snapshot_;
    ResolveAs as_;
    std::vector<FindingRow> rows_;
    std::vector<SecretFlow> flows_;
    std::multimap<std::string_view, const FindingRow*> rows_by_id_;
};

}  // namespace

Result<Resolved> resolve(const library::Snapshot& snapshot, const ResolveRequest& request) {
    Subjects subjects(snapshot, request.as);
    for (const std::string& what : request.what) {
        RETURN_IF_ERROR(subjects.add(what));
    }
    if (request.as == ResolveAs::NotSecret) {
        subjects.add_findings_about_the_secrets();
    }
    Resolved resolved;
    std::vector<Resolution> entries;
    const bool reopening = request.as == ResolveAs::Open;
    for (const FindingRow* row : subjects.chosen_findings) {
        if (row->is_open() != reopening) {
            resolved.findings.push_back(*row);
            resolved.findings.back().status = reopening ? FindingStatus::Open : FindingStatus::Reviewed;
            entries.push_back({store::Subject::Finding, row->id, row->origin.session,
                               reopening ? ResolveAs::Open : ResolveAs::Reviewed, request.note});
        }
    }
    for (const SecretFlow* flow : subjects.secrets) {
        if (flow->status != request.as) {
            resolved.secrets.push_back(*flow);
            resolved.secrets.back().status = request.as;
            entries.push_back({store::Subject::Secret, flow->key(), "", request.as, request.note});
        }
    }
    resolved.unchanged = subjects.chosen_findings.size() + subjects.secrets.size() - entries.size();
    RETURN_IF_ERROR(approvals::add_resolutions(snapshot.locations(), entries));
    return resolved;
}

}  // namespace aftertrace::queries
