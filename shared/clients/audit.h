#pragma once

#include <cstdint>
#include <iterator>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/enum_names.h"
#include "clients/setup.h"
#include "config/node.h"
#include "json/value.h"
#include "redact/redactor.h"

// A client's part in `doctor`.
namespace aftertrace::clients {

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
    std::string id;      ///< of the check
    std::string client;  ///< its id; empty for a check of aftertrace itself
};
using CheckResults = std::vector<CheckResult>;

/// Worded as "<file>: <key> <problem>".
CheckResult about(Grade verdict, std::string_view file, std::string_view key, std::string_view problem,
                  std::string fix);

/// For quoting a user's own text.
redact::Redactor scratch_redactor(const config::Node& config);

template <class Context>
struct Check {
    std::string_view id;              ///< empty for a row that runs other checks, whose results keep their ids
    bool (*applies)(const Context&);  ///< null if it always does
    CheckResults (*run)(const Context&);
    std::string_view when_well;
};

/// Each check that applies gives its results, or else one that says all is well.
template <class Context>
CheckResults run_checks(std::span<const Check<Context>> checks, const Context& context) {
    CheckResults all;
    for (const Check<Context>& check : checks) {
        if (check.applies != nullptr && !check.applies(context)) {
            continue;
        }
        CheckResults results = check.run(context);
        if (results.empty() && !check.id.empty()) {
            results.push_back({.verdict = Grade::Ok, .message = std::string(check.when_well)});
        }
        for (CheckResult& result : results) {
            result.id = check.id.empty() ? result.id : check.id;
            all.push_back(std::move(result));
        }
    }
    return all;
}

struct AuditSubject {
    Locations locations;
    std::string project;
    OptionValues options;
    Printer warn;
    bool must_record = true;  ///< false for a client that merely lies beside the one in use
};

enum class Access : std::uint8_t { Read, ReadAndWrite };

/// One client's settings, read once, and what can be asked of them.
class Audit {
public:
    virtual ~Audit() = default;

    /// Whether the hooks are installed, switched on and sound.
    virtual CheckResults check_recording() const = 0;
    /// The sandbox and the permissions.
    virtual CheckResults check_confinement() const = 0;

    // The results of these two have no id, and there are none when all is well.
    virtual CheckResults check_retention(std::size_t unrecorded_transcripts) const = 0;
    virtual CheckResults check_reach(const std::string& path, std::string_view what, Access access) const = 0;

    /// Where our hooks are, or would be.
    virtual std::string hooks_file() const = 0;
    /// Not redacted.
    virtual json::Value confinement() const = 0;
};

}  // namespace aftertrace::clients
