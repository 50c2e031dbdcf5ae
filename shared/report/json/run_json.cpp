#include "report/run_report.h"

namespace aftertrace::report {
namespace {

json::Array event_rows_json(const RunSection<EventRow>& section) {
    return json::array_of(section.rows, [](const EventRow& row) {
        json::Value shown = session::event_json(row.first);
        shown.set("outcome", event_outcome(row.first));
        shown.set("count", row.count);
        shown.set("first", to_rfc3339(row.first.time));
        return shown;
    });
}

json::Value process_row_json(const ProcessRow& row) {
    return json::Object{{"pid", row.pid},
                        {"ppid", row.ppid},
                        {"depth", row.depth},
                        {"command", row.command},
                        {"exit_status", row.exit_status}};
}

json::Value folder_reads_json(const FolderReads& reads) {
    return json::Object{{"directory", reads.folder}, {"count", reads.count}};
}

}  // namespace

json::Value run_json(const RunReport& report) {
    json::Value shown = json::Object{{"session", report.session},
                                     {"argv", json::array_of(report.argv)},
                                     {"cwd", report.cwd},
                                     {"policy", report.policy},
                                     {"started", to_rfc3339(report.started)},
                                     {"ended", to_rfc3339(report.ended)},
                                     {"exit_status", report.exit_status},
                                     {"still_running", report.still_running},
                                     {"events", report.events},
                                     {"blocked", report.blocked}};
    shown.set("sensitive", event_rows_json(report.sensitive));
    shown.set("destinations", event_rows_json(report.destinations));
    shown.set("writes", event_rows_json(report.writes));
    shown.set("deletions", event_rows_json(report.deletions));
    // Flat, because a nested tree could be deeper than a JSON reader allows.
    shown.set("processes", json::array_of(report.processes.rows, process_row_json));
    shown.set("reads", json::array_of(report.reads.rows, folder_reads_json));
    shown.set("gaps", event_rows_json(report.gaps));
    shown.set("omitted", json::Object{{"sensitive", report.sensitive.omitted},
                                      {"destinations", report.destinations.omitted},
                                      {"writes", report.writes.omitted},
                                      {"deletions", report.deletions.omitted},
                                      {"processes", report.processes.omitted},
                                      {"reads", report.reads.omitted},
                                      {"gaps", report.gaps.omitted}});
    return shown;
}

}  // namespace aftertrace::report
