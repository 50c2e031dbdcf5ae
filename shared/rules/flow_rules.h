#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "effects/footprint.h"
#include "rules/catalog.h"

namespace aftertrace::rules {

/// The rules that follow data through one call: from a sensitive file to a host, and from a download to a shell.
class FlowJudge {
public:
    FlowJudge(const Table& table, Findings& findings) : table_(table), findings_(findings) {}

    /// Takes the parts of the call in order. `command` is null for a tool that is not a shell, and `sensitive_paths`
    /// are those that the part reads.
    void judge(const shell::Command* command, const effects::Footprint& footprint,
               std::span<const std::string_view> sensitive_paths);

private:
    /// Commands of one sort, and what to say of each, for finding those whose output reaches a later command.
    class Sources {
    public:
        void add(std::size_t position, std::string_view detail) { details_.emplace(position, detail); }
        /// Empty if none lies in the range.
        std::string_view in(shell::Range range) const;
        std::string_view feeding(const shell::Command& command) const;

    private:
        std::map<std::size_t, std::string> details_;
    };

    void flag_sent(std::string_view path, const effects::Footprint& footprint);
    void judge_connection(const shell::Command& command, const effects::Footprint& footprint);
    void judge_downloaded_files(const shell::Command& command, const effects::Footprint& footprint);
    void judge_scripts(const shell::Command& command);
    std::string secret_variable_in(const shell::Command& command) const;
    void note_assignments(const shell::Command& command, std::string_view origin);

    const Table& table_;
    Findings& findings_;
    Sources sensitive_reads_;
    Sources variable_uses_;
    Sources downloads_;
    Sources decoded_;
    /// For each variable that the call sets, where its value came from; empty for a value that is no secret.
    std::map<std::string, std::string, std::less<>> origins_;
    std::set<std::string, std::less<>> downloaded_names_;
};

/// For a finding's detail.
std::string describe_hosts(const std::vector<std::string>& hosts);

}  // namespace aftertrace::rules
