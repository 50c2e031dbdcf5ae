#include "base/resources.h"
#include "json/write.h"
#include "report/json/answer_json.h"
#include "report/json/json_values.h"
#include "report/json/review_json.h"
#include "report/json/session_json.h"
#include "report/report_content.h"

namespace aftertrace::report {
namespace {

using session::kNone;

json::Array processes_json(const session::Session& session) {
    const auto& processes = session.processes.processes;
    return json::array_of(processes, [&](const session::Process& process) {
        return json::Object{{"pid", process.pid},
                            {"ppid", process.parent == kNone ? json::Value() : processes[process.parent].pid},
                            {"call", call_id_or_null(session, process.call)},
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
    const session::Session& session = content.analyzed.session;
    json::Value report;
    report.set("aftertrace", version());
    report.set("review", review_json(content.review));
    report.set("risks", json::array_of(content.findings, finding_json));
    report.set("secrets", json::array_of(content.secrets, secret_json));
    report.set("files", json::array_of(content.files.touches, touch_json));
    report.set("unknown_commands", content.files.unknown_commands);
    json::Value story = story_json(content.analyzed, content.story, content.bodies);
    for (json::Member& member : story.edit_members()) {
        report.set(member.key, std::move(member.value));
    }
    report.set("processes", processes_json(session));
    report.set("destinations", json::array_of(content.destinations, destination_json));
    return json::write_pretty(report) + "\n";
}

}  // namespace aftertrace::report
