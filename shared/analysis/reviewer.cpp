#include "analysis/reviewer.h"

#include <algorithm>

#include "base/path.h"
#include "base/text.h"
#include "record/entry.h"

namespace aftertrace::analysis {
namespace {

using record::Kind;
using rules::Action;
using rules::Evidence;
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
class Reviewing {
public:
    Reviewing(OpenReview& open, const rules::RuleSet& rules, const record::Record& record)
        : open_(open), review_(open.review), session_(open.review.session), rules_(rules), record_(record) {}

    void run(const session::RecordRef& where) {
        const Index known = record_.head.kind == Kind::Result ? find_call(session_, record_.head.call) : kNone;
        const bool had_failed = known != kNone && session_.calls[known].outcome == Outcome::Failed;
        const session::News news = fold(review_.session, open_.memory, record_, where);
        call_ = news.call;
        secrets_ = record::secrets_of(record_.body);
        while (review_.calls.size() < session_.calls.size()) {
            review_.calls.push_back({});
        }
        update_places();
        if (news.input) {
            review_input();
        }
        if (news.output) {
            review_output();
        }
        if (record_.head.kind == Kind::Result && !had_failed) {
            look_for_loop();
        }
        const Kind kind = record_.head.kind;
        if (news.words || kind == Kind::Unparsed || kind == Kind::Event) {
            add_sightings("", Role::Seen, {});
        } else if (kind == Kind::RunStart || kind == Kind::Process) {
            add_sightings("", Role::Used, {});
        }
        while (open_.activities_reviewed < session_.processes.activities.size()) {
            review_activity(open_.activities_reviewed++);
        }
    }

private:
    void update_places() {
        review_.places.project = session_.cwd;
        // A store may be read by another user, or on another machine. The transcript's path tells whose home ~ was.
        const std::size_t claude = session_.transcript.find("/.claude/projects/");
        if (claude != std::string::npos &&
            std::string_view(session_.transcript).substr(0, claude) != review_.places.home) {
            review_.places.home = session_.transcript.substr(0, claude);
            review_.places.claude = review_.places.home + "/.claude";
        }
    }

    rules::ToolCall tool_call() const {
        const std::string_view cwd = record_.body["cwd"].string();
        return {session_.calls[call_].tool, record_.body["input"], cwd.empty() ? session_.cwd : cwd, review_.places};
    }

    void review_input() {
        rules::CallHistory history;
        for (const record::SecretUse& use : secrets_) {
            if (use.from_file && use.sighting.field == "input") {
                history.file_secrets.push_back(use.sighting.fingerprint);
            }
        }
        rules::Judgement judgement = rules_.judge(tool_call(), history);
        const Millis time = session_.calls[call_].started;
        review_.calls.edit(call_) = {static_cast<Index>(review_.touches.size()),
                                     static_cast<std::uint32_t>(judgement.effects.files.size()),
                                     judgement.effects.unknown_commands, review_.calls[call_].worst};
        for (rules::FileEffect& effect : judgement.effects.files) {
            add_touch({std::move(effect), time, call_});
        }
        for (rules::Finding& finding : judgement.findings) {
            add_risk({std::move(finding), time, call_});
        }
        add_sightings("input", Role::Used, judgement.effects.hosts);
    }

    void review_output() {
        const Millis time = session_.calls[call_].started;
        for (rules::FileEffect& change : rules::reported_changes(tool_call(), record_.body["output"])) {
            if (!confirm_touch(call_, change, kNone)) {
                for (rules::Finding& finding : rules_.judge_touch(change, review_.places)) {
                    add_risk({std::move(finding), time, call_}, Evidence::Reported);
                }
                add_touch({std::move(change), time, call_});
            }
        }
        add_sightings("output", Role::Seen, {});
    }

    /// Firmer evidence for a touch that the input told of replaces it, so that one change is listed once.
    bool confirm_touch(Index call, const rules::FileEffect& effect, Index activity) {
        const CallReview told = call == kNone ? CallReview{} : review_.calls[call];
        for (Index index = told.first_touch; index < told.first_touch + told.touch_count; ++index) {
            const rules::FileEffect& earlier = review_.touches[index].effect;
            const bool same_kind = (earlier.action == Action::Read) == (effect.action == Action::Read);
            const bool open_to_it = activity == kNone || earlier.evidence == Evidence::Inferred;
            if (same_kind && open_to_it && (earlier.path == effect.path || earlier.renamed_to == effect.path)) {
                Touch& touch = review_.touches.edit(index);
                touch.effect.evidence = effect.evidence;
                touch.effect.action = touch.effect.action == Action::Renamed || effect.action == Action::Renamed
                                          ? touch.effect.action
                                          : effect.action;
                touch.activity = activity;
                return true;
            }
        }
        return false;
    }

