#include "report/json/session_json.h"

#include <algorithm>
#include <functional>
#include <vector>

#include "clients/names.h"
#include "report/json/json_values.h"

namespace aftertrace::report {
namespace {

/// A braced list would copy every value, and `list` makes thousands of these.
class Members {
public:
    explicit Members(std::size_t count) { members_.reserve(count); }

    Members&& add(const char* key, json::Value value) && {
        members_.push_back({key, std::move(value)});
        return std::move(*this);
    }
    json::Value done() && { return std::move(members_); }

private:
    json::Object members_;
};

json::Value call_json(const analysis::AnalyzedSession& analyzed, session::Index call, const library::Bodies& bodies) {
    const session::Call& made = analyzed.session.calls[call];
    const library::CallBody detail = bodies.detail(made);
    return Members(20)
        .add("id", made.id.view())
        .add("tool", made.tool.view())
        .add("kind", name_of(made.kind))
        .add("agent_id", made.agent == session::kNone ? json::Value() : analyzed.session.agents[made.agent].id)
        .add("started", time_or_null(made.started))
        .add("ended", time_or_null(made.ended))
        .add("outcome", name_of(made.outcome))
        .add("ran", made.ran == session::Ran::Unknown ? json::Value() : json::Value(made.ran == session::Ran::Yes))
        .add("initiator", name_of(made.initiator))
        .add("input", detail.input)
        .add("requested_input", bodies.body(made.extras->requested_input).take("input"))
        .add("output", detail.output)
        .add("cwd", text_or_null(detail.request.cwd))
        .add("allowed_by", text_or_null(detail.response.allowed_by))
        .add("sandboxed", detail.response.sandboxed)
        .add("live", made.live)
        .add("inherited", made.inherited)
        .add("held", made.held)
        .add("unknown_commands", analyzed.calls[call].unknown_commands)
        .done();
}

/// The log has them as they were recorded, and an import can add earlier ones.
template <class Item>
std::vector<std::reference_wrapper<const Item>> by_time(const SharedVector<Item>& items) {
    std::vector<std::reference_wrapper<const Item>> sorted;
    sorted.reserve(items.size());
    for (const Item& item : items) {
        sorted.emplace_back(item);
    }
    std::stable_sort(sorted.begin(), sorted.end(), [](const Item& a, const Item& b) { return a.time < b.time; });
    return sorted;
}

template <class Words>
json::Value words_json(const session::Session& session, const Words& words, const library::Bodies& bodies) {
    return json::array_of(words, [&](const session::Message& said) {
        return json::Object{{"time", time_or_null(said.time)},
                            {"text", bodies.text(said)},
                            {"agent_id", said.agent == session::kNone ? json::Value() : session.agents[said.agent].id},
                            {"inherited", said.inherited}};
    });
}

json::Value marks_json(const session::Session& session) {
    return json::array_of(by_time(session.marks), [&](const session::Mark& mark) {
        return json::Object{{"time", time_or_null(mark.time)},
                            {"kind", name_of(mark.kind)},
                            {"call", call_id_or_null(session, mark.call)},
                            {"text", mark.text}};
    });
}

}  // namespace

json::Value tokens_json(const session::Tokens& tokens) {
    return json::Object{{"input", tokens.input},
                        {"output", tokens.output},
                        {"cache_write_5m", tokens.cache_write_5m},
                        {"cache_write_1h", tokens.cache_write_1h},
                        {"cache_read", tokens.cache_read},
                        {"web_searches", tokens.web_searches}};
}

json::Value summary_json(const analysis::Summary& summary) {
    const analysis::Tally& tally = summary.tally;
    const rules::Finding& worst = summary.worst;
    return Members(32)
        .add("id", summary.id)
        .add("client", clients::shown_id(summary.client))
        .add("cwd", summary.cwd)
        .add("project", summary.project)
        .add("title", summary.title)
        .add("started", time_or_null(summary.started))
        .add("last_activity", time_or_null(summary.last_activity))
        .add("finished", summary.ended)
        .add("tool_calls", tally.calls)
        .add("errors", tally.failed)
        .add("denied", tally.denied)
        .add("cancelled", tally.cancelled)
        .add("fail_rate", tally.fail_rate())
        .add("health", tally.health())
        .add("cost_usd", summary.cost.known ? json::Value(summary.cost.usd) : json::Value())
        .add("cost_complete", summary.cost.complete)
        .add("unpriced_models", json::array_of(summary.cost.unpriced_models))
        .add("tokens", tokens_json(summary.cost.tokens))
        .add("live_calls", tally.live)
        .add("inherited_calls", summary.inherited_calls)
        .add("forked_from", text_or_null(summary.forked_from))
        .add("imported", summary.imported)
        .add("run", summary.is_run)
        .add("within_run", text_or_null(summary.within_run))
        .add("gaps", summary.gaps)
        .add("unknown_commands", summary.unknown_commands)
        .add("findings", summary.findings)
        .add("reviewed_findings", summary.reviewed_findings)
        .add("worst_finding", worst.rule.empty() ? json::Value()
                                                 : json::Object{{"rule", worst.rule},
                                                                {"severity", name_of(worst.severity)},
                                                                {"denied", summary.worst_was_denied}})
        .add("problem", text_or_null(summary.problem))
        .done();
}

json::Value story_json(const analysis::AnalyzedSession& analyzed, const queries::Story& story,
                       const library::Bodies& bodies) {
    const session::Session& session = analyzed.session;
    json::Value shown = json::Object{{"session", summary_json(story.summary)}};
    shown.set("calls",
              json::array_of(story.calls, [&](session::Index call) { return call_json(analyzed, call, bodies); }));
    shown.set("prompts", words_json(session, by_time(session.prompts), bodies));
    shown.set("messages", words_json(session, session.messages, bodies));
    shown.set("thinking", words_json(session, session.thoughts, bodies));
    shown.set("marks", marks_json(session));
    return shown;
}

json::Value call_id_or_null(const session::Session& session, session::Index call) {
    return call == session::kNone ? json::Value() : json::Value(session.calls[call].id.view());
}

}  // namespace aftertrace::report
