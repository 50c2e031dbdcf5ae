#include <algorithm>
#include <array>

#include "base/text.h"
#include "base/unicode.h"
#include "report/run_report.h"
#include "report/text/units.h"

namespace aftertrace::report {
namespace {

constexpr std::size_t kAlarmsInSummary = 10;
constexpr std::int64_t kDeepestIndent = 30;

std::uint64_t count_of(const json::Value& number) {
    return static_cast<std::uint64_t>(number.integer());
}

std::string single_line(std::string_view text) {
    return replace_all(terminal_safe(text), "\n", "\\n");
}

std::string event_row(const json::Value& row) {
    const std::string_view outcome = row["outcome"].string();
    std::string text = fmt::format("{}{:<8} {}", outcome == "blocked" ? "BLOCKED " : "", row["op"].string(),
                                   row[row.has("address") ? "address" : "path"].string());
    if (row.has("to")) {
        text += fmt::format(" -> {}", row["to"].string());
    }
    if (row.has("holds")) {
        text += fmt::format(" ({})", row["holds"].string());
    }
    if (outcome == "failed") {
        text += fmt::format(" (failed: {})", row["error"].string());
    } else if (outcome == "unknown") {
        text += " (outcome unknown)";
    }
    return count_of(row["count"]) > 1 ? fmt::format("{} × {}", text, grouped(count_of(row["count"]))) : text;
}

std::string process_row(const json::Value& row) {
    const json::Value& status = row["exit_status"];
    const std::string end = status.is_null() ? " (still running)" : fmt::format(" (exit {})", status.integer());
    return fmt::format("{:{}}{} {}{}", "", 2 * std::min(row["depth"].integer(), kDeepestIndent), row["pid"].integer(),
                       row["command"].string(), status.is_null() || status.integer() != 0 ? end : "");
}

std::string read_row(const json::Value& row) {
    return fmt::format("{:>7}  {}", grouped(count_of(row["count"])), row["directory"].string());
}

std::string gap_row(const json::Value& row) {
    return std::string(row["text"].string());
}

struct Section {
    std::string_view key;
    std::string_view title;
    std::string (*row)(const json::Value&);
};

constexpr auto kSections = std::to_array<Section>({
    {"sensitive", "Sensitive touches", event_row},
    {"destinations", "Destinations", event_row},
    {"writes", "Writes", event_row},
    {"deletions", "Deletions", event_row},
    {"processes", "Process tree", process_row},
    {"reads", "Reads by directory", read_row},
    {"gaps", "Gaps in the record", gap_row},
});

// Recorded text goes only in indented code, where Markdown interprets nothing and nothing can end the block.
std::string code_line(std::string_view text) {
    return "    " + single_line(text) + "\n";
}

std::string totals(const json::Value& report) {
    const auto size = [&report](std::string_view key, std::string_view noun) {
        return (report["omitted"][key].integer() != 0 ? "over " : "") + counted(report[key].items().size(), noun);
    };
    const std::uint64_t processes = report["processes"].items().size() + count_of(report["omitted"]["processes"]);
    return fmt::format("exit status {}; {} in {} {}; {} sensitive, {} blocked, {}, {}, {}",
                       report["exit_status"].integer(), counted(count_of(report["events"]), "event"),
                       grouped(processes), processes == 1 ? "process" : "processes",
                       grouped(report["sensitive"].items().size()), grouped(count_of(report["blocked"])),
                       size("destinations", "destination"), size("writes", "write"), size("deletions", "deletion"));
}

}  // namespace

std::string run_markdown(const json::Value& report) {
    std::vector<std::string> argv;
    for (const json::Value& word : report["argv"].items()) {
        argv.emplace_back(word.string());
    }
    std::string text = fmt::format("# Run {}\n\n", report["session"].string());
    text += code_line(session::command_line(argv)) + code_line(fmt::format("in {}", report["cwd"].string()));
    text += fmt::format("\nFrom {} to {}: {}.\n", report["started"].string(), report["ended"].string(), totals(report));
    if (report["still_running"].integer() != 0) {
        text += "\nSome processes are still running. This report is written again when the last one exits.\n";
    }
    for (const Section& section : kSections) {
        text += fmt::format("\n## {}\n\n{}", section.title, report[section.key].items().empty() ? "None.\n" : "");
        for (const json::Value& row : report[section.key].items()) {
            text += code_line(section.row(row));
        }
        if (const std::uint64_t omitted = count_of(report["omitted"][section.key]); omitted != 0) {
            text += fmt::format("\nThe session's log holds {} more.\n", grouped(omitted));
        }
    }
    return text;
}

std::string run_summary(const json::Value& report, std::string_view path, std::string_view problem,
                        const Terminal& terminal) {
    std::string text;
    const auto add = [&](std::string_view line, Tone tone) { text += terminal.paint(single_line(line), tone) + "\n"; };
    add(fmt::format("aftertrace: run {}: {}", short_id(report["session"].string()), totals(report)), Tone::Strong);
    std::size_t alarms = 0;
    for (const Section& section : kSections) {
        for (const json::Value& row : report[section.key].items()) {
            const bool alarming = is_one_of(section.key, {"sensitive", "gaps"}) ||
                                  (section.key == "destinations" && row["blocked"].is_true());
            if (alarming && ++alarms <= kAlarmsInSummary) {
                add("  " + section.row(row), Tone::Bad);
            }
        }
    }
    if (alarms > kAlarmsInSummary) {
        add(fmt::format("  and {} more", grouped(alarms - kAlarmsInSummary)), Tone::Bad);
    }
    if (const std::int64_t survivors = report["still_running"].integer(); survivors != 0) {
        add(fmt::format("  {} still running, and recorded in the background", survivors), Tone::Warning);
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
