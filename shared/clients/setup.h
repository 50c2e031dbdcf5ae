#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "base/environment.h"

namespace aftertrace::clients {

/// What the command line gives for a client's own options, by name. A flag's value is empty.
using OptionValues = std::map<std::string, std::string, std::less<>>;

using Printer = std::function<void(std::string_view line)>;

/// With Keep, a guard that is installed stays, with its rules and store.
enum class GuardChoice : std::uint8_t { Keep, On, Off };

struct SetupRequest {
    Locations locations;
    GuardChoice guard = GuardChoice::Keep;
    OptionValues options;
    Printer say;
    Printer warn;
};

}  // namespace aftertrace::clients
