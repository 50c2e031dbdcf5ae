#include "cli/help.h"

#include <algorithm>

#include "base/text.h"
#include "clients/client.h"
#include "report/text/wrap.h"

namespace aftertrace::cli {
namespace {

using report::hanging;

std::string labelled(std::string_view label, std::string_view text, std::size_t margin, std::size_t columns) {
    return fmt::format("  {:<{}}{}", label, margin - 2, hanging(replace_all(text, "`", ""), margin, columns));
}

}  // namespace

bool is_positional(const Option& option) {
    return !option.name.starts_with('-');
}

std::vector<Block> blocks_of(std::string_view details) {
    std::vector<Block> blocks;
    bool open = false;
    for (const std::string_view line : split(details, '\n')) {
        const bool verbatim = line.starts_with("  ");
        if (!line.empty()) {
            if (!open || blocks.back().verbatim != verbatim) {
                blocks.push_back({.verbatim = verbatim});
            }
            blocks.back().text += fmt::format("{}\n", line.substr(verbatim ? 2 : 0));
        }
        open = !line.empty();
    }
    return blocks;
}

std::string synopsis_of(const Command& command) {
    std::string text = fmt::format("aftertrace {} [OPTIONS]", command.name);
    for (const Option& option : command.options) {
        const std::string word =
            option.name + (option.value.empty() ? "" : " ") + option.value + (option.repeats ? "..." : "");
        if (option.required) {
            text += " " + word;
        } else if (is_positional(option)) {
            text += " [" + word + "]";
        }
    }
    return text;
}

std::string label_of(const Option& option) {
    return fmt::format("{}{}{}{}{}", option.short_name, option.short_name.empty() ? "" : ", ", option.name,
                       option.value.empty() ? "" : " ", option.value);
}

std::string help_of(const Option& option) {
    return option.choices.empty() ? option.help : fmt::format("{} (`{}`)", option.help, join(option.choices, "`, `"));
}

std::string overview_help(const std::vector<Command>& commands, std::size_t columns) {
    constexpr std::size_t kCommandMargin = 13;
    constexpr std::size_t kVariableMargin = 21;
    std::string text =
        "aftertrace: a local-only flight recorder for coding agents\n\nUsage: aftertrace COMMAND [OPTIONS]\n";
    for (std::size_t group = 0; group < kGroupTitles.size(); ++group) {
        text += fmt::format("\n{}:\n", kGroupTitles[group]);
        for (const Command& command : commands) {
            if (command.group == static_cast<Group>(group)) {
                text += labelled(command.name, command.summary, kCommandMargin, columns);
            }
        }
    }
    text += "\nEnvironment:\n";
    for (const Variable& variable : variables()) {
        text += labelled(variable.name, variable.meaning, kVariableMargin, columns);
    }
    return text + "\n" +
           hanging(
               "Start with `aftertrace setup --write`, or try `aftertrace demo`. `aftertrace-viewer` shows it all in a "
               "window. `aftertrace COMMAND --help` explains a command, and `aftertrace --version` gives the version. "
               "Exit status 0 is success, 1 a breach or a failed verification, and 2 an error.",
               0, columns);
}

std::string command_help(const Command& command, std::size_t columns) {
    std::vector<Option> options = command.options;
    options.push_back({.name = "--help", .help = "Print this help", .short_name = "-h"});
    std::size_t margin = 0;
    for (const Option& option : options) {
        margin = std::max(margin, label_of(option).size() + 4);
    }
    std::string text = fmt::format("{}\n\nUsage: {}\n\n", command.summary, synopsis_of(command));
    for (const Option& option : options) {
        text += labelled(label_of(option), help_of(option), margin, columns);
    }
    for (const Block& block : blocks_of(command.details)) {
        const std::string_view lines = std::string_view(block.text).substr(0, block.text.size() - 1);
        text += block.verbatim ? fmt::format("\n  {}\n", replace_all(lines, "\n", "\n  "))
                               : "\n" + hanging(lines, 0, columns);
    }
    return text;
}

std::vector<Variable> variables() {
    std::vector<Variable> all{
        {"AFTERTRACE_DIR", "The store; by default `~/.aftertrace`"},
        {"XDG_CONFIG_HOME",
         "Holds `aftertrace/` with `config.toml`, `prices.toml` and `rules.toml`; by default `~/.config`"}};
    for (const clients::Client* client : clients::all_clients()) {
        const clients::Profile& profile = client->profile();
        const clients::ClientFiles& files = profile.files;
        all.push_back(
            {files.folder_variable,
             files.variable_names_home
                 ? fmt::format("Holds `{}/`, {}'s settings and transcripts; by default `~`", files.folder, profile.name)
                 : fmt::format("{}'s settings and transcripts; by default `~/{}`", profile.name, files.folder)});
    }
    all.push_back({"PAGER", "Shows an answer that is taller than the terminal; by default `less`, and none if empty"});
    all.push_back({"NO_COLOR", "Turns colour off. Colour and progress appear only on a terminal"});
    return all;
}

}  // namespace aftertrace::cli
