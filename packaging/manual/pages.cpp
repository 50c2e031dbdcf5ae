
#include "base/resources.h"
#include "base/text.h"
#include "manual.h"

namespace aftertrace::manual {
namespace {

using cli::Block;
using cli::blocks_of;
using cli::kGroupTitles;

using cli::Variable;

constexpr std::string_view kConventions =
    "Exit status 0 is success, 1 is a breach or a failed verification, and 2 is a usage or operational error, which is "
    "explained on stderr. `hook` always exits 0, and `run` exits as its command did. ID is a session's id, a unique "
    "prefix of one, or `latest`.";

/// Text between backticks becomes bold, unless it is verbatim.
std::string roff(std::string_view text, bool verbatim = false) {
    std::string out;
    bool bold = false;
    for (const char letter : text) {
        if (letter == '.' && (out.empty() || out.back() == '\n')) {
            out += "\\&";
        }
        switch (letter) {
            case '\\':
                out += "\\e";
                break;
            case '-':
                out += "\\-";
                break;
            case '\'':
                out += "\\(aq";
                break;
            case '~':
                out += "\\(ti";
                break;
            case '^':
                out += "\\(ha";
                break;
            case '`':
                bold = !bold;
                out += verbatim ? "\\(ga" : (bold ? "\\fB" : "\\fR");
                break;
            default:
                out += letter;
        }
    }
    return out;
}

std::string roff_heading(std::string_view name, std::string_view summary, std::string_view synopsis,
                         std::string_view date) {
    return fmt::format(
        ".TH {0} 1 {1} \"aftertrace {2}\" \"User Commands\"\n.nh\n.ad l\n.SH NAME\n{0} \\- {3}\n.SH SYNOPSIS\n{4}\n",
        roff(name), date, version(), roff(summary), roff(synopsis));
}

std::string roff_item(std::string_view label, std::string_view text) {
    return fmt::format(".TP\n\\fB{}\\fR\n{}\n", roff(label), roff(text));
}

/// Escapes what Markdown would take for emphasis, a tag or a table's column, except inside backticks.
std::string markdown(std::string_view text, bool in_table = false) {
    std::string out;
    bool code = false;
    for (const char letter : text) {
        code = code != (letter == '`');
        if ((in_table && letter == '|') || (!code && contains("*<~\\", {&letter, 1}))) {
            out += '\\';
        }
        out += letter;
    }
    return out;
}

std::string markdown_section(const cli::Command& command) {
    std::string text =
        fmt::format("\n## {}\n\n{}.\n\n    {}\n\n", command.name, markdown(command.summary), synopsis_of(command));
    text += "| Argument | Meaning |\n|---|---|\n";
    for (const cli::Option& option : command.options) {
        text +=
            fmt::format("| `{}` | {} |\n", replace_all(label_of(option), "|", "\\|"), markdown(help_of(option), true));
    }
    for (const Block& block : blocks_of(command.details)) {
        text += block.verbatim ? fmt::format("\n```\n{}```\n", block.text) : "\n" + markdown(block.text);
    }
    return text;
}

}  // namespace

std::string overview_man_page(const Commands& commands, std::string_view date) {
    std::string text = roff_heading("aftertrace", "local-only flight recorder for coding agents",
                                    "aftertrace [--help] [--version] COMMAND [OPTIONS]", date);
    text +=
        fmt::format(".SH DESCRIPTION\n{}\n.PP\n{}\n.SH COMMANDS\n",
                    roff("Records each prompt and tool call of Claude Code, with secrets redacted, and answers what "
                         "an agent did. Start with `aftertrace setup --write`."),
                    roff(kConventions));
    for (std::size_t index = 0; index < commands.size(); ++index) {
        const cli::Command& command = commands[index];
        if (index == 0 || commands[index - 1].group != command.group) {
            text += fmt::format(".SS {}\n", kGroupTitles[static_cast<std::size_t>(command.group)]);
        }
        text += roff_item(fmt::format("aftertrace-{}(1)", command.name), command.summary);
    }
    text += ".SH ENVIRONMENT\n";
    for (const Variable& variable : cli::variables()) {
        text += roff_item(variable.name, variable.meaning);
    }
    return text + ".SH SEE ALSO\n.BR aftertrace\\-viewer (1),\n.BR aftertrace\\-signer (8)\n";
}

std::string man_page(const cli::Command& command, std::string_view date) {
    std::string text = roff_heading("aftertrace-" + command.name, command.summary, synopsis_of(command), date);
    text += fmt::format(".SH DESCRIPTION\n{}.\n", roff(command.summary));
    for (const Block& block : blocks_of(command.details)) {
        text += block.verbatim ? fmt::format(".PP\n.RS 2\n.nf\n{}.fi\n.RE\n", roff(block.text, true))
                               : ".PP\n" + roff(block.text);
    }
    text += ".SH OPTIONS\n";
    for (const cli::Option& option : command.options) {
        text += roff_item(label_of(option), help_of(option));
    }
    return text + roff_item("-h, --help", "Print this command's help") + ".SH SEE ALSO\n.BR aftertrace (1)\n";
}

std::string markdown_page(const Commands& commands) {
    std::string text = fmt::format(
        "<!-- Generated from --help by: cmake --build build --target update-commands-page -->\n# Commands\n\n{}\n\n"
        "| Group | Command | Does |\n|---|---|---|\n",
        kConventions);
    for (const cli::Command& command : commands) {
        text += fmt::format("| {0} | [`{1}`](#{1}) | {2} |\n", kGroupTitles[static_cast<std::size_t>(command.group)],
                            command.name, markdown(command.summary, true));
    }
    text += "\n| Variable | Meaning |\n|---|---|\n";
    for (const Variable& variable : cli::variables()) {
        text += fmt::format("| `{}` | {} |\n", variable.name, variable.meaning);
    }
    for (const cli::Command& command : commands) {
        text += markdown_section(command);
    }
    return text;
}

}  // namespace aftertrace::manual
