#include "models/process_rows.h"

#include "models/call_rows.h"
#include "report/text/units.h"

namespace aftertrace::viewer {
namespace {

using session::Activity;
using session::Process;

/// More than this many of a process's ordinary operations start out folded.
constexpr std::size_t kFewOperations = 12;
constexpr std::size_t kFewProcesses = 300;
constexpr int kMaxIndent = 16;

bool is_network(const Activity& activity) {
    return activity.op == session::Op::Connect || activity.op == session::Op::Send;
}

Focus process_focus(const analysis::AnalyzedSession& analyzed, Index process) {
    return {Focus::Kind::Process, analyzed.session.id, {}, process};
}

QString command_text(const Process& process) {
    return line_of(process.command.empty() ? process.executable : process.command);
}

Cell time_cell(Millis moment) {
    return muted(text_of(report::time_of_day(moment)));
}

Cell cause_cell(const session::Session& session, Index call, const Process& process) {
    if (call != kNone) {
        return muted(line_of(session.calls[call].tool) + ": " + summary_text(session.calls[call].summary, session.cwd));
    }
    return muted(process.mcp_server.empty() ? "" : "MCP server " + line_of(process.mcp_server));
}

struct ProcessItem {
    enum class Kind : std::uint8_t { Process, Operation, Notable, Operations, Noise };
    const analysis::AnalyzedSession* analyzed = nullptr;
    Index index = kNone;  ///< of the activity for an Operation or a Notable, else of the process
    Index count = 0;
    int depth = 0;
    Kind kind = Kind::Process;
    Fold fold = Fold::Leaf;
};

/// What hangs under one process.
struct Branch {
    std::vector<Index> children;
    std::vector<Index> notable;
    std::vector<Index> ordinary;
    std::vector<Index> noise;

    bool empty() const { return children.empty() && notable.empty() && ordinary.empty() && noise.empty(); }
};

/// One for each process, and a last one that holds the roots.
std::vector<Branch> branches_of(const analysis::AnalyzedSession& analyzed, const TimeRange& range) {
    const session::ProcessLog& log = analyzed.session.processes;
    std::vector<bool> sensitive(log.activities.size());
    for (const analysis::Touch& touch : analyzed.touches) {
        if (touch.sensitive && touch.activity != kNone) {
            sensitive[touch.activity] = true;
        }
    }
    std::vector<Branch> branches(log.processes.size() + 1);
    for (Index index = 0; index < log.activities.size(); ++index) {
        const Activity& activity = log.activities[index];
        if (range.includes(activity.time) && activity.process < log.processes.size()) {
            Branch& branch = branches[activity.process];
            if (sensitive[index] || activity.blocked) {
                branch.notable.push_back(index);
            } else {
                (activity.noise ? branch.noise : branch.ordinary).push_back(index);
            }
        }
    }
    // Last first, so that a parent is kept for any child that is.
    for (auto index = static_cast<Index>(log.processes.size()); index-- > 0;) {
        const Process& process = log.processes[index];
        if (!branches[index].empty() || range.includes(process.started)) {
            (process.parent == kNone ? branches.back() : branches[process.parent]).children.push_back(index);
        }
    }
    return branches;
}

class ProcessRows : public RowsOf<ProcessItem> {
public:
    ProcessRows(OpenSessionsPtr sessions, const TimeRange& range, const Folds& folds) : sessions_(std::move(sessions)) {
        for (const analysis::AnalyzedPtr& analyzed : sessions_->loaded) {
            add_session(*analyzed, branches_of(*analyzed, range), folds);
        }
    }

    int find(const Focus& target) const override {
        return first_where([&](const ProcessItem& each) {
            return each.kind == Kind::Process && each.index == target.index &&
                   target == process_focus(*each.analyzed, each.index);
        });
    }

private:
    using Kind = ProcessItem::Kind;

    static std::string fold_key(const ProcessItem& item) {
        return fmt::format("{}:{}:{}", item.analyzed->session.id, item.index, static_cast<int>(item.kind));
    }

    void add_session(const analysis::AnalyzedSession& analyzed, const std::vector<Branch>& branches,
                     const Folds& folds) {
        std::vector<ProcessItem> waiting;
        const auto wait_for = [&](const Branch& parent, int depth) {
            for (const Index child : parent.children) {
                waiting.push_back({.analyzed = &analyzed, .index = child, .depth = std::min(depth, kMaxIndent)});
            }
        };
        wait_for(branches.back(), 0);
        while (!waiting.empty()) {
            ProcessItem process = waiting.back();
            waiting.pop_back();
            const Branch& branch = branches[process.index];
            if (!branch.empty()) {
                const bool open =
                    !branch.children.empty() || !branch.notable.empty() || branches.size() <= kFewProcesses;
                process.fold = folds.state(fold_key(process), open);
            }
            items_.push_back(process);
            if (process.fold == Fold::Open) {
                add_operations(process, branch, folds);
                wait_for(branch, process.depth + 1);
            }
        }
    }

    void add_operations(const ProcessItem& process, const Branch& branch, const Folds& folds) {
        const auto add_each = [&](const std::vector<Index>& activities, Kind kind, int depth) {
            for (const Index activity : activities) {
                items_.push_back({process.analyzed, activity, 0, depth, kind});
            }
        };
        const auto add_folded = [&](const std::vector<Index>& activities, Kind kind) {
            ProcessItem group{process.analyzed, process.index, static_cast<Index>(activities.size()), process.depth + 1,
                              kind};
            group.fold = folds.state(fold_key(group), false);
            items_.push_back(group);
            if (group.fold == Fold::Open) {
                add_each(activities, Kind::Operation, group.depth + 1);
            }
        };
        add_each(branch.notable, Kind::Notable, process.depth + 1);
        if (branch.ordinary.size() <= kFewOperations) {
            add_each(branch.ordinary, Kind::Operation, process.depth + 1);
        } else {
            add_folded(branch.ordinary, Kind::Operations);
        }
        if (!branch.noise.empty()) {
            add_folded(branch.noise, Kind::Noise);
        }
    }

