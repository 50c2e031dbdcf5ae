#pragma once

#include <string>

#include "effects/footprint.h"
#include "rules/judging.h"

namespace aftertrace::rules {

/// The rules for git that turn on which branch, folder or file a command reaches.
class GitJudge {
public:
    explicit GitJudge(Judging& judging) : judging_(judging) {}

    /// Takes a call's commands in order.
    void judge(const shell::Command& command, const effects::Footprint& footprint);

private:
    void judge_staging(const effects::Footprint& footprint);
    void note_unstaging(std::string_view subcommand, const shell::Options& options,
                        const effects::Footprint& footprint);
    void judge_push(const shell::Command& command, const shell::Options& options, const effects::Footprint& footprint);
    void judge_files_pushed(const effects::Footprint& footprint);
    Branches branches_at(const effects::Footprint& footprint) const;

    Judging& judging_;
    std::string switched_to_;  ///< the branch that this call checks out
};

/// How much a git command could lose in the working tree that it reaches.
Harm harm_in_tree(const shell::Command& command, const effects::Footprint& footprint, const Judging& judging);

}  // namespace aftertrace::rules
