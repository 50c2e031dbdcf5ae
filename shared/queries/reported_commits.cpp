#include "queries/reported_commits.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/text.h"
#include "effects/footprint.h"
#include "shell/walk.h"

namespace aftertrace::queries {
namespace {

enum class Committing : std::uint8_t { No, Yes, Amends };

Committing committing_of(std::string_view script) {
    Committing found = Committing::No;
    shell::walk(script, {}, [&found](const shell::Command& command) {
        if (command.program == "git" && !command.remote) {
            const shell::Options options(effects::git_arguments(command), "m");
            if (options.operand(0) == "commit" && !options.has("dry-run")) {
                found = options.has("amend") ? Committing::Amends : Committing::Yes;
            }
        }
        return shell::Inside();
    });
    return found;
}

/// From lines such as "[main 1a2b3c4] Fix the cart".
std::vector<MadeCommit> commits_in(const std::string& output, session::Index call) {
    static const RE2 kHeading(R"((?m)^\[[^\]\n]+ ([0-9a-f]{7,64})\] (.*)$)", RE2::Latin1);
    std::vector<MadeCommit> commits;
    re2::StringPiece rest(output);
    for (MadeCommit commit{.call = call}; RE2::FindAndConsume(&rest, kHeading, &commit.hash, &commit.subject);) {
        commits.push_back(commit);
    }
    return commits;
}

}  // namespace

void add_reported_commits(const session::Session& session, const library::Bodies& bodies, SessionChanges& changes) {
    std::size_t unnamed = 0;
    for (session::Index index = 0; index < session.calls.size(); ++index) {
        const session::Call& made = session.calls[index];
        if (made.kind != call::ToolKind::Shell || made.inherited || !made.extras->observations.empty() ||
            !contains(made.summary, "git")) {
            continue;
        }
        const auto body = bodies.detail(made);
        const Committing committing = body.request.script ? committing_of(body.request.script->text) : Committing::No;
        if (committing == Committing::No) {
            continue;
        }
        const std::string output = body.output_text();
        const std::vector<MadeCommit> commits = commits_in(output, index);
        if (committing == Committing::Amends && !commits.empty() && !changes.commits.empty()) {
            changes.commits.pop_back();
        }
        changes.commits.insert(changes.commits.end(), commits.begin(), commits.end());
        unnamed +=
            commits.empty() && made.outcome == session::Outcome::Ok && !contains(output, "nothing to commit") ? 1U : 0U;
    }
    std::ranges::stable_sort(changes.commits, {}, &MadeCommit::call);
    if (unnamed != 0) {
        changes.notes.push_back(fmt::format("{} call{} ran `git commit` without printing which commit it made.",
                                            unnamed, unnamed == 1 ? "" : "s"));
    }
}

}  // namespace aftertrace::queries
