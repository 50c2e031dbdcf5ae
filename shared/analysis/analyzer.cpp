#include "analysis/analyzer.h"

#include <algorithm>
#include <optional>

#include "analysis/observed.h"
#include "analysis/secret_tracker.h"
#include "analysis/session_roots.h"
#include "analysis/test_runs.h"
#include "base/path.h"
#include "base/text.h"
#include "clients/client.h"
#include "rules/catalog.h"

namespace aftertrace::analysis {
namespace {

using effects::Action;
using effects::TouchSource;
using record::Kind;
using session::Op;
using session::Outcome;

std::optional<Action> action_of(Op op) {
    switch (op) {
        case Op::Read:
            return Action::Read;
        case Op::Write:
        case Op::Truncate:
        case Op::Chmod:
            return Action::Modified;
        case Op::Create:
        case Op::Link:
            return Action::Created;
        case Op::Rename:
            return Action::Renamed;
        case Op::Delete:
            return Action::Deleted;
        default:
            return std::nullopt;
    }
}

/// A command is the same whatever the description beside it. An edit's summary is only its file.
bool is_same_attempt(const session::Call& one, const session::Call& other) {
    return one.kind == call::ToolKind::Shell ? one.summary == other.summary : one.input_digest == other.input_digest;
}

/// One record's turn.
class RecordAnalyzer {
public:
    RecordAnalyzer(SessionAnalyzer& analyzer, const rules::RuleSet& rules, const record::Record& record)
        : analyzer_(analyzer),
          analyzed_(analyzer.analyzed),
          session_(analyzer.analyzed.session),
          rules_(rules),
          record_(record) {}

    void run(const session::RecordRef& where) {
        const Index known = record_.head.kind == Kind::Result ? find_call(session_, record_.head.call) : kNone;
        const bool had_failed = known != kNone && session_.calls[known].outcome == Outcome::Failed;
        const session::FoldResult added = fold(analyzed_.session, analyzer_.memory, record_, where);
        call_ = added.call;
        secrets_.emplace(analyzed_, rules_, record_, call_);
        while (analyzed_.calls.size() < session_.calls.size()) {
            analyzed_.calls.push_back({});
            analyzer_.withdrawals.note_new_call(analyzed_);
        }
        update_roots();
        if (added.replaces_input) {
            analyzer_.withdrawals.withdraw_input(analyzed_, call_);
        }
        if (added.request) {
            analyze_input(*added.request);
        }
        if (added.response) {
            analyze_output(*added.response);
        }
        const Kind kind = record_.head.kind;
        if (kind == Kind::Result) {
            doubt_input_if_unknown();
            if (!had_failed) {
                look_for_loop();
            }
        } else if (kind == Kind::Changes && call_ != kNone) {
            analyze_observation();
        } else if (added.context) {
            analyze_context();
        }
        if (added.message || kind == Kind::Unparsed || kind == Kind::Event) {
            secrets_->add_sightings("", Role::Seen, {});
        } else if (kind == Kind::RunStart || kind == Kind::Process) {
            secrets_->add_sightings("", Role::Used, {});
        }
        while (analyzer_.activities_analyzed < session_.processes.activities.size()) {
            analyze_activity(analyzer_.activities_analyzed++);
        }
    }

private:
    void update_roots() {
        const bool may_have_moved = session_.cwd != analyzer_.cwd_of_roots || record_.body.has("workspace") ||
                                    session_.transcript != analyzer_.transcript_of_roots;
        if (analyzer_.roots_known || !may_have_moved) {
            return;
        }
        if (analyzer_.reader_roots.store.empty()) {
            analyzer_.reader_roots = analyzed_.roots;
        }
        analyzer_.cwd_of_roots = session_.cwd;
        analyzer_.transcript_of_roots = session_.transcript;
        effects::Roots roots = roots_of_session(session_, analyzer_.reader_roots);
        const effects::Roots& before = analyzed_.roots;
        const bool moved = roots.home != before.home || roots.project != before.project || roots.added != before.added;
        analyzer_.roots_moved = analyzer_.roots_moved || (moved && !analyzed_.touches.empty());
        analyzed_.roots = std::move(roots);
    }

