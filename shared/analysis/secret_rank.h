#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/enum_names.h"
#include "redact/look.h"

namespace aftertrace::analysis {

enum class Rank : std::uint8_t { Rotate, Unlikely };
constexpr auto enum_names(Rank) {
    return names("rotate", "unlikely");
}

/// What one sighting says of whether a secret is real.
enum class Standing : std::uint8_t {
    Kept,     ///< in a file that is there to hold secrets
    Given,    ///< in any other file that may hold a real one, or in a person's prompt
    Printed,  ///< in an output that names no file, which may only repeat what was seen before
    MadeUp,   ///< in the agent's own words
    Fixture,  ///< in a test, an example or a template
    Words,    ///< plain words in code, a document or an output
    StandIn,  ///< the value says that it is none
    Nothing,  ///< a file or a variable was sent, which matters only if a secret was seen in it
};

/// For a value that these files showed. `project` is where the session began.
Standing standing_in(std::span<const std::string> files, redact::Look look, std::string_view project);

/// Takes a secret's sightings, oldest first.
class Ranker {
public:
    /// `hosts` are where this sighting sent it.
    void add(Standing standing, redact::Look look, std::span<const std::string> hosts);

    Rank rank() const { return reason().empty() ? Rank::Rotate : Rank::Unlikely; }

    /// Why it is unlikely, in a few words; empty if it is not.
    std::string_view reason() const;

private:
    std::optional<Standing> first_;
    bool is_stand_in_ = false;
    bool is_random_ = false;
    bool was_kept_ = false;
    bool was_given_ = false;
    bool left_machine_ = false;
};

}  // namespace aftertrace::analysis
