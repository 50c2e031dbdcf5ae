#include <algorithm>

#include "base/text.h"
#include "base/unicode.h"
#include "report/run_report.h"
#include "report/text/units.h"

namespace aftertrace::report {
namespace {

constexpr std::size_t kAlarmsInSummary = 10;
constexpr std::size_t kDeepestIndent = 30;

std::string single_line(std::string_view text) {
    return replace_all(terminal_safe(text), "\n", "\\n");
}

std::string event_row(const EventRow& row) {
    const session::ProcessEvent& event = row.first;
    std::string text = fmt::format("{}{:<8} {}", event.blocked ? "BLOCKED " : "", name_of(event.op), event.target());
    if (!event.to.empty()) {
        text += fmt::format(" -> {}", event.to);
    }
    if (!event.sensitive.empty()) {
        text += fmt::format(" ({})", event.sensitive);
    }
    if (event_outcome(event) == "failed") {
        text += fmt::format(" (failed: {})", event.error);
    } else if (event_outcome(event) == "unknown") {
        text += " (outcome unknown)";
    }
    return row.count > 1 ? fmt::format("{} × {}", text, grouped(row.count)) : text;
}

std::string process_row(const ProcessRow& row) {
    const std::string text =
        fmt::format("{:{}}{} {}", "", 2 * std::min(row.depth, kDeepestIndent), row.pid, row.command);
    if (!row.exit_status) {
        return text + " (still running)";
    }
    return *row.exit_status == 0 ? text : fmt::format("{} (exit {})", text, *row.exit_status);
}

std::string read_row(const FolderReads& reads) {
    return fmt::format("{:>7}  {}", grouped(reads.count), reads.folder);
}

std::string gap_row(const EventRow& row) {
    return row.first.text;
}

// Recorded text goes only in indented code, where Markdown interprets nothing and nothing can end the block.
std::string code_line(std::string_view text) {
    return "    " + single_line(text) + "\n";
}

template <class Row>
std::string run_section(std::string_view title, const RunSection<Row>& section, std::string (*row_text)(const Row&)) {
    std::string text = fmt::format("\n## {}\n\n{}", title, section.rows.empty() ? "None.\n" : "");
    for (const Row& row : section.rows) {
        text += code_line(row_text(row));
    }
    if (section.omitted != 0) {
        text += fmt::format("\nThe session's log holds {} more.\n", grouped(section.omitted));
    }
    return text;
}

std::string totals(const RunReport& report) {
    const auto size = [](const RunSection<EventRow>& section, std::string_view noun) {
        return (section.omitted != 0 ? "over " : "") + counted(section.rows.size(), noun);
    };
    return fmt::format(
        "exit status {}; {} in {}; {} sensitive, {} blocked, {}, {}, {}", report.exit_status,
        counted(report.events, "event"), counted(report.processes.rows.size() + report.processes.omitted, "process"),
        grouped(report.sensitive.rows.size()), grouped(report.blocked), size(report.destinations, "destination"),
        size(report.writes, "write"), size(report.deletions, "deletion"));
}

std::vector<std::string> alarms_of(const RunReport& report) {
    std::vector<std::string> alarms;
    for (const EventRow& row : report.sensitive.rows) {
        alarms.push_back(event_row(row));
    }
    for (const EventRow& row : report.destinations.rows) {
        if (row.first.blocked) {
            alarms.push_back(event_row(row));
        }
    }
    for (const EventRow& row : report.gaps.rows) {
        alarms.push_back(gap_row(row));
    }
    return alarms;
}

}  // namespace

std::string run_markdown(const RunReport& report) {
    std::string text = fmt::format("# Run {}\n\n", report.session);
    text += code_line(session::command_line(report.argv)) + code_line("in " + report.cwd);
    text += fmt::format("\nFrom {} to {}: {}.\n", to_rfc3339(report.started), to_rfc3339(report.ended), totals(report));
    if (report.still_running != 0) {
        text += "\nSome processes are still running. This report is written again when the last one exits.\n";
    }
    text += run_section("Sensitive touches", report.sensitive, event_row);
    text += run_section("Destinations", report.destinations, event_row);
    text += run_section("Writes", report.writes, event_row);
    text += run_section("Deletions", report.deletions, event_row);
    text += run_section("Process tree", report.processes, process_row);
    text += run_section("Reads by directory", report.reads, read_row);
    text += run_section("Gaps in the record", report.gaps, gap_row);
    return text;
}

std::string run_summary(const RunReport& report, std::string_view path, std::string_view problem,
                        const Terminal& terminal) {
    std::string text;
    const auto add = [&](std::string_view line, Tone tone) { text += terminal.paint(single_line(line), tone) + "\n"; };
    add(fmt::format("aftertrace: run {}: {}", short_id(report.session), totals(report)), Tone::Strong);
    const std::vector<std::string> alarms = alarms_of(report);
    for (std::size_t index = 0; index < std::min(alarms.size(), kAlarmsInSummary); ++index) {
        add("  " + alarms[index], Tone::Bad);
    }
    if (alarms.size() > kAlarmsInSummary) {
        add(fmt::format("  and {} more", grouped(alarms.size() - kAlarmsInSummary)), Tone::Bad);
    }
    if (report.still_running != 0) {
        add(fmt::format("  {} still running, and recorded in the background", report.still_running), Tone::Warning);
    }
    if (!problem.empty()) {
        add(fmt::format("  warning: {}", problem), Tone::Warning);
    }
    if (!path.empty()) {
        add(fmt::format("  report: {} (and report.json)", path), Tone::Dim);
    }
    return text;
}

}  // namespace aftertrace::report
