#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "history/blobs.h"
#include "record/record.h"
#include "store/writer.h"

// The earlier file that comes with an edit's result goes from the log into a blob. One with a secret stays in the
// result, where it is a clue to what the edit's own lines hold.
namespace aftertrace::history {

/// For a hook, whose look before the call has made the copy if there is to be one.
void refer_to_kept_file(record::Draft& draft, const store::Store& store);

/// For an import, whose threads share one.
class ReportedFiles {
public:
    /// `settings` must outlive it.
    explicit ReportedFiles(const Settings& settings) : settings_(settings) {}

    /// Whatever goes wrong, the draft stays whole.
    void move_to_history(record::Draft& draft, store::Writer& writer);

private:
    /// Notes the latest version of a file, and returns the one before.
    ContentId follow(const std::string& path, const ContentId& id);

    const Settings& settings_;
    std::mutex mutex_;
    std::map<std::string, ContentId> latest_;
};

/// The blob that a result's body refers to.
std::optional<ContentId> reported_blob(const json::Value& body);

}  // namespace aftertrace::history