    void look_for_loop() {
        constexpr std::uint32_t kLongestCount = 100;
        const session::Call& call = session_.calls[call_];
        std::uint32_t failures = 0;
        for (; failures <= call_ && failures < kLongestCount; ++failures) {
            const session::Call& earlier = session_.calls[call_ - failures];
            if (earlier.outcome != Outcome::Failed || earlier.tool != call.tool || earlier.gist != call.gist) {
                break;
            }
        }
        // Only the failure that crosses the rule's threshold is a finding.
        if (failures > 1 && failures < kLongestCount &&
            rules_.judge_repeated_failure(failures - 1, call.gist).empty()) {
            for (rules::Finding& finding : rules_.judge_repeated_failure(failures, call.gist)) {
                add_risk({std::move(finding), call.started, call_});
            }
        }
    }

    void review_activity(Index index) {
        const session::Activity& activity = session_.processes.activities[index];
        const auto action = action_of(activity.op);
        if (!action) {
            return;
        }
        const bool is_link = activity.op == Op::Link;
        rules::FileEffect effect{.path = is_link ? activity.other : activity.target,
                                 .renamed_to = is_link ? "" : activity.other,
                                 .action = *action,
                                 .evidence = Evidence::Observed,
                                 .recursive = activity.directory && *action == Action::Renamed};
        const std::string_view server =
            activity.process == kNone ? std::string_view() : session_.processes.processes[activity.process].mcp_server;
        for (rules::Finding& finding : rules_.judge_touch(effect, review_.places)) {
            if (!server.empty() && activity.call == kNone) {
                finding.detail += fmt::format(", by the MCP server {}, outside any call", server);
            }
            finding.detail += activity.blocked ? " (blocked)" : activity.failed ? " (failed)" : "";
            // Many programs look for ~/.netrc and the like as a matter of course.
            finding.severity = activity.failed && !activity.blocked ? rules::Severity::Low : finding.severity;
            add_risk({std::move(finding), activity.time, activity.call, index}, Evidence::Observed);
        }
        if (activity.failed || activity.blocked || !confirm_touch(activity.call, effect, index)) {
            add_touch({std::move(effect), activity.time, activity.call, index});
        }
    }

    void add_touch(Touch touch) {
        const rules::Places& places = review_.places;
        touch.outside_project = !places.project.empty() && !is_within(touch.effect.path, places.project);
        touch.sensitive = !rules_.sensitive_kind(touch.effect.path, places).empty();
        review_.touches.push_back(std::move(touch));
    }

    /// Whether no finding like it came before. A call's are alike by rule; any others, by rule and path.
    bool is_first_of_its_kind(const Risk& risk) {
        const std::string key = risk.call != kNone ? fmt::format("{} {}", risk.call, risk.finding.rule)
                                                   : fmt::format("{} {}", risk.finding.rule, risk.finding.detail);
        const bool first = open_.observed_risks.find(key) == kNone;
        if (first) {
            open_.observed_risks.add(key, 0);
        }
        return first;
    }

    /// What a call's input tells is always kept. What was seen afterwards is kept only if it is news.
    void add_risk(Risk risk, Evidence evidence = Evidence::Inferred) {
        if (!is_first_of_its_kind(risk) && evidence != Evidence::Inferred) {
            return;
        }
        if (risk.call != kNone) {
            rules::Severity& worst = review_.calls.edit(risk.call).worst;
            worst = std::max(worst, risk.finding.severity);
        }
        review_.risks.push_back(std::move(risk));
    }

    /// Of one field of the body, or of all.
    void add_sightings(std::string_view field, Role role, const std::vector<std::string>& hosts) {
        for (const record::SecretUse& use : secrets_) {
            const redact::Sighting& seen = use.sighting;
            if (field.empty() || seen.field == field) {
                review_.secrets.push_back({seen.kind, seen.fingerprint, seen.name, role, record_.head.time, call_,
                                           role == Role::Seen ? files_read() : std::vector<std::string>(), hosts});
            }
        }
    }

    std::vector<std::string> files_read() const {
        const CallReview told = call_ == kNone ? CallReview{} : review_.calls[call_];
        std::vector<std::string> read;
        std::vector<std::string> others;
        for (Index index = told.first_touch; index < told.first_touch + told.touch_count; ++index) {
            const rules::FileEffect& effect = review_.touches[index].effect;
            (effect.action == Action::Read ? read : others).push_back(effect.path);
        }
        // An edit's result shows the file too.
        return read.empty() ? others : read;
    }

    OpenReview& open_;
    Review& review_;
    const session::Session& session_;
    const rules::RuleSet& rules_;
    const record::Record& record_;
    Index call_ = kNone;
    std::vector<record::SecretUse> secrets_;
};

}  // namespace

void review_record(OpenReview& open, const rules::RuleSet& rules, const record::Record& record,
                   const session::RecordRef& where) {
    Reviewing(open, rules, record).run(where);
}

}  // namespace aftertrace::analysis
