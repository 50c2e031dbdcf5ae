#pragma once

#include <array>
#include <compare>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "clients/setup.h"

// What each release of Claude Code accepts in its settings. "Known" means seen in a release that the tests run.
namespace aftertrace::clients::claude_code {

struct Version {
    std::array<int, 3> parts{};

    // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the implied comparison with 0 for a pointer
    std::strong_ordering operator<=>(const Version&) const = default;
};

/// Also stands in for a version that cannot be found out, since every later one accepts what it does.
inline constexpr Version kOldestSupported{{2, 0, 77}};
/// The last known to ignore a whole settings file that names a hook event that it lacks.
inline constexpr Version kLastStrict{{2, 1, 100}};
/// The first known to take `args` and `onFailure` in a hook, and `bashEditDiffEnabled`.
inline constexpr Version kFirstModern{{2, 1, 358}};

std::string to_string(const Version& version);

/// The one given with --claude-version, or else that of the `claude` on PATH. Warns if it cannot be found out.
Result<std::optional<Version>> version_in_use(const OptionValues& options, const Printer& warn);

/// The events that aftertrace records and that this version is known to accept.
std::vector<std::string_view> recorded_events(const Version& version);

enum class Acceptance { Accepted, Rejected, Uncertain };
Acceptance acceptance_of(std::string_view event, const Version& version);

}  // namespace aftertrace::clients::claude_code
