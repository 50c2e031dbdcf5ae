// Developers' tools whose arguments follow a grammar of their own.
#include <algorithm>

#include "base/text.h"
#include "base/word_list.h"
#include "effects/program.h"

namespace aftertrace::effects {
namespace {

using shell::Argument;
using shell::Options;

/// What `gh` can do without writing here. An alias or an extension could do anything.
constexpr std::string_view kGithubTopics =
    "api pr issue repo run workflow release gist search label project secret "
    "variable status browse cache ruleset org auth";
constexpr std::string_view kGithubWriters = "checkout co clone download sync fork develop rename login setup-git";

bool github_writes_here(const Options& options) {
    const std::string_view topic = options.operand(0);
    if (!has_word(kGithubTopics, topic)) {
        return !topic.empty();
    }
    const bool switches_branch =
        topic == "pr" && has_word("merge close", options.operand(1)) && options.has("d delete-branch");
    return switches_branch || options.has("clone") || (topic != "api" && has_word(kGithubWriters, options.operand(1)));
}

void add_github_attachments(const Use& use) {
    const Options& options = use.options;
    if (options.operand(0) == "gist" && options.operand(1) == "create") {
        use.footprint.add_all(operands_from(use, 2), Action::Read);
    } else if (options.operand(0) == "release" && has_word("create upload", options.operand(1))) {
        for (const Argument& asset : operands_from(use, 3)) {
            use.footprint.add(asset.with(asset.text.substr(0, asset.text.find('#'))), Action::Read);
        }
    }
    for (const Argument& value : options.values("F field")) {
        const std::size_t mark = value.text.find("=@");
        if (!has_word("api workflow", options.operand(0))) {
            use.footprint.add(value, Action::Read);
        } else if (mark != kNowhere && mark == value.text.find('=')) {
            use.footprint.add(value.with(value.text.substr(mark + 2)), Action::Read);
        }
    }
}

bool formatter_edits(const Use& use, std::string_view verb) {
    const Options& options = use.options;
    const bool only_checks =
        options.has("check check-only diff") || (use.command.program == "isort" && options.has("c d"));
    if (use.program.edits.empty() || (use.command.program == "ruff" && verb == "format")) {
        return !only_checks;
    }
    return options.has(use.program.edits) && !options.has("diff dry-run");
}

/// `rd /s /q` and `del /s`, in PowerShell's spelling.
std::string without_switches(std::string_view text) {
    std::string result;
    for (const std::string_view word : split(text, ' ')) {
        const bool is_switch = word.size() == 2 && word[0] == '/';
        if (!is_switch) {
            result.append(word).append(" ");
        } else if (to_lower(word[1]) == 's') {
            result.append("-Recurse ");
        }
    }
    return result;
}

}  // namespace

void formats(const Use& use) {
    const std::string_view first = use.options.operand(0);
    const bool has_verbs = has_word("ruff biome", use.command.program);
    const bool verb = has_verbs && has_word("check format lint ci", first);
    if (has_verbs && !verb && extension_of(first).empty() && first != ".") {
        use.footprint.unknown = true;
        return;
    }
    const bool edits = formatter_edits(use, first);
    const std::span<const Argument> files = operands_from(use, verb ? 1 : 0);
    for (Argument file : files) {
        file.glob = contains(file.text, "*");
        file.certainty =
            std::max(file.certainty, contains(file.text, "{") ? shell::Certainty::Guessed : file.certainty);
        // Go's `./...` is the folder with all that is under it.
        file.text.remove_suffix(file.text.ends_with("/...") ? 3 : 0);
        if (!file.text.starts_with('!')) {
            use.footprint.add(file, edits ? Action::Modified : Action::Read, extension_of(file.text).empty());
        }
    }
    use.footprint.unknown |= edits && files.empty();
}

void go(const Use& use) {
    const Options leading(use.command.arguments, "C", Options::Order::OptionsFirst, Options::Dash::Word);
    const std::string_view verb = leading.rest().empty() ? std::string_view("help") : leading.rest()[0].text;
    if (has_word("version doc help", verb)) {
        return;
    }
    use.footprint.opaque = true;
    // After `go run` or `-args`, the options are another program's.
    if (!has_word("build test", verb) || use.options.has("args")) {
        return;
    }
    for (const Argument& folder : use.options.values("C")) {
        use.footprint.move_to(folder);
    }
    for (const Argument& output : use.options.values("o coverprofile cpuprofile memprofile")) {
        use.footprint.add(output, Action::Modified);
    }
}

void github(const Use& use) {
    add_github_attachments(use);
    use.footprint.pushes = use.options.has("push");
    use.footprint.unknown |= github_writes_here(use.options);
}

void opens_database(const Use& use) {
    const std::string_view file = use.options.operands().empty() ? ":memory:" : use.options.operand(0);
    use.footprint.databases.emplace_back(file);
    if (file == ":memory:") {
        return;
    }
    std::string statements = to_lower(use.command.input);
    for (const Argument& operand : operands_from(use, 1)) {
        statements += to_lower(operand.text);
    }
    const auto says = [&statements](std::string_view verb) { return contains(statements, std::string(verb) + " "); };
    const bool changes = any_word("insert update delete drop create alter replace .import", says);
    use.footprint.add(use.options.operands()[0], changes ? Action::Modified : Action::Read);
    use.footprint.unknown |= statements.empty() || any_word(".read .output .once .backup .restore copy", says);
}

void windows_shell(const Use& use) {
    const std::span<const shell::Word> words = use.command.arguments;
    const auto option = std::ranges::find_if(
        words, [](const shell::Word& word) { return has_word("/c //c /k -c -command", to_lower(word.text)); });
    std::string text;
    for (const shell::Word& word : std::span(option == words.end() ? option : option + 1, words.end())) {
        text.append(word.text).append(" ");
    }
    use.footprint.shell_texts.push_back(
        powershell_as_posix(use.command.program.starts_with("cmd") ? without_switches(text) : text));
    use.footprint.unknown = true;
}

}  // namespace aftertrace::effects
