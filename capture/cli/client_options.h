#pragma once

#include <cstdint>
#include <vector>

#include "cli/command.h"
#include "clients/client.h"
#include "clients/setup.h"

namespace aftertrace::cli {

enum class OptionsFor : std::uint8_t { Setup, Doctor };

/// A command's own options, then those that the clients give it.
std::vector<Option> with_client_options(std::vector<Option> own, OptionsFor command);

clients::OptionValues client_option_values(const Arguments& arguments, const clients::Client& client);

}  // namespace aftertrace::cli
