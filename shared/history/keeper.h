#pragma once

#include <optional>
#include <string>

#include "history/blobs.h"
#include "history/git_index.h"

namespace aftertrace::history {

enum class AskGit : std::uint8_t {
    Always,
    AsLastResort,  ///< reading the index costs more than copying one file
};

/// Turns files into versions, and keeps their content where it may. For one thread at a time.
class Keeper {
public:
    /// All must outlive it. `root` is where the settings' patterns start.
    Keeper(const Blobs& blobs, redact::Redactor& redactor, const Settings& settings, std::string root)
        : blobs_(blobs), redactor_(redactor), settings_(settings), root_(std::move(root)) {}

    const Blobs& blobs() const { return blobs_; }
    const Settings& settings() const { return settings_; }
    const std::string& root() const { return root_; }
    GitIndexes& indexes() { return indexes_; }

    /// All that can be told without opening the file. Its state is NotRead if reading would tell more.
    Version without_reading(const std::string& path, const FileStatus& status, AskGit ask);
    /// `earlier` is the path's last version, which saves work and room.
    Version keep(const std::string& path, const FileStatus& status, const Version& earlier, AskGit ask);

    bool is_in_index(const std::string& path, const GitId& id);

    /// Such a name is never written down, so its file has no history.
    bool holds_secret(std::string_view name) { return redacted(name) != name; }
    std::string redacted(std::string_view text) { return redactor_.redact_text(text); }

private:
    Keeping store(const std::string& path, std::string_view bytes, const ContentId& id, const ContentId& similar);
    void compare_with_git(const std::string& path, std::string_view bytes, const Version& earlier, Version& version);

    const Blobs& blobs_;
    redact::Redactor& redactor_;
    const Settings& settings_;
    std::string root_;
    GitIndexes indexes_;
};

bool holds_private_key(const redact::RedactedText& text);

}  // namespace aftertrace::history
