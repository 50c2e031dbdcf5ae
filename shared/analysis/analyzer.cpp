#include "analysis/analyzer.h"

#include <algorithm>
#include <optional>

#include "analysis/secret_tracker.h"
#include "analysis/test_runs.h"
#include "base/path.h"
#include "base/text.h"
#include "clients/client.h"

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
        }
        update_roots();
        if (added.request) {
            analyze_input(*added.request);
        }
        if (added.response) {
            analyze_output(*added.response);
        }
        if (record_.head.kind == Kind::Result && !had_failed) {
            look_for_loop();
        }
        const Kind kind = record_.head.kind;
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
        analyzed_.roots.project = session_.cwd;
        if (!record_.body.has("transcript_path")) {
            return;
        }
        // A store may be read by another user, or on another machine. The transcript's path tells whose home ~ was.
        const clients::ClientFiles& files = clients::client_named(session_.client).profile().files;
        const std::size_t end = session_.transcript.find(fmt::format("/{}/{}/", files.folder, files.transcripts));
        effects::Roots& roots = analyzed_.roots;
        if (end != std::string::npos && std::string_view(session_.transcript).substr(0, end) != roots.home) {
            roots.home = session_.transcript.substr(0, end);
            roots.clients.clear();
            for (const clients::Client* client : clients::all_clients()) {
                roots.clients.push_back(fmt::format("{}/{}", roots.home, client->profile().files.folder));
            }
        }
    }

    void analyze_input(const call::Request& request) {
        const effects::ToolCall call{request, analyzed_.roots};
        rules::CallHistory history{.file_secrets = secrets_->file_secrets(), .memory = &analyzer_.rule_memory};
        rules::Judgement judgement = rules_.judge(call, history);
        if (const auto in_files = secrets_->add_sent(call, !judgement.effects.hosts.empty()); !in_files.empty()) {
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
            if (!confirm_touch(call_, change, kNone)) {
                for (rules::Finding& finding :
                     rules_.judge_touch(change, analyzed_.roots, {.memory = &analyzer_.rule_memory})) {
                    add_risk({std::move(finding), time, call_}, TouchSource::Reported);
                }
                add_touch({std::move(change), time, call_});
            }
        }
        secrets_->add_sightings("output", Role::Seen, {});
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
            if (earlier.outcome != Outcome::Failed || earlier.tool != call.tool || earlier.summary != call.summary) {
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
        touch.outside_project = !roots.project.empty() && !is_within(touch.effect.path, roots.project);
        touch.sensitive = !rules_.sensitive_kind(touch.effect.path, roots).empty();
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
        if (!is_first_of_its_kind(risk) && evidence != TouchSource::Inferred) {
            return;
        }
        if (risk.call != kNone) {
            rules::Severity& worst = analyzed_.calls.edit(risk.call).worst;
            worst = std::max(worst, risk.finding.severity);
        }
        analyzed_.findings.push_back(std::move(risk));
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
    RecordAnalyzer(analyzer, rules, record).run(where);
}

}  // namespace aftertrace::analysis
