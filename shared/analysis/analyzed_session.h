#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/secret_rank.h"
#include "analysis/test_runs.h"
#include "rules/rule_set.h"
#include "session/session.h"

namespace aftertrace::analysis {

using session::Index;
using session::kNone;

struct Touch {
    effects::FileEffect effect;
    Millis time = 0;
    Index call = kNone;      ///< kNone for an observed touch that no call caused
    Index activity = kNone;  ///< for an observed touch
    bool outside_project = false;
    bool sensitive = false;
};

enum class FindingStatus : std::uint8_t { Open, Reviewed };
constexpr auto enum_names(FindingStatus) {
    return names("open", "reviewed");
}

struct SessionFinding {
    rules::Finding finding;
    Millis time = 0;
    Index call = kNone;
    Index activity = kNone;
    FindingStatus status = FindingStatus::Open;
};

enum class Role : std::uint8_t { Seen, Used };
constexpr auto enum_names(Role) {
    return names("seen", "used");
}

/// The kind of a sighting that stands for whatever a file holds.
inline constexpr std::string_view kWholeFileKind = "file";

struct SecretSighting {
    std::string kind;
    std::string fingerprint;  ///< empty for what was sent in a variable or a file
    std::string name;
    Role role = Role::Seen;
    Millis time = 0;
    Index call = kNone;              ///< kNone in a prompt, a message or a process's arguments
    std::vector<std::string> files;  ///< for Seen, what the call read; for Used, what it wrote or sent
    std::vector<std::string> hosts;  ///< for Used: where the call connects
    Standing standing = Standing::Printed;
    redact::Look look = redact::Look::Random;
};

struct AnalyzedCall {
    Index first_touch = 0;  ///< with touch_count, the touches told from the call's input
    std::uint32_t touch_count = 0;
    std::uint32_t unknown_commands = 0;
    rules::Severity worst = rules::Severity::None;
    TestCommand tests = TestCommand::No;
};

struct TestRun {
    Index call = kNone;  ///< kNone if there was no run
    TestVerdict verdict;
};

/// A session, and what today's rules make of it. A copy is a cheap snapshot. The lists only grow, and they include
/// inherited calls, which answers across sessions must leave out.
struct AnalyzedSession {
    session::Session session;
    effects::Roots roots;
    SharedVector<AnalyzedCall> calls;  ///< parallel to session.calls
    SharedVector<Touch> touches;
    SharedVector<SessionFinding> findings;
    SharedVector<SecretSighting> secrets;
    TestRun last_test;
    std::uint64_t damaged_lines = 0;  ///< unreadable or missing, and not for a crash in mid-write

    void add_finding(SessionFinding found) {
        if (found.call != kNone) {
            rules::Severity& worst = calls.edit(found.call).worst;
            worst = std::max(worst, found.finding.severity);
        }
        findings.push_back(std::move(found));
    }
    bool is_inherited(Index call) const { return call != kNone && session.calls[call].inherited; }
};

using AnalyzedPtr = std::shared_ptr<const AnalyzedSession>;

}  // namespace aftertrace::analysis
