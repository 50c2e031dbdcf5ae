#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/enum_names.h"
#include "base/environment.h"
#include "claude/version.h"
#include "json/value.h"

// Audits the installation and Claude Code's settings. It changes no setting and appends no record.
namespace aftertrace::doctor {

enum class Grade : std::uint8_t { Ok, Warn, Fail };
constexpr auto enum_names(Grade) {
    return names("ok", "warn", "fail");
}

struct CheckResult {
    Grade verdict = Grade::Warn;
    std::string file;
    std::string key;
    std::size_t line = 0;
    std::string message;  ///< names the file and the key or line too, and never holds a secret
    std::string fix;
    std::string id;  ///< of the check
};

struct Subject {
    Locations locations;
    std::string project;
    std::optional<claude::Version> version;
};

/// Each check that applies gives its findings, or else one that says all is well.
std::vector<CheckResult> examine(const Subject& subject);

/// The sandbox and permission settings in force, redacted.
json::Value settings_in_force(const Subject& subject);

}  // namespace aftertrace::doctor