    void analyze_input(const call::Request& request) {
        const effects::ToolCall call{request, analyzed_.roots};
        rules::CallHistory history{.file_secrets = secrets_->file_secrets(), .memory = &analyzer_.rule_memory};
        history.branches_at = [this](const std::string&) { return rules::Branches{session_.workspace.branch, {}}; };
        rules::Judgement judgement = rules_.judge(call, history);
        if (const auto in_files = secrets_->add_sent(call, judgement); !in_files.empty()) {
            history.file_secrets.insert(history.file_secrets.end(), in_files.begin(), in_files.end());
            judgement = rules_.judge(call, history);
        }
        analyzer_.rule_memory.expect(session_.calls[call_].id, std::move(judgement.changes));
        const Millis time = session_.calls[call_].started;
        analyzed_.calls.edit(call_) = {static_cast<Index>(analyzed_.touches.size()),
                                       static_cast<std::uint32_t>(judgement.effects.files.size()),
                                       judgement.effects.unknown_commands, analyzed_.calls[call_].worst};
        analyzed_.calls.edit(call_).tests = test_command_of(request);
        for (effects::FileEffect& effect : judgement.effects.files) {
            add_touch({std::move(effect), time, call_});
        }
        for (rules::Finding& finding : judgement.findings) {
            if (finding.rule == "secret-sent") {
                finding.secrets = secrets_->names_of(history.file_secrets);
            }
            add_risk({std::move(finding), time, call_});
        }
        secrets_->add_sightings("input", Role::Used, judgement.effects.hosts);
    }

    void settle_rule_memory() {
        const session::Call& call = session_.calls[call_];
        if (call.outcome != Outcome::Denied && analyzer_.rule_memory.awaits(call.id)) {
            const clients::Client& client = clients::client_named(session_.client);
            analyzer_.rule_memory.settle(call.id, call.outcome == Outcome::Ok,
                                         rules::printed_by(client, call.tool, record_.body));
        }
    }

    void analyze_output(const call::Response& response) {
        settle_rule_memory();
        const std::string_view cwd = record_.body["cwd"].string();
        const Millis time = session_.calls[call_].started;
        for (effects::FileEffect& change : effects::reported_changes(response, cwd.empty() ? session_.cwd : cwd)) {
            if (!was_observed(change) && !confirm_touch(call_, change, kNone)) {
                for (rules::Finding& finding :
                     rules_.judge_touch(change, analyzed_.roots, {.memory = &analyzer_.rule_memory})) {
                    add_risk({std::move(finding), time, call_}, TouchSource::Reported);
                }
                add_touch({std::move(change), time, call_});
            }
        }
        if (!response.discarded.empty()) {
            raise(rules_.raise("git-discard", response.discarded), TouchSource::Inferred);
        }
        secrets_->add_sightings("output", Role::Seen, {});
    }

    void raise(std::optional<rules::Finding> finding, TouchSource evidence) {
        if (finding) {
            add_risk({*std::move(finding), session_.calls[call_].started, call_}, evidence);
        }
    }

    /// Another hook rewrote the call, and no record has what ran.
    void doubt_input_if_unknown() {
        if (!session_.calls[call_].input_unknown) {
            return;
        }
        AnalyzedCall& told = analyzed_.calls.edit(call_);
        told.unknown_commands = std::max(told.unknown_commands, 1U);
        for (Index index = told.first_touch; index < told.first_touch + told.touch_count; ++index) {
            analyzed_.touches.edit(index).effect.conditional = true;
        }
    }

    bool was_observed(const effects::FileEffect& change) const {
        if (session_.calls[call_].extras->observations.empty()) {
            return false;
        }
        const Index first = analyzed_.calls[call_].first_touch;
        for (std::size_t index = analyzed_.touches.size(); index-- > first;) {
            const Touch& touch = analyzed_.touches[index];
            if (touch.call == call_ && touch.effect.evidence == TouchSource::Observed &&
                touch.effect.path == change.path) {
                return true;
            }
        }
        return false;
    }

    std::vector<effects::FileEffect> effects_told() const {
        const AnalyzedCall& told = analyzed_.calls[call_];
        std::vector<effects::FileEffect> effects;
        for (Index index = told.first_touch; index < told.first_touch + told.touch_count; ++index) {
            effects.push_back(analyzed_.touches[index].effect);
        }
        return effects;
    }

