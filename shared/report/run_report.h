#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "report/text/terminal.h"
#include "session/process_event.h"

namespace aftertrace::report {

/// Rows up to a limit. The session's log has those that were left out.
template <class Row>
struct RunSection {
    std::vector<Row> rows;
    std::uint64_t omitted = 0;
};

/// Events that differ only in their time and process.
struct EventRow {
    session::ProcessEvent first;
    std::uint64_t count = 0;
};

struct ProcessRow {
    std::int32_t pid = 0;
    std::optional<std::int32_t> ppid;
    std::size_t depth = 0;
    std::string command;
    std::optional<std::int32_t> exit_status;
};

struct FolderReads {
    std::string folder;
    std::uint64_t count = 0;
};

struct RunReport {
    std::string session;
    std::vector<std::string> argv;
    std::string cwd;
    json::Value policy;
    Millis started = 0;
    Millis ended = 0;
    int exit_status = 0;
    std::size_t still_running = 0;
    std::uint64_t events = 0;
    std::uint64_t blocked = 0;
    RunSection<EventRow> sensitive;
    RunSection<EventRow> destinations;
    RunSection<EventRow> writes;
    RunSection<EventRow> deletions;
    RunSection<EventRow> gaps;
    RunSection<ProcessRow> processes;  ///< depth first
    RunSection<FolderReads> reads;
};

/// Sums a run up as it goes, in bounded memory. Give it only what has been redacted.
class RunReportBuilder {
public:
    /// `start` is the body of the RunStart record.
    void begin(const std::string& session, Millis time, const json::Value& start);
    void add(const session::ProcessEvent& event);

    /// `survivors` is the number of processes that are still running.
    RunReport build(Millis ended, int exit_status, std::size_t survivors) const;

private:
    struct Section {
        std::map<std::string, EventRow> rows;
        std::uint64_t omitted = 0;

        void add(const session::ProcessEvent& event, std::size_t room);
        RunSection<EventRow> build() const;
    };
    struct Process {
        std::int32_t pid = 0;
        std::string command;
        std::optional<std::int32_t> exit_status;
        std::vector<std::uint64_t> children;
    };

    void add_process(const session::ProcessEvent& event);
    void add_read(const session::ProcessEvent& event);
    std::vector<ProcessRow> process_tree() const;

    RunReport report_;  ///< all but its rows
    Section sensitive_;
    Section destinations_;
    Section writes_;
    Section deletions_;
    Section gaps_;
    std::map<std::uint64_t, Process> processes_;
    std::map<std::string, std::uint64_t, std::less<>> reads_;
};

/// "ok", "blocked", "failed" or "unknown"
std::string_view event_outcome(const session::ProcessEvent& event);

json::Value run_json(const RunReport& report);
std::string run_markdown(const RunReport& report);
/// A few lines for the end of a run. `problem` may be empty.
std::string run_summary(const RunReport& report, std::string_view path, std::string_view problem,
                        const Terminal& terminal);

}  // namespace aftertrace::report