    static Row describe_operation(const ProcessItem& item) {
        const Activity& activity = item.analyzed->session.processes.activities[item.index];
        Cell what{activity_text(activity, item.analyzed->roots), Tone::Muted, Glyph::File};
        if (item.kind == Kind::Notable) {
            what.tone = Tone::Danger;
            what.glyph = activity.blocked ? Glyph::Ban : Glyph::Key;
        } else if (is_network(activity)) {
            what.glyph = Glyph::Send;
        }
        return {.cells = {what, {}, time_cell(activity.time), activity_result(activity)},
                .target = is_network(activity) || activity.op == session::Op::Exec
                              ? process_focus(*item.analyzed, activity.process)
                              : Focus::file(activity.target),
                .depth = item.depth};
    }

    Row describe(const ProcessItem& item) const override {
        if (item.kind == Kind::Operation || item.kind == Kind::Notable) {
            return describe_operation(item);
        }
        const session::Session& session = item.analyzed->session;
        const Process& process = session.processes.processes[item.index];
        Row row{.target = process_focus(*item.analyzed, item.index),
                .depth = item.depth,
                .fold = item.fold,
                .fold_key = fold_key(item)};
        if (item.kind == Kind::Process) {
            Cell command = code(command_text(process));
            command.glyph = Glyph::Square;
            command.glyph_tone = Tone::Shell;
            row.cells = {command, cause_cell(session, process.call, process), time_cell(process.started),
                         process_result(process)};
        } else {
            const char* noun = item.kind == Kind::Noise ? "library or locale file" : "operation";
            row.cells = {muted(text_of(report::counted(item.count, noun)))};
        }
        return row;
    }

    OpenSessionsPtr sessions_;
};

class NetworkRows : public RowsOf<ProcessItem> {
public:
    NetworkRows(OpenSessionsPtr sessions, const TimeRange& range) : sessions_(std::move(sessions)) {
        for (const analysis::AnalyzedPtr& analyzed : sessions_->loaded) {
            const auto& activities = analyzed->session.processes.activities;
            for (Index index = 0; index < activities.size(); ++index) {
                if (is_network(activities[index]) && range.includes(activities[index].time)) {
                    items_.push_back({analyzed.get(), index});
                }
            }
        }
        std::stable_partition(items_.begin(), items_.end(),
                              [](const ProcessItem& each) { return !activity_of(each).noise; });
    }

    int find(const Focus& target) const override {
        return first_where([&](const ProcessItem& each) {
            const Index process = activity_of(each).process;
            return process == target.index && target == process_focus(*each.analyzed, process);
        });
    }

private:
    static const Activity& activity_of(const ProcessItem& item) {
        return item.analyzed->session.processes.activities[item.index];
    }

    Row describe(const ProcessItem& item) const override {
        const Activity& activity = activity_of(item);
        const Process& process = item.analyzed->session.processes.processes[activity.process];
        Tone tone = activity.noise ? Tone::Muted : Tone::Normal;
        if (activity.blocked) {
            tone = Tone::Danger;
        }
        return {.cells = {{line_of(activity.target), tone, Glyph::Send, Tone::Remote, true},
                          code(command_text(process), Tone::Muted),
                          muted(text_of(report::grouped(activity.count))),
                          time_cell(activity.time),
                          activity_result(activity)},
                .target = process_focus(*item.analyzed, activity.process)};
    }

    OpenSessionsPtr sessions_;
};

}  // namespace

QString activity_text(const Activity& activity, const effects::Roots& roots) {
    const QString text = text_of(name_of(activity.op)) + ' ' + path_text(activity.target, roots);
    return activity.other.empty() ? text : text + " → " + path_text(activity.other, roots);
}

Cell activity_result(const Activity& activity) {
    if (activity.blocked) {
        return {"BLOCKED", Tone::Danger, Glyph::Ban};
    }
    if (activity.failed) {
        return {"failed", Tone::Muted, Glyph::Cross};
    }
    return activity.pending ? outcome_cell(record::Outcome::Unknown) : Cell();
}

Cell process_result(const Process& process) {
    if (process.ended == 0) {
        return {"no exit", Tone::Muted, Glyph::Ring};
    }
    Cell result = outcome_cell(process.exit_status == 0 ? record::Outcome::Ok : record::Outcome::Failed);
    result.text = "exit " + QString::number(process.exit_status);
    return result;
}

Columns process_columns() {
    return {{"Process", nullptr},
            {"Caused by", "Tool: a short command", false, true},
            {"Time", "00:00:00"},
            {"Result", "BLOCKED000"}};
}

RowsPtr process_rows(const OpenSessionsPtr& sessions, const TimeRange& range, const Folds& folds) {
    return std::make_shared<ProcessRows>(sessions, range, folds);
}

Columns network_columns() {
    return {{"Network destination", nullptr},
            {"Process", "a short command line", false, true},
            {"Times", "0,000", true, true},
            {"First", "00:00:00"},
            {"Result", "BLOCKED000"}};
}

RowsPtr network_rows(const OpenSessionsPtr& sessions, const TimeRange& range) {
    return std::make_shared<NetworkRows>(sessions, range);
}

}  // namespace aftertrace::viewer
