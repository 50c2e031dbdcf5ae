#pragma once

#include <map>
#include <optional>
#include <string>

#include "history/file_edit.h"
#include "history/git_objects.h"
#include "history/keeper.h"
#include "store/writer.h"

namespace aftertrace::history {

/// Gets the content of versions from blobs and from git. For one thread at a time.
class Reader {
public:
    static Result<Reader> open(const Locations& locations);

    redact::Redactor& redactor() { return writer_.redactor(); }
    const store::Store& store() const { return writer_.store(); }
    const Settings& settings() const { return settings_; }
    /// Null where the store has no history and cannot be written to.
    const Blobs* blobs() const { return blobs_ ? &*blobs_ : nullptr; }

    /// Asks git for all that these edits need of it at once.
    void prefetch(const FileEdits& files);

    /// As it is kept: redacted if it comes from a blob or a report, and whole if it comes from git. Empty for nothing.
    /// The error says why it cannot be had.
    Result<std::string> kept(const Side& side, const std::string& path);
    /// Redacted with all that is known now. A binary file is an error.
    Result<std::string> shown(const Side& side, const std::string& path);

    /// Whether these are the bytes that the version had on disk.
    bool is_content_of(const Version& version, std::string_view bytes) const;

    /// Of the nearest repository; null if there is none, or no git to ask.
    const GitObjects* git_for(const std::string& path);
    /// Under what name git has these bytes; unknown if it does not.
    GitId git_name_of(std::string_view bytes, const std::string& path);
    /// Each file's content in a commit of its repository, or in HEAD if `commit` is empty.
    std::map<std::string, std::string> committed(const std::vector<std::string>& paths, const std::string& commit);

private:
    Reader(store::Writer writer, Settings settings, std::optional<Blobs> blobs)
        : writer_(std::move(writer)), settings_(std::move(settings)), blobs_(std::move(blobs)) {}

    const GitObjects* git_in(const std::optional<GitRepository>& repository);
    std::optional<std::string> from_git(const Version& version, const std::string& path);

    store::Writer writer_;
    Settings settings_;
    std::optional<Blobs> blobs_;
    std::map<std::string, std::optional<GitObjects>> git_by_top_;
    std::map<std::string, std::optional<std::string>> objects_;
};

}  // namespace aftertrace::history
