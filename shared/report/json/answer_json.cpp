#include "report/json/answer_json.h"

#include "clients/names.h"
#include "report/json/json_values.h"
#include "report/text/call_text.h"

namespace aftertrace::report {
namespace {

/// The members that every answer starts with, then its own.
json::Value with_origin(const analysis::Origin& origin, json::Object own) {
    const bool in_call = origin.call != session::kNone;
    json::Object members;
    members.reserve(own.size() + 9);
    members.push_back({"session", origin.session});
    members.push_back({"client", clients::shown_id(origin.client)});
    members.push_back({"call", in_call ? json::Value(origin.call_id) : nullptr});
    members.push_back({"time", time_or_null(origin.time)});
    members.push_back({"cwd", text_or_null(origin.project)});
    members.push_back({"tool", text_or_null(origin.tool)});
    members.push_back({"agent_id", text_or_null(origin.agent_id)});
    members.push_back({"outcome", in_call ? json::Value(name_of(origin.outcome)) : nullptr});
    members.push_back({"summary", text_or_null(origin.summary)});
    std::move(own.begin(), own.end(), std::back_inserter(members));
    return members;
}

json::Value step_json(const analysis::FlowStep& step) {
    return with_origin(step.origin, {{"role", name_of(step.role)},
                                     {"name", text_or_null(step.name)},
                                     {"files", json::array_of(step.files)},
                                     {"hosts", json::array_of(step.hosts)}});
}

}  // namespace

json::Value touch_json(const analysis::FileTouch& touch) {
    const effects::FileEffect& effect = touch.effect;
    return with_origin(touch.origin, {{"path", effect.path.view()},
                                      {"action", name_of(effect.action)},
                                      {"evidence", name_of(effect.evidence)},
                                      {"renamed_to", text_or_null(effect.renamed_to)},
                                      {"attempt", name_of(touch.attempt)},
                                      {"match", name_of(touch.match)},
                                      {"recursive", effect.recursive},
                                      {"glob", effect.glob},
                                      {"outside_project", touch.outside_project},
                                      {"sensitive", touch.sensitive},
                                      {"noise", touch.noise},
                                      {"diff", text_or_null(diff_text(touch.diffs))}});
}

json::Value finding_json(const analysis::FindingRow& flagged) {
    const rules::Finding& finding = flagged.finding;
    return with_origin(flagged.origin, {{"rule", finding.rule},
                                        {"severity", name_of(finding.severity)},
                                        {"title", finding.title},
                                        {"detail", finding.detail},
                                        {"targets", json::array_of(finding.targets)},
                                        {"id", flagged.id},
                                        {"group", flagged.group},
                                        {"status", name_of(flagged.status)}});
}

json::Value secret_json(const analysis::SecretFlow& flow) {
    return json::Object{{"kind", flow.kind},
                        {"fingerprint", text_or_null(flow.fingerprint)},
                        {"name", flow.names.empty() ? json::Value() : json::Value(flow.names[0])},
                        {"rank", name_of(flow.rank)},
                        {"reason", text_or_null(flow.reason)},
                        {"status", name_of(flow.status)},
                        {"used", flow.was_used()},
                        {"hosts", json::array_of(flow.hosts)},
                        {"transcripts", json::array_of(flow.transcripts)},
                        {"sightings", json::array_of(flow.steps, step_json)}};
}

json::Value hit_json(const queries::SearchHit& hit) {
    return with_origin(hit.origin, {{"in", name_of(hit.place)}, {"snippet", hit.snippet.text}});
}

}  // namespace aftertrace::report
