#include "analysis/gate.h"
#include "base/text.h"
#include "config/guard.h"
#include "doctor/checks.h"
#include "evidence/settings.h"
#include "redact/check_config.h"

namespace aftertrace::doctor {

CheckResults check_config(const Context& context) {
    const std::string& folder = context.locations.config;
    const config::Node& root = context.config.root;
    CheckResults results;
    // Each reader's own error already names the file, line and key.
    const auto report = [&](const char* name, const Error& error) {
        if (results.empty() || results.back().message != error.message) {
            const std::string file = fmt::format("{}/{}", folder, name);
            results.push_back(
                {.verdict = Grade::Fail, .file = file, .message = error.message, .fix = "Correct " + file});
        }
    };
    const auto inspect = [&](const char* name, const auto& result) {
        if (!result) {
            report(name, result.error());
        }
    };
    for (const Error& problem : context.config.problems) {
        report("config.toml", problem);
    }
    if (context.config.problems.empty()) {
        inspect("config.toml", analysis::Gate::load(context.locations));
    }
    inspect("config.toml", config::hold_time(root));
    inspect("config.toml", redact::check_config(root));
    inspect("prices.toml", analysis::Prices::load(folder));
    inspect("rules.toml", rules::RuleSet::load(folder));
    constexpr auto kFiles = names("config.toml", "prices.toml", "rules.toml");
    for (const DirectoryEntry& entry : entries_of(folder)) {
        const std::string_view meant = closest_choice(entry.name, kFiles);
        if (!meant.empty() && !stamp_of(fmt::format("{}/{}", folder, meant)).exists()) {
            results.push_back(about(Grade::Warn, folder + "/" + entry.name, "", "is never read",
                                    fmt::format("Rename it to {}", meant)));
        }
    }
    return results;
}

}  // namespace aftertrace::doctor
