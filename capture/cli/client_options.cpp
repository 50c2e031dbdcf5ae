#include "cli/client_options.h"

#include "clients/names.h"

namespace aftertrace::cli {

std::vector<Option> with_client_options(std::vector<Option> own, OptionsFor command) {
    for (const clients::Client* client : clients::all_clients()) {
        for (const clients::CommandOption& option : client->profile().options) {
            if (command == OptionsFor::Setup || option.for_doctor) {
                own.push_back({.name = option.name, .value = option.value, .help = option.help});
            }
        }
    }
    return own;
}

Option client_option(std::string help) {
    return {.name = "--client", .value = "NAME", .help = std::move(help), .choices = clients::client_ids()};
}

const clients::Client* chosen_client(const Arguments& arguments) {
    return arguments.has("--client") ? clients::find_client(arguments.value("--client")) : nullptr;
}

Status check_client_options(const Arguments& arguments, const clients::Client& client) {
    for (const clients::Client* other : clients::all_clients()) {
        for (const clients::CommandOption& option : other->profile().options) {
            if (other != &client && arguments.has(option.name)) {
                return fail("{} is for {}, not for {}", option.name, other->profile().name, client.profile().name);
            }
        }
    }
    return {};
}

clients::OptionValues client_option_values(const Arguments& arguments, const clients::Client& client) {
    clients::OptionValues values;
    for (const clients::CommandOption& option : client.profile().options) {
        if (arguments.has(option.name)) {
            values[option.name] = arguments.value(option.name);
        }
    }
    return values;
}

}  // namespace aftertrace::cli
