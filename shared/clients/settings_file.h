#pragma once

#include <cstdint>
#include <string>

#include "base/result.h"
#include "json/value.h"

namespace aftertrace::clients {

enum class Comments : std::uint8_t { Refused, Kept };

/// A client's JSON settings file, as it was when it was read.
class SettingsFile {
public:
    /// A missing or blank file reads as an empty object. Anything but a JSON object is an error.
    static Result<SettingsFile> read(const std::string& path, Comments comments = Comments::Refused);

    const std::string& path() const { return path_; }
    const json::Value& root() const { return root_; }

    /// Backs the file up, then replaces it atomically, keeping its indentation, line endings and comments.
    /// Returns the backup's path, which is empty if there was nothing to back up.
    Result<std::string> replace_with(const json::Value& root) const;

private:
    std::string path_;
    std::string text_;
    json::Value root_ = json::Object{};
};

}  // namespace aftertrace::clients
