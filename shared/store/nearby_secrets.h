#pragma once

#include <span>
#include <string>
#include <string_view>

#include "call/diff.h"
#include "store/file_secrets.h"

namespace aftertrace::store {

/// Learns secrets before any call shows them: from this process's environment, which is the agent's, and from the
/// project's env files. What was learnt is marked, so a file is read again only once it has changed.
class NearbySecrets {
public:
    NearbySecrets(redact::Redactor& redactor, FileSecrets& file_secrets, std::string home)
        : redactor_(redactor), file_secrets_(file_secrets), home_(std::move(home)) {}

    /// Only the first call does anything.
    void learn_environment();

    /// The env files with the commonest names, in the folder and above it within its repository. It lists no folder.
    void learn_usual_files(std::string_view cwd);

    /// Those too, and any other env file in the folder or up to `depth` folders below it.
    void learn_all_files(std::string_view cwd, int depth);

    /// The env files that a script names, as in `source ../prod.env` or `--env-file=.env.ci`.
    void learn_named_files(std::string_view script, std::string_view cwd);

    /// A file that is about to be edited names the value that the edit holds alone.
    void learn_edited_file(const std::string& path);

    /// The lines that the edit touches, before and after it, whether or not it has been made.
    static std::string edited_lines(const std::string& path, std::span<const call::Replacement> replacements);

private:
    void learn_file(const std::string& path);

    redact::Redactor& redactor_;
    FileSecrets& file_secrets_;
    std::string home_;
    bool knows_environment_ = false;
};

}  // namespace aftertrace::store
