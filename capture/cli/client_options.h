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

/// --client, for a command that works on one client's files.
Option client_option(std::string help);
/// Null when --client was not given.
const clients::Client* chosen_client(const Arguments& arguments);

/// Refuses an option of another client.
Status check_client_options(const Arguments& arguments, const clients::Client& client);

clients::OptionValues client_option_values(const Arguments& arguments, const clients::Client& client);

}  // namespace aftertrace::cli