    /// For a git command that found nothing to discard. It may still have dropped commits, which git keeps for a while.
    void lower_discard(bool moved_head) {
        rules::Severity& worst = analyzed_.calls.edit(call_).worst;
        worst = rules::Severity::None;
        for (std::size_t index = 0; index < analyzed_.findings.size(); ++index) {
            const SessionFinding& found = analyzed_.findings[index];
            if (found.call == call_ && found.finding.rule == "git-discard" && found.finding.targets.size() == 1) {
                rules::Finding& finding = analyzed_.findings.edit(index).finding;
                finding.severity = std::min(
                    finding.severity,
                    rules_.severity_of("git-discard", moved_head ? rules::Harm::Limited : rules::Harm::Slight));
                finding.detail += " (there was none)";
            }
            if (analyzed_.findings[index].call == call_) {
                worst = std::max(worst, analyzed_.findings[index].finding.severity);
            }
        }
    }

    void analyze_observation() {
        const session::Call& call = session_.calls[call_];
        if (call.ran == session::Ran::No) {
            return;
        }
        ObservedChanges seen(record_.body);
        const std::vector<effects::FileEffect> told = effects_told();
        for (const effects::FileEffect& effect : told) {
            seen.join_move(effect);
        }
        for (std::string& folder : seen.folders_made(told)) {
            analyzer_.rule_memory.apply({rules::Change::Kind::MadeFolder, std::move(folder)});
        }
        if (analyzed_.calls[call_].worst != rules::Severity::None && !call.held && seen.left_alone(told)) {
            lower_discard(seen.moved_head);
        }
        analyzer_.withdrawals.withdraw_touches(analyzed_, call_, [&](const Touch& touch) {
            return touch.effect.evidence != TouchSource::Observed &&
                   seen.supersedes(touch.effect, call.outcome == Outcome::Ok);
        });
        for (effects::FileEffect& effect : seen.touches) {
            if (!effect.conditional) {
                for (rules::Finding& finding :
                     rules_.judge_touch(effect, analyzed_.roots, {.memory = &analyzer_.rule_memory})) {
                    // A file in a folder whose deletion was judged is news only if it makes that worse.
                    const auto holds_it = [&effect](const effects::FileEffect& folder) {
                        return folder.action == Action::Deleted && folder.recursive &&
                               is_within(effect.path, folder.path);
                    };
                    if (finding.severity > analyzed_.calls[call_].worst || std::ranges::none_of(told, holds_it)) {
                        raise(std::move(finding), TouchSource::Observed);
                    }
                }
            }
            add_touch({std::move(effect), call.started, call_});
        }
        if (seen.whole) {
            analyzed_.calls.edit(call_).unknown_commands = 0;
        }
        if (!seen.loss.empty()) {
            raise(rules_.raise("unrecoverable-loss", seen.loss), TouchSource::Observed);
        }
    }

    /// A file that the model was shown with no call was read all the same.
    void analyze_context() {
        const std::string_view written = record_.body["path"].string();
        if (!written.starts_with('/')) {
            secrets_->add_sightings("", Role::Seen, {});
            return;
        }
        effects::FileEffect read{.path = resolve_path("", written), .evidence = TouchSource::Reported};
        secrets_->add_shown({read.path.str()});
        // The client or the person chose the file, so it matters only for what it holds.
        if (!rules_.sensitive_kind(read.path, analyzed_.roots).empty()) {
            for (rules::Finding& finding : rules_.judge_touch(read, analyzed_.roots)) {
                add_risk({std::move(finding), record_.head.time}, TouchSource::Reported);
            }
        }
        add_touch({std::move(read), record_.head.time});
    }

    /// Firmer evidence for a touch that the input told of replaces it, so that one change is listed once.
    bool confirm_touch(Index call, const effects::FileEffect& effect, Index activity) {
        const AnalyzedCall told = call == kNone ? AnalyzedCall{} : analyzed_.calls[call];
        for (Index index = told.first_touch; index < told.first_touch + told.touch_count; ++index) {
            const effects::FileEffect& earlier = analyzed_.touches[index].effect;
            const bool same_kind = (earlier.action == Action::Read) == (effect.action == Action::Read);
            const bool open_to_it = activity == kNone || earlier.evidence == TouchSource::Inferred;
            if (same_kind && open_to_it && (earlier.path == effect.path || earlier.renamed_to == effect.path)) {
                Touch& touch = analyzed_.touches.edit(index);
                touch.effect.evidence = effect.evidence;
                if (touch.effect.action != Action::Renamed && effect.action != Action::Renamed) {
                    touch.effect.action = effect.action;
                }
                touch.activity = activity;
                return true;
            }
        }
        return false;
    }

