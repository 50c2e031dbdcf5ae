#pragma once

#include <cstdint>
#include <string_view>

#include "base/enum_names.h"

namespace aftertrace::redact {

/// What a secret looked like. The value is not stored, so this is all that its rank can be told from.
enum class Look : std::uint8_t {
    Random,
    Words,    ///< someone wrote it
    StandIn,  ///< it says that it is none: change-me, testpass123, abcdef123456, a vendor's default
};
constexpr auto enum_names(Look) {
    return names("random", "words", "stand-in");
}

Look look_of(std::string_view value);

/// 0x and 40 hex digits: public, whatever it is called.
bool is_wallet_address(std::string_view value);

/// Whether a value that looks so, in a file at this path, is likely to be a real secret.
bool is_likely_in(Look look, std::string_view path, std::string_view project);

}  // namespace aftertrace::redact
