#include "session/process_log.h"

#include <fmt/core.h>

#include "base/unicode.h"

namespace aftertrace::session {
namespace {

// The whole command stays in the log.
constexpr std::size_t kCommandColumns = 2000;

class Fold {
public:
    Fold(ProcessLog& log, Index call) : log_(log), call_(call) {}

    void add(const ProcessEvent& event) {
        const Index row = process_row(event);
        if (event.op == Op::Exit) {
            Process& process = log_.processes.edit(row);
            process.ended = event.time;
            process.exit_status = event.status;
        } else if (event.op == Op::Exec && !event.failed()) {
            Process& process = log_.processes.edit(row);
            process.executable = event.path;
            process.command = one_line(command_line(event.argv), kCommandColumns);
            if (!event.mcp_server.empty()) {
                process.mcp_server = event.mcp_server;
            }
        }
        add_activities(event, row);
    }

private:
    // An agent's session that was resumed holds the processes of several runs.
    std::string process_id(std::uint64_t process) const { return fmt::format("{}/{}", log_.run, process); }

    Index process_row(const ProcessEvent& event) {
        const std::string id = process_id(event.process);
        if (const Index known = log_.process_ids.find(id); known != kNone) {
            return known;
        }
        Process process{.pid = event.pid, .call = call_, .mcp_server = event.mcp_server, .started = event.time};
        process.parent = log_.process_ids.find(process_id(event.parent));
        if (process.parent != kNone) {
            process.executable = log_.processes[process.parent].executable;
            process.command = log_.processes[process.parent].command;
        }
        const auto row = static_cast<Index>(log_.processes.size());
        log_.processes.push_back(std::move(process));
        log_.process_ids.add(id, row);
        return row;
    }

    void add_activities(const ProcessEvent& event, Index row) {
        const Op op = event.op == Op::Mount ? Op::Link : event.op;
        // These changed nothing that lasts, and as activities they would be judged like real changes.
        const bool is_idle = event.scaffolding || (event.op == Op::Create && is_noise(event));
        if (op == Op::Fork || op == Op::Exit || op == Op::Gap || event.created || is_idle) {
            return;
        }
        count(event, row, op, event.target(), event.to);
        if (!event.via.empty()) {
            count(event, row, op, event.via, event.to);
        }
        // This is how editors and `sed -i` change a file.
        if (event.replaced) {
            count(event, row, Op::Write, event.to, "");
        }
    }

    void count(const ProcessEvent& event, Index process, Op op, const std::string& target, const std::string& other) {
        const bool noise = is_noise(event);
        const bool deferred = event.pending || event.settles;
        const std::string id =
            fmt::format("{} {} {} {:d}{:d}{:d}{:d}{:d} {} {}{}", process, call_, name_of(op), deferred,
                        !deferred && event.failed(), event.blocked, noise, event.joined, target.size(), target, other);
        Index row = log_.activity_ids.find(id);
        if (row == kNone) {
            row = static_cast<Index>(log_.activities.size());
            log_.activity_ids.add(id, row);
            log_.activities.push_back({.process = process,
                                       .call = call_,
                                       .op = op,
                                       .target = target,
                                       .other = other,
                                       .time = event.time,
                                       .failed = event.failed(),
                                       .blocked = event.blocked,
                                       .noise = noise,
                                       .joined = event.joined,
                                       .pending = deferred,
                                       .directory = event.directory});
        }
        Activity& activity = log_.activities.edit(row);
        if (event.settles) {
            // One success outweighs any number of failures.
            activity.failed = event.failed() && (activity.pending || activity.failed);
            activity.pending = false;
        } else {
            ++activity.count;
        }
    }

    ProcessLog& log_;
    Index call_;
};

}  // namespace

std::vector<TreeRow> process_tree(const ProcessLog& log) {
    std::vector<std::vector<Index>> children(log.processes.size());
    std::vector<TreeRow> waiting;  // the next is last
    for (auto index = static_cast<Index>(log.processes.size()); index-- > 0;) {
        if (const Index parent = log.processes[index].parent; parent == kNone) {
            waiting.push_back({index, 0});
        } else {
            children[parent].push_back(index);
        }
    }
    std::vector<TreeRow> rows;
    while (!waiting.empty()) {
        const TreeRow row = rows.emplace_back(waiting.back());
        waiting.pop_back();
        for (const Index child : children[row.process]) {
            waiting.push_back({child, row.depth + 1});
        }
    }
    return rows;
}

void fold_processes(ProcessLog& log, const record::Record& record, Index call) {
    log.run = record.body["run"].string();
    Fold fold(log, call);
    for (const ProcessEvent& event : events_of(record.head, record.body)) {
        fold.add(event);
    }
}

}  // namespace aftertrace::session
