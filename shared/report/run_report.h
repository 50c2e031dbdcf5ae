#pragma once

#include <map>
#include <string>
#include <vector>

#include "report/text/table.h"
#include "session/process_event.h"

namespace aftertrace::report {

/// Sums a run up as it goes, in bounded memory: a full section counts what it leaves out, which the log still has.
/// Give it only what has been redacted.
class RunReport {
public:
    /// `start` is the body of the RunStart record.
    void begin(const std::string& session, Millis time, const json::Value& start);
    void add(const session::ProcessEvent& event);

    /// `survivors` is the number of processes that are still running.
    json::Value json(Millis ended, int exit_status, std::size_t survivors) const;

private:
    struct Section {
        struct Row {
            session::ProcessEvent first;
            std::uint64_t count = 0;
        };
        std::map<std::string, Row> rows;
        std::uint64_t omitted = 0;

        void add(const session::ProcessEvent& event, std::size_t room);
        json::Array json() const;
    };
    struct Process {
        std::int32_t pid = 0;
        std::string command;
        std::optional<std::int32_t> exit_status;
        std::vector<std::uint64_t> children;
    };

    void add_process(const session::ProcessEvent& event);
    void add_read(const session::ProcessEvent& event);
    json::Array tree_json() const;

    json::Value head_;
    std::uint64_t events_ = 0;
    std::uint64_t blocked_ = 0;
    Section sensitive_;
    Section destinations_;
    Section writes_;
    Section deletions_;
    Section gaps_;
    std::map<std::uint64_t, Process> processes_;
    std::uint64_t omitted_processes_ = 0;
    std::map<std::string, std::uint64_t, std::less<>> reads_;
    std::uint64_t omitted_reads_ = 0;
};

/// Each takes what RunReport::json() made.
std::string run_markdown(const json::Value& report);
/// A few lines for the end of a run. `problem` may be empty.
std::string run_summary(const json::Value& report, std::string_view path, std::string_view problem,
                        const Terminal& terminal);

}  // namespace aftertrace::report
