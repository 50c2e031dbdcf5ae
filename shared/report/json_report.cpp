#include "base/resources.h"
#include "json/write.h"
#include "report/answer_json.h"
#include "report/report_content.h"
#include "report/session_json.h"

namespace aftertrace::report {
namespace {

using session::Index;
using session::kNone;

json::Value call_id(const session::Session& session, Index call) {
    return call == kNone ? json::Value() : json::Value(session.calls[call].id);
}

json::Array words_json(const ReportContent& content, const SharedVector<session::Words>& list) {
    const session::Session& session = content.review.session;
    return json::array_of(list, [&](const session::Words& words) {
        return json::Object{{"time", time_or_null(words.time)},
                            {"agent_id", words.agent == kNone ? json::Value() : session.agents[words.agent].id},
                            {"inherited", words.inherited},
                            {"text", content.bodies.text(words)}};
    });
}

json::Array marks_json(const session::Session& session) {
    return json::array_of(session.marks, [&](const session::Mark& mark) {
        return json::Object{{"time", time_or_null(mark.time)},
                            {"kind", name_of(mark.kind)},
                            {"call", call_id(session, mark.call)},
                            {"text", mark.text}};
    });
}

json::Array processes_json(const session::Session& session) {
    const auto& processes = session.processes.processes;
    return json::array_of(processes, [&](const session::Process& process) {
        return json::Object{{"pid", process.pid},
                            {"ppid", process.parent == kNone ? json::Value() : processes[process.parent].pid},
                            {"call", call_id(session, process.call)},
                            {"executable", process.executable},
                            {"command", process.command},
                            {"mcp_server", text_or_null(process.mcp_server)},
                            {"started", time_or_null(process.started)},
                            {"ended", time_or_null(process.ended)},
                            {"exit_status", process.ended == 0 ? json::Value() : process.exit_status}};
    });
}

json::Value destination_json(const analysis::Destination& destination) {
    return json::Object{{"address", destination.address},   {"first", time_or_null(destination.first)},
                        {"attempts", destination.attempts}, {"failed", destination.failed},
                        {"blocked", destination.blocked},   {"programs", json::array_of(destination.programs)}};
}

}  // namespace

std::string json_report(const ReportContent& content) {
    const session::Session& session = content.review.session;
    json::Value report;
    report.set("aftertrace", version());
    report.set("session", summary_json(content.summary));
    report.set("risks", json::array_of(content.findings, finding_json));
    report.set("secrets", json::array_of(content.secrets, secret_json));
    report.set("files", json::array_of(content.files.touches, touch_json));
    report.set("unknown_commands", content.files.unknown_commands);
    report.set("prompts", words_json(content, session.prompts));
    report.set("messages", words_json(content, session.messages));
    report.set("calls", json::array_of(session::calls_in_order(session), [&](Index call) {
                   return call_json(content.review, call, content.bodies.detail(session.calls[call]));
               }));
    report.set("marks", marks_json(session));
    report.set("processes", processes_json(session));
    report.set("destinations", json::array_of(content.destinations, destination_json));
    return json::write_pretty(report) + "\n";
}

}  // namespace aftertrace::report