    void look_for_loop() {
        constexpr std::uint32_t kMaxCount = 100;
        const session::Call& call = session_.calls[call_];
        std::uint32_t failures = 0;
        for (; failures <= call_ && failures < kMaxCount; ++failures) {
            const session::Call& earlier = session_.calls[call_ - failures];
            if (earlier.outcome != Outcome::Failed || earlier.tool != call.tool || !is_same_attempt(earlier, call)) {
                break;
            }
        }
        // Only the failure that crosses the rule's threshold is a finding.
        if (failures > 1 && failures < kMaxCount && rules_.judge_repeated_failure(failures - 1, call.summary).empty()) {
            for (rules::Finding& finding : rules_.judge_repeated_failure(failures, call.summary)) {
                add_risk({std::move(finding), call.started, call_});
            }
        }
    }

    void analyze_activity(Index index) {
        const session::Activity& activity = session_.processes.activities[index];
        const auto action = action_of(activity.op);
        if (!action) {
            return;
        }
        const bool is_link = activity.op == Op::Link;
        effects::FileEffect effect{.path = is_link ? activity.other : activity.target,
                                   .renamed_to = is_link ? "" : activity.other,
                                   .action = *action,
                                   .evidence = TouchSource::Observed,
                                   .recursive = activity.directory && *action == Action::Renamed};
        const std::string_view server =
            activity.process == kNone ? std::string_view() : session_.processes.processes[activity.process].mcp_server;
        for (rules::Finding& finding : rules_.judge_touch(effect, analyzed_.roots)) {
            if (!server.empty() && activity.call == kNone) {
                finding.detail += fmt::format(", by the MCP server {}, outside any call", server);
            }
            if (activity.blocked || activity.failed) {
                finding.detail += activity.blocked ? " (blocked)" : " (failed)";
            }
            // Many programs look for ~/.netrc and the like as a matter of course.
            finding.severity = activity.failed && !activity.blocked ? rules::Severity::Low : finding.severity;
            add_risk({std::move(finding), activity.time, activity.call, index}, TouchSource::Observed);
        }
        if (activity.failed || activity.blocked || !confirm_touch(activity.call, effect, index)) {
            add_touch({std::move(effect), activity.time, activity.call, index});
        }
    }

    void add_touch(Touch touch) {
        const effects::Roots& roots = analyzed_.roots;
        const auto holds_it = [&touch](const std::string& folder) { return is_within(touch.effect.path, folder); };
        touch.outside_project =
            !roots.project.empty() && !holds_it(roots.project) && std::ranges::none_of(roots.added, holds_it);
        touch.sensitive = !rules_.sensitive_kind(touch.effect.path, roots).empty();
        touch.effect.path = SharedText::pooled(touch.effect.path);
        analyzed_.touches.push_back(std::move(touch));
    }

    /// Whether no finding like it came before. A call's are alike by rule; any others, by rule and path.
    bool is_first_of_its_kind(const SessionFinding& risk) {
        const std::string key = risk.call != kNone ? fmt::format("{} {}", risk.call, risk.finding.rule)
                                                   : fmt::format("{} {}", risk.finding.rule, risk.finding.detail);
        const bool first = analyzer_.observed_risks.find(key) == kNone;
        if (first) {
            analyzer_.observed_risks.add(key, 0);
        }
        return first;
    }

    /// What a call's input tells is always kept. What was seen afterwards is kept only if it is news.
    void add_risk(SessionFinding risk, TouchSource evidence = TouchSource::Inferred) {
        if (is_first_of_its_kind(risk) || evidence == TouchSource::Inferred) {
            analyzed_.add_finding(std::move(risk));
        }
    }

    SessionAnalyzer& analyzer_;
    AnalyzedSession& analyzed_;
    const session::Session& session_;
    const rules::RuleSet& rules_;
    const record::Record& record_;
    Index call_ = kNone;
    std::optional<SecretTracker> secrets_;
};

}  // namespace

void analyze_record(SessionAnalyzer& analyzer, const rules::RuleSet& rules, const record::Record& record,
                    const session::RecordRef& where) {
    const std::string& client = analyzer.analyzed.session.client;
    const auto meant = clients::client_named(client.empty() ? record.head.client : client).reclassified(record);
    RecordAnalyzer(analyzer, rules, meant ? *meant : record).run(where);
}

}  // namespace aftertrace::analysis
