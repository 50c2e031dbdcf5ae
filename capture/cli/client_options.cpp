#include "cli/client_options.h"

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
